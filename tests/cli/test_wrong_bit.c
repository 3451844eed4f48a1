// The linker sends this program's calls of hit_contact_batch through a wrapper that flips one bit
// of one answer. The commands run in a copy of this process, so they meet the faulty kernel.
#include <hitbench/queries.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/cli/command.h"
#include "bench/report/results.h"
#include "tests/cli/program.h"

enum { WRONG_ITEM = 137 };

static bool (*is_faulty)(const hit_tuning *tuning);

hit_status real_contact_batch(const hit_tuning *tuning, const hit_pairs *pairs, float *separation,
                              hit_vec3_out normal) __asm__("__real_hit_contact_batch");
hit_status faulty_contact_batch(const hit_tuning *tuning, const hit_pairs *pairs, float *separation,
                                hit_vec3_out normal) __asm__("__wrap_hit_contact_batch");

hit_status faulty_contact_batch(const hit_tuning *tuning, const hit_pairs *pairs, float *separation,
                                hit_vec3_out normal) {
    const hit_status status = real_contact_batch(tuning, pairs, separation, normal);
    if (pairs->count > WRONG_ITEM && is_faulty(tuning)) {
        *(unsigned char *)&separation[WRONG_ITEM] ^= 1;
    }
    return status;
}

static const hit_backend *widest(void) { return hit_backend_at(hit_backend_count() - 1); }

static bool nowhere(const hit_tuning *tuning) { return !tuning; }
static bool everywhere(const hit_tuning *tuning) { return tuning; }
static bool on_three_threads(const hit_tuning *tuning) { return tuning->threads == 3; }
static bool on_the_widest(const hit_tuning *tuning) {
    return hit_tuning_backend(tuning, HIT_FAMILY_CONTACT) == widest();
}

static void start_commands(const char **words) {
    int count = 0;
    while (words[count]) {
        count++;
    }
    const exit_code code = run_command_line(count, words);
    fflush(stderr);
    _exit((int)code);
}

#define run_faulty(fault, name, ...)                                                               \
    (is_faulty = (fault),                                                                          \
     run_in_child(start_commands, (const char *[]){"hitbench", name, "--filter",                   \
                                                   "contact/sphere_obb", __VA_ARGS__, NULL}))

static void verify_names_the_case_backend_seed_and_item(void **state) {
    (void)state;
    assert_exit(run_faulty(nowhere, "verify", "--seed", "42"), 0);
    const outcome result = run_faulty(on_the_widest, "verify", "--seed", "42");
    assert_exit(result, 3);
    assert_contains(result.out, "DIFFERS");
    assert_contains(result.err, "case contact/sphere_obb");
    assert_contains(result.err, hit_backend_name(widest()));
    assert_contains(result.err, "seed 42");
    assert_contains(result.err, "item 137 ");

    // The line that it prints makes query give the answer that was expected.
    const char *pair = strstr(result.err, "\n{"), *expected = strstr(result.err, "expected:");
    assert_true(pair && expected);
    char *line = strndup(pair + 1, strcspn(pair + 1, "\n"));
    scratch_write("item.jsonl", line);
    free(line);
    json_t *answer = json_loads(run_hitbench("query", "item.jsonl").out, 0, NULL);
    assert_true((float)json_number_value(json_object_get(answer, "separation")) ==
                strtof(expected + strlen("expected:"), NULL));
    json_decref(answer);
}

static void a_fault_of_one_thread_count_is_found(void **state) {
    (void)state;
    const outcome result = run_faulty(on_three_threads, "verify", "--backend", "scalar");
    assert_exit(result, 3);
    assert_contains(result.err, "scalar on 3 threads");
}

static void a_fault_that_all_backends_share_fails_the_golden_digest(void **state) {
    (void)state;
    const outcome result = run_faulty(everywhere, "verify", "--size", "100", "--seed", "5");
    assert_exit(result, 3);
    assert_contains(result.err, "differs from the golden digest");
    assert_exit(run_faulty(everywhere, "run", "--size", "100", "--out", "none.json"), 3);
    assert_null(strstr(scratch_read("none.json"), "real_time"));
}

static void run_times_only_what_is_right(void **state) {
    (void)state;
    const outcome result = run_faulty(on_the_widest, "run", "--size", "200", "--threads", "1",
                                      "--min-time", "0", "--out", "some.json");
    assert_exit(result, 3);
    assert_contains(result.out, "FAILED");
    results run;
    failure why;
    assert_true(results_read_file(scratch_path("some.json"), &run, &why));
    assert_int_equal(run.row_count, hit_backend_count());
    for (size_t i = 0; i < run.row_count; i++) {
        const bool wrong = strcmp(run.rows[i].backend, hit_backend_name(widest())) == 0;
        assert_int_equal(run.rows[i].sample_count == 0, wrong);
    }
    results_free(&run);
    assert_exit(run_faulty(on_the_widest, "profile", "--size", "200"), 3);
}

static void golden_digests_are_not_updated_while_backends_disagree(void **state) {
    (void)state;
    scratch_write("golden.txt", "slide 1 0 ab\n");
    assert_exit(run_faulty(on_the_widest, "verify", "--update-golden", "golden.txt"), 3);
    assert_string_equal(scratch_read("golden.txt"), "slide 1 0 ab\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verify_names_the_case_backend_seed_and_item),
        cmocka_unit_test(a_fault_of_one_thread_count_is_found),
        cmocka_unit_test(a_fault_that_all_backends_share_fails_the_golden_digest),
        cmocka_unit_test(run_times_only_what_is_right),
        cmocka_unit_test(golden_digests_are_not_updated_while_backends_disagree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
