#include "bench/tune/tuning_file.h"

#include <stdlib.h>
#include <string.h>

#include "tests/cli/program.h"

static void a_file_reads_back_as_it_was_written(void **state) {
    (void)state;
    tuning_file written = {{.threads = 3, .chunk = 512, .cell_scale = 0.75F}, {.spread = true}};
    written.tuning.backend[HIT_FAMILY_SWEEP] = hit_backend_at(0);
    written.tuning.threads_from[HIT_FAMILY_STEP] = 12345;
    json_t *json = tuning_file_json(&written, "chip");
    assert_int_equal(json_dump_file(json, scratch_path("tuning.json"), 0), 0);
    json_decref(json);

    tuning_file read;
    failure why;
    assert_true(read_tuning_file(scratch_path("tuning.json"), "chip", &read, &why));
    assert_int_equal(read.tuning.threads, 3);
    assert_int_equal(read.tuning.chunk, 512);
    assert_true(read.tuning.cell_scale == 0.75F && read.placement.spread);
    for (hit_family family = 0; family < HIT_FAMILY_COUNT; family++) {
        assert_ptr_equal(read.tuning.backend[family], hit_tuning_backend(&written.tuning, family));
        assert_int_equal(read.tuning.threads_from[family],
                         hit_tuning_threads_from(&written.tuning, family));
    }
}

static void bad_files_name_the_place(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {"{}", "not a tuning file"},
        {"{\"hitbench_tuning\": 2}", "hitbench_tuning"},
        {"{\"hitbench_tuning\": 1, \"thread\": 2}", "\"threads\""},
        {"{\"hitbench_tuning\": 1, \"threads\": 0}", "threads is 0"},
        {"{\"hitbench_tuning\": 1, \"cell_scale\": 9}", "cell_scale is 9"},
        {"{\"hitbench_tuning\": 1, \"placement\": \"far\"}", "placement is"},
        {"{\"hitbench_tuning\": 1, \"families\": {\"step\": {\"backend\": \"mmx\"}}}",
         "families.step.backend"},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        tuning_file read;
        failure why;
        assert_false(read_tuning_file(scratch_write("bad.json", files[i][0]), "chip", &read, &why));
        assert_contains(why.message, files[i][1]);
    }
}

// No processor runs both backends.
static void another_processors_file_works_with_warnings(void **state) {
    (void)state;
    scratch_write("other.json", "{\"hitbench_tuning\": 1, \"processor\": \"Z80\", \"families\": {"
                                "\"step\": {\"backend\": \"neon\"},"
                                "\"response\": {\"backend\": \"sse\"}}}");
    const outcome result = run_hitbench("run", "--filter", "^slide$", "--size", "100", "--out",
                                        "r.json", "--tuning", "other.json");
    assert_exit(result, 0);
    assert_contains(result.err, "another processor (Z80");
    assert_contains(result.err, "cannot run here");
}

static void what_tune_writes_gives_scalars_results(void **state) {
    (void)state;
    assert_exit(run_hitbench("tune", "--filter", "^slide$", "--size", "100", "--budget", "0.5",
                             "--out", "t.json"),
                0);
    const outcome result = run_hitbench("run", "--filter", "^slide$", "--size", "100", "--out",
                                        "r.json", "--tuning", "t.json");
    assert_exit(result, 0);
    assert_null(strstr(result.err, "another processor"));
    assert_refused(run_hitbench("tune", "--out", "absent/t.json"), "absent");
    assert_refused(run_hitbench("tune", "--budget", "0"), "--budget");
    assert_refused(run_hitbench("tune", "--size", "4000000000"), "largest size");
}

static void settings_on_standard_output_name_no_file(void **state) {
    (void)state;
    const outcome result = run_hitbench("tune", "--filter", "^slide$", "--size", "100", "--budget",
                                        "0.01", "--out", "-");
    assert_exit(result, 0);
    assert_contains(result.out, "hitbench_tuning");
    assert_null(strstr(result.err, "Wrote"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_reads_back_as_it_was_written),
        cmocka_unit_test(bad_files_name_the_place),
        cmocka_unit_test(another_processors_file_works_with_warnings),
        cmocka_unit_test(what_tune_writes_gives_scalars_results),
        cmocka_unit_test(settings_on_standard_output_name_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
