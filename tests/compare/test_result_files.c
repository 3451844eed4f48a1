// `compare` and `history` on made-up result files.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/report/results.h"
#include "scenes/base/allocate.h"
#include "tests/cli/program.h"
#include "tests/measure/noise.h"

// A run of the cases "first" and "second", or as a shard, of one of them. Zero is the default.
typedef struct made_up {
    const char *machine, *commit, *digest, *error;
    double slowdown; // of "second", as a fraction
    double waiting;  // the share of its time that it had no processor
    int commit_time, seed, shard, extra_threads;
    bool emulated, lacks_second;
    bool also_alone; // whether "second" has a row on one thread too, with no slowdown
} made_up;

static void add_case(results *into, const char *name, made_up run) {
    static random_stream noise;
    result_row row = {.size = 8,
                      .backend = "wide",
                      .threads_asked = 1 + run.extra_threads,
                      .threads = 1 + run.extra_threads,
                      .items = 8};
    snprintf(row.case_name, sizeof row.case_name, "%s", name);
    snprintf(row.digest, sizeof row.digest, "%s", run.digest ? run.digest : "aa");
    snprintf(row.error, sizeof row.error, "%s", run.error ? run.error : "");
    result_row *added = results_add_row(into, &row);
    const double level = 800 * (1 + run.slowdown) * exp(0.01 * random_normal(&noise));
    for (int i = 0; i < 5 && !run.error; i++) {
        const double ns = level * exp(0.001 * random_normal(&noise));
        result_add_sample(added, (result_sample){100, ns, ns * row.threads * (1 - run.waiting)});
    }
}

static void write_run(const char *name, made_up run) {
    results made = {0};
    results_set_context(&made,
                        json_pack("{si ss ss si si sb si si}", "format_version", RESULTS_VERSION,
                                  "machine", run.machine ? run.machine : "desk", "commit",
                                  run.commit ? run.commit : "c", "commit_time", run.commit_time,
                                  "seed", run.seed, "emulated", run.emulated, "shard",
                                  run.shard ? run.shard : 1, "shard_count", run.shard ? 2 : 1));
    if (run.shard != 2) {
        add_case(&made, "first", (made_up){0});
    }
    if (run.shard != 1 && !run.lacks_second) {
        add_case(&made, "second", run);
    }
    if (run.also_alone) {
        add_case(&made, "second", (made_up){0});
    }
    failure why;
    assert_true(results_write(&made, scratch_path(name), &why));
    results_free(&made);
}

static void expect(made_up head, const char *option, int exit_code, const char *part) {
    write_run("base.json",
              (made_up){.extra_threads = head.extra_threads, .also_alone = head.also_alone});
    write_run("head.json", head);
    const outcome result = run_hitbench("compare", "base.json", "head.json", option);
    assert_exit(result, exit_code);
    assert_contains(result.out, part);
}

static void only_gross_slowdowns_count_between_runs(void **state) {
    (void)state;
    expect((made_up){.slowdown = 0.2}, NULL, 0, "a slowdown below 100% can pass.");
    expect((made_up){.slowdown = 0.42}, NULL, 4, "too noisy");
    expect((made_up){.slowdown = 1}, NULL, 1, "1 slower, 1 ok");
    expect((made_up){.slowdown = 1, .waiting = 0.5}, NULL, 4, "too noisy");
    expect((made_up){.slowdown = 1}, "--filter=first", 0, "(1 ok)");
    expect((made_up){.slowdown = 1}, "--threshold=150", 0, "2 ok");
}

static void teams_get_more_room_between_runs(void **state) {
    (void)state;
    expect((made_up){.slowdown = 2, .extra_threads = 1, .also_alone = true}, NULL, 0,
           "1 not judged");
    expect((made_up){.slowdown = 2, .extra_threads = 1, .also_alone = true}, NULL, 0,
           "as can a larger one in a row that is not judged");
    expect((made_up){.slowdown = 2, .extra_threads = 1, .also_alone = true}, "--threads=2", 4,
           "1 undecided");
    expect((made_up){.slowdown = 5, .extra_threads = 1, .also_alone = true}, NULL, 1, "1 slower");
    expect((made_up){.slowdown = 2, .extra_threads = 1}, NULL, 4, "a team's time can vary");
    expect((made_up){.slowdown = 5, .extra_threads = 1}, NULL, 1, "1 slower");
    expect((made_up){.slowdown = 5, .extra_threads = 3, .waiting = 0.85}, NULL, 4, "1 undecided");
}

static void unlike_runs_are_not_judged_but_their_digests_are(void **state) {
    (void)state;
    expect((made_up){.slowdown = 3, .machine = "laptop"}, NULL, 4, "different machines");
    expect((made_up){.slowdown = 3, .emulated = true}, NULL, 4, "under emulation");
    expect((made_up){.seed = 2, .digest = "bb"}, NULL, 4, "different seeds");
    expect((made_up){.slowdown = 3, .machine = "laptop"}, "--side-by-side", 0, "2 not judged");
    expect((made_up){.machine = "laptop", .digest = "bb"}, NULL, 3, "from aa to bb");
}

static void gaps_do_not_pass(void **state) {
    (void)state;
    expect((made_up){.lacks_second = true}, NULL, 4, "not in HEAD");
    expect((made_up){.error = "no memory"}, NULL, 4, "in HEAD: no memory");
    expect((made_up){.shard = 1}, NULL, 4, "HEAD lacks 1 of its 2 shards");
    assert_refused(run_hitbench("compare", "base.json", "head.json", "--size", "9"), "no row");
    assert_refused(run_hitbench("compare", "base.json", "head.json", "--backend", "WIDE,wde"),
                   "--backend \"wde\" matches no row");
    expect((made_up){.digest = ""}, NULL, 4, "in HEAD: it has no digest");
    scratch_write("head.json", "");
    assert_refused(run_hitbench("compare", "base.json", "head.json"), "empty");
}

static void results_that_differ_within_a_run_are_told_as_that(void **state) {
    (void)state;
    expect((made_up){.error = FAILED_VERIFICATION ": \033[2J"}, NULL, 3, "differs");
    assert_contains(scratch_read(".stderr"), "verification: \\u001b[2J");

    char *text = allocated(strdup(scratch_read("base.json")));
    strstr(text, "\"aa\"")[1] = 'b';
    scratch_write("head.json", text);
    free(text);
    const outcome result = run_hitbench("compare", "base.json", "head.json");
    assert_exit(result, 3);
    assert_contains(result.err, "its repetitions have different digests");
}

static void a_copy_on_standard_output_is_alone_there(void **state) {
    (void)state;
    expect((made_up){0}, "--out=-", 0, "hitbench_comparison");
    assert_int_equal(scratch_read(".stdout")[0], '{');
    assert_contains(scratch_read(".stderr"), "no regression");
}

static void a_folder_of_shards_is_one_run(void **state) {
    (void)state;
    assert_int_equal(mkdir(scratch_path("shards"), 0755), 0);
    write_run("base.json", (made_up){0});
    write_run("shards/1.json", (made_up){.shard = 1});
    write_run("shards/2.json", (made_up){.shard = 2, .slowdown = 1});
    const outcome result = run_hitbench("compare", "base.json", "shards");
    assert_exit(result, 1);
    assert_contains(result.out, "(1 slower, 1 ok)");
}

// The names run against the commits' order, and the steady machine is far slower.
static void history_finds_the_commit_on_the_machine_that_stepped(void **state) {
    (void)state;
    assert_int_equal(mkdir(scratch_path("runs"), 0755), 0);
    assert_refused(run_hitbench("history", "runs"), "no .json result files");
    for (int i = 0; i < 12; i++) {
        char commit[32], name[32];
        snprintf(commit, sizeof commit, "commit%d", i);
        const made_up runs[] = {{.shard = 1},
                                {.shard = 2, .slowdown = i < 7 ? 0 : 0.2},
                                {.machine = "laptop", .slowdown = 2},
                                {.emulated = true, .slowdown = i}};
        for (int j = 0; j < 4; j++) {
            made_up run = runs[j];
            run.commit = commit;
            run.commit_time = 1000 + i;
            snprintf(name, sizeof name, "runs/%d-%d.json", 99 - i, j);
            write_run(name, run);
        }
    }
    const outcome result = run_hitbench("history", "runs");
    assert_exit(result, 0);
    assert_contains(result.out, "desk: 12 runs, 2 rows, 1 step\n");
    assert_contains(result.out, "commit7");
    assert_contains(result.out, "laptop: 12 runs, 2 rows, 0 steps");
    assert_contains(result.out, "Emulated runs left out: 12");
    assert_contains(run_hitbench("history", "runs", "--format", "json").out, "\"commit6\"");
    assert_null(strstr(run_hitbench("history", "runs", "--threshold", "30").out, "commit7"));

    assert_int_equal(symlink("88-2.json", scratch_path("runs/latest.json")), 0);
    assert_contains(run_hitbench("history", "runs", "runs").out, "laptop: 12 runs");
    assert_contains(run_hitbench("history", "runs/88-0.json").err, "lacks 1 of its 2 shards");
    assert_refused(run_hitbench("history", "runs", "--filter", "third"), "matches no case");
    assert_int_equal(mkdir(scratch_path("none"), 0755), 0);
    assert_refused(run_hitbench("history", "runs", "none"), "none holds no .json");

    scratch_write("runs/cut.json", "{\"context\": {");
    assert_refused(run_hitbench("history", "runs"), "truncated");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_gross_slowdowns_count_between_runs),
        cmocka_unit_test(teams_get_more_room_between_runs),
        cmocka_unit_test(unlike_runs_are_not_judged_but_their_digests_are),
        cmocka_unit_test(gaps_do_not_pass),
        cmocka_unit_test(results_that_differ_within_a_run_are_told_as_that),
        cmocka_unit_test(a_copy_on_standard_output_is_alone_there),
        cmocka_unit_test(a_folder_of_shards_is_one_run),
        cmocka_unit_test(history_finds_the_commit_on_the_machine_that_stepped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
