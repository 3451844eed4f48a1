#include <math.h>
#include <sched.h>
#include <string.h>
#include <sys/stat.h>

#include "bench/cases/catalogue.h"
#include "bench/measure/topology.h"
#include "bench/report/results.h"
#include "bench/tune/tuning_file.h"
#include "tests/cli/program.h"

#define BRIEFLY "--repetitions", "2", "--min-time", "0"
#define ONE_CASE "--filter", "contact/sphere_sphere", "--size", "300"

static results read_back(outcome run, const char *name) {
    assert_exit(run, 0);
    results found;
    failure why;
    const char *path = scratch_path(name);
    if (!results_read(&path, 1, &found, &why)) {
        fail_msg("%s", why.message);
    }
    return found;
}

#define timed_with(setting, ...)                                                                   \
    read_back(run_hitbench_with(setting, (const char *[]){"run", BRIEFLY, "--out", "r.json",       \
                                                          __VA_ARGS__, NULL}),                     \
              "r.json")

static const json_t *binding(const results *run, const char *key) {
    return json_object_get(json_object_get(run->context.json, "binding"), key);
}

static void every_backend_and_team_gets_a_row_with_the_same_digest(void **state) {
    (void)state;
    results run = timed_with(NULL, ONE_CASE, "--threads", "2,1", "--seed", "9");
    assert_int_equal(run.row_count, 2 * hit_backend_count());
    assert_int_equal(run.context.seed, 9);
    assert_int_equal(run.context.emulated, hitbench_is_emulated());
    for (size_t i = 0; i < run.row_count; i++) {
        const result_row *row = &run.rows[i];
        assert_ptr_equal(results_find(&run, row), row);
        assert_int_equal(row->threads, row->threads_asked);
        assert_int_equal(row->sample_count, 2);
        assert_int_equal(strlen(row->digest), 16);
        assert_string_equal(row->digest, run.rows[0].digest);
        assert_contains(scratch_read(".stdout"), row->backend);
    }
    assert_contains(scratch_read(".stdout"), "2 threads");
    results_free(&run);
}

static void the_file_is_in_google_benchmarks_layout(void **state) {
    (void)state;
    const outcome run = run_hitbench(ONE_CASE, BRIEFLY, "--backend", "scalar", "--out", "-");
    assert_exit(run, 0);
    json_t *json = json_loads(run.out, JSON_REJECT_DUPLICATES, NULL);
    const char *name = NULL, *type = NULL, *unit = NULL;
    double real = 0, cpu = 0, rate = 0;
    int iterations = 0;
    assert_int_equal(json_unpack(json, "{s[{ss ss si sF sF ss sF}]}", "benchmarks", "name", &name,
                                 "run_type", &type, "iterations", &iterations, "real_time", &real,
                                 "cpu_time", &cpu, "time_unit", &unit, "items_per_second", &rate),
                     0);
    assert_string_equal(name, "contact/sphere_sphere/300/scalar/threads:1");
    assert_string_equal(type, "iteration");
    assert_string_equal(unit, "ns");
    assert_true(fabs(rate * real * 1e-9 - 300) < 1e-3);
    json_decref(json);
}

static void the_default_file_never_replaces_an_older_one(void **state) {
    (void)state;
    scratch_write("hitbench-results.json", "first");
    assert_exit(run_hitbench(ONE_CASE, BRIEFLY), 0);
    assert_exit(run_hitbench(ONE_CASE, BRIEFLY), 0);
    assert_string_equal(scratch_read("hitbench-results.json.~1~"), "first");
    assert_contains(scratch_read("hitbench-results.json.~2~"), "benchmarks");
    assert_contains(scratch_read("hitbench-results.json"), "benchmarks");
}

static void shards_cover_the_selection_once(void **state) {
    (void)state;
    assert_int_equal(mkdir(scratch_path("shards"), 0700), 0);
    const char *const shards[] = {"3/3", "1/3", "2/3"};
    const char *const files[] = {"shards/c.json", "shards/a.json", "shards/b.json"};
    for (int i = 0; i < 3; i++) {
        results run =
            read_back(run_hitbench("--filter", "overlap/", "--size", "64", "--backend", "scalar",
                                   "--threads", "1", BRIEFLY, "--shard", shards[i], "-o", files[i]),
                      "shards");
        assert_int_equal(run.missing_shards, 2 - i);
        assert_int_equal(run.row_count, 2 * (i + 1));
        for (size_t j = 0; j < run.row_count; j++) {
            assert_ptr_equal(results_find(&run, &run.rows[j]), &run.rows[j]);
        }
        results_free(&run);
    }
}

static void a_users_pairs_and_scene_are_timed(void **state) {
    (void)state;
    static const char pairs[] = SOURCE_DIR "/tests/kernels/hard_cases.jsonl";
    static const char scene[] = SOURCE_DIR "/scenes/examples/player.json";
    results run = timed_with(NULL, "--pairs", pairs, "--scene", scene, "--backend", "scalar",
                             "--threads", "1");
    assert_int_equal(run.row_count, 1 + 18);
    assert_string_equal(run.rows[0].case_name, "step/player.json");
    assert_contains(scratch_read(".stdout"), "contacts a body");
    results_free(&run);
    assert_refused(run_hitbench("--scene", scene, "--size", "77"), "whose only size is");
}

static void a_tuning_file_decides_the_backend_and_the_team(void **state) {
    (void)state;
    tuning_file tuned = {.tuning = hit_tuning_with(hit_backend_at(0), 2)};
    tuned.tuning.threads_from[HIT_FAMILY_CONTACT] = 301;
    json_t *json = tuning_file_json(&tuned, "another processor");
    assert_int_equal(json_dump_file(json, scratch_path("tuned.json"), 0), 0);
    json_decref(json);
    results run = timed_with(NULL, ONE_CASE, "--tuning", "tuned.json");
    assert_int_equal(run.row_count, 1);
    assert_string_equal(run.rows[0].backend, "scalar");
    assert_int_equal(run.rows[0].threads_asked, 2);
    assert_contains(scratch_read(".stderr"), "another processor");
    assert_int_equal(run.rows[0].threads, 1);
    results_free(&run);
}

static void a_run_keeps_to_the_processors_it_was_given(void **state) {
    (void)state;
    const int last = hwloc_bitmap_last(this_topology()->allowed);
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET((size_t)last, &only);
    assert_int_equal(sched_setaffinity(0, sizeof only, &only), 0);
    results alone = timed_with(NULL, ONE_CASE, "--backend", "scalar");
    results crowded = timed_with(NULL, ONE_CASE, "--backend", "scalar", "--threads", "2");
    unbind_thread();
    assert_int_equal(alone.row_count, 1);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(json_integer_value(json_array_get(binding(&crowded, "processors"), i)),
                         last);
    }
    assert_contains(scratch_read("r.json"), "oversubscribed: 2 threads share 1 processor");
    results_free(&alone);
    results_free(&crowded);
}

static void settings_in_the_environment_are_followed_and_recorded(void **state) {
    (void)state;
    results run = timed_with("OMP_THREAD_LIMIT=1", ONE_CASE, "--threads", "2");
    assert_int_equal(run.rows[0].threads, 1);
    assert_contains(scratch_read(".stdout"), "fewer threads ran");
    assert_contains(scratch_read(".stderr"), "OMP_THREAD_LIMIT");
    results_free(&run);

    run = timed_with("OMP_NUM_THREADS=1", ONE_CASE);
    assert_int_equal(run.row_count, hit_backend_count());
    results_free(&run);

    run = timed_with("OMP_PROC_BIND=master", ONE_CASE, "--backend", "scalar", "--threads", "2");
    assert_contains(scratch_read(".stderr"), "2 threads share 1 processor");
    results_free(&run);

    // OpenMP has then pinned the main thread before the program looks at what it may use.
    const char *const settings[] = {"OMP_PROC_BIND=true", "HWLOC_SYNTHETIC=core:999 pu:1"};
    for (size_t i = 0; i < 2; i++) {
        run = timed_with(settings[i], ONE_CASE, "--threads", "1");
        const json_t *shape = json_object_get(run.context.json, "topology");
        assert_int_equal(json_integer_value(json_object_get(shape, "processors")),
                         placement_processors((placement){0}));
        assert_string_equal(json_string_value(binding(&run, "placement")),
                            i == 0 ? "openmp" : "cores,compact,any");
        results_free(&run);
    }
}

static void google_benchmarks_settings_are_ignored(void **state) {
    (void)state;
    const char *const settings[] = {"BENCHMARK_FORMAT=xml", "BENCHMARK_TIME_UNIT=h", "V=3"};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        remove(scratch_path("r.json"));
        results run = timed_with(settings[i], ONE_CASE, "--threads", "1");
        assert_null(strstr(scratch_read(".stderr"), "LOG"));
        results_free(&run);
    }
}

static void messages_cannot_steer_the_terminal(void **state) {
    (void)state;
    assert_refused(run_hitbench("--pairs", "\033[2J"), "\\u001b[2J: cannot be read");
    const outcome run = run_hitbench(ONE_CASE, BRIEFLY, "--threads", "1", "--out", "\033[2J.json");
    assert_contains(run.err, "Wrote \\u001b[2J.json");
}

static void bad_options_are_refused_before_any_work(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"--filter", "no_such_case", "matches no case"},
        {"--filter", "(", "not a regular expression"},
        {"--backend", "scalar,mmx", "mmx"},
        {"--backend", "", "--backend"},
        {"--size", "0", "--size is \"0\""},
        {"--size", "-4", "--size is \"-4\""},
        {"--size", "10,000", "write 10000"},
        {"--size", "4000000000", "largest size"},
        {"--threads", "1,,2", "--threads is \"\""},
        {"--threads", "1025", "from 1 to 1024"},
        {"--seed", "1.5", "--seed"},
        {"--shard", "0/2", "I from 1 to N"},
        {"--shard", "3", "I/N"},
        {"--shard", "1000/1000", "is empty"},
        {"--placement", "wide", "cores or smt"},
        {"--repetitions", "0", "--repetitions"},
        {"--min-time", "nan", "--min-time"},
        {"--out", "no/such/folder.json", "no/such/folder.json"},
        {"--scene", "absent.json", "absent.json"},
        {"--pairs", "absent.jsonl", "absent.jsonl"},
        {"--tuning", "absent.json", "absent.json"},
        {"--sizes", "1", "unknown option"},
        {"extra", "words", "did not expect"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const outcome run = run_hitbench("run", cases[i][0], cases[i][1]);
        assert_refused(run, cases[i][2]);
        assert_null(strstr(run.err, "timing"));
    }
    scratch_write("mine.jsonl", "kept");
    assert_refused(run_hitbench("--pairs", "mine.jsonl", "--out", "./mine.jsonl"), "overwrite");
    assert_string_equal(scratch_read("mine.jsonl"), "kept");
}

static void info_lists_the_backends_narrowest_first_and_every_case(void **state) {
    (void)state;
    json_t *json = json_loads(run_hitbench("info", "--json").out, 0, NULL);
    const json_t *backends = json_object_get(json, "backends");
    assert_int_equal(json_array_size(backends), hit_backend_count());
    for (size_t i = 0; i < hit_backend_count(); i++) {
        assert_string_equal(json_string_value(json_array_get(backends, i)),
                            hit_backend_name(hit_backend_at(i)));
    }
    assert_int_equal(json_array_size(json_object_get(json, "cases")), catalogue_count());
    json_decref(json);
    assert_contains(run_hitbench("info").out, "step/pile");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_backend_and_team_gets_a_row_with_the_same_digest),
        cmocka_unit_test(the_file_is_in_google_benchmarks_layout),
        cmocka_unit_test(the_default_file_never_replaces_an_older_one),
        cmocka_unit_test(shards_cover_the_selection_once),
        cmocka_unit_test(a_users_pairs_and_scene_are_timed),
        cmocka_unit_test(a_tuning_file_decides_the_backend_and_the_team),
        cmocka_unit_test(a_run_keeps_to_the_processors_it_was_given),
        cmocka_unit_test(settings_in_the_environment_are_followed_and_recorded),
        cmocka_unit_test(google_benchmarks_settings_are_ignored),
        cmocka_unit_test(messages_cannot_steer_the_terminal),
        cmocka_unit_test(bad_options_are_refused_before_any_work),
        cmocka_unit_test(info_lists_the_backends_narrowest_first_and_every_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
