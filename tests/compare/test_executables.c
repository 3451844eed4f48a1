// `compare` on scripts whose times are made up, so that every verdict has a known answer.
#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/cli/program.h"

static void write_fake(const char *name, const char *settings) {
    char text[1024];
    snprintf(text, sizeof text, "#!/usr/bin/env bash\n%s\nsource '%s'\n", settings,
             SOURCE_DIR "/tests/compare/fake_hitbench.sh");
    assert_int_equal(chmod(scratch_write(name, text), 0755), 0);
}

#define compare_with(settings, ...)                                                                \
    (write_fake("base", ""), write_fake("head", settings),                                         \
     run_hitbench("compare", "base", "head", "--placement=none", __VA_ARGS__))

static void expect(outcome result, int exit_code, const char *part) {
    assert_exit(result, exit_code);
    assert_contains(result.out, part);
}

static void the_threshold_parts_a_regression_from_a_pass(void **state) {
    (void)state;
    expect(compare_with("microseconds=10100", NULL), 0, "no regression (2 ok)");
    expect(compare_with("microseconds=9000", NULL), 0, "1 faster");
    expect(compare_with("microseconds=10500", "--threshold", "6%"), 0, "2 ok");
    expect(compare_with("microseconds=10500", "--allow-slowdown", "second"), 0, "as declared");
    const outcome slow = compare_with("microseconds=10500", "--allow-change", "second");
    expect(slow, 1, "1.050");
    assert_contains(slow.err, "slower: second/8/wide/threads:1: +5.0%");
}

static void only_undecided_rows_get_more_launches(void **state) {
    (void)state;
    const outcome result = compare_with("microseconds='9900 10100'", "--format", "json");
    assert_exit(result, 0);
    json_t *report = json_loads(result.out, 0, NULL);
    int steady = 0, noisy = 0;
    double low = 0, high = 0;
    assert_int_equal(json_unpack(report, "{s[{si} {si sf sf}]}", "rows", "launches", &steady,
                                 "launches", &noisy, "low", &low, "high", &high),
                     0);
    assert_int_equal(steady, 4);
    assert_in_range(noisy, 5, 12);
    assert_true(low < 1 && high > 1 && high < 1.04);
    json_decref(report);
}

static void noise_and_a_hang_end_at_the_budget_undecided(void **state) {
    (void)state;
    expect(compare_with("microseconds='2500 40000'", "--budget", "0.5"), 4, "undecided");
    expect(compare_with("fault='read -r'", "--budget", "0.5"), 4, "the budget ran out");
}

static void a_stalled_case_is_tried_again_later(void **state) {
    (void)state;
    expect(compare_with("fault='[ -e $0.stalled ] || { : >$0.stalled; read -r; }'", NULL), 0,
           "2 ok");
}

static void a_changed_digest_comes_first_unless_declared(void **state) {
    (void)state;
    expect(compare_with("digest=bb microseconds=20000", NULL), 3, "changed from aa to bb");
    expect(compare_with("digest=bb", "--allow-change", "first"), 3, "results differ");
    expect(compare_with("digest=bb", "--allow-change", "first,second"), 0, "as declared");
    expect(compare_with("digest=$$", "--allow-change", "second"), 3, "vary from launch to launch");
}

static void missing_and_failed_cases_do_not_pass(void **state) {
    (void)state;
    expect(compare_with("cases=first", NULL), 4, "missing: not in HEAD");
    expect(compare_with("cases=first", "--allow-change", "second"), 0, "removed, as declared");
    expect(compare_with("cases=second microseconds=20000", NULL), 1, "1 slower, 1 missing");
    expect(compare_with("cases='first second third'", NULL), 0, "new: not in BASE");
    expect(compare_with("cases=third", NULL), 4, "nothing in common");
    expect(compare_with("team=2", NULL), 4, "OpenMP gave it 2");
    const outcome crash = compare_with("fault='echo oops >&2; exit 9'", NULL);
    expect(crash, 4, "in HEAD: it exited with status 9: oops");
    assert_contains(crash.out, "1 failed, 1 ok");
}

static void shards_split_the_table(void **state) {
    (void)state;
    expect(compare_with("microseconds=20000", "--shard", "1/2"), 0, "(1 ok)");
    expect(compare_with("microseconds=20000", "--shard", "2/2"), 1, "(1 slower)");
    assert_refused(compare_with("", "--shard", "3/3"), "is empty");
}

static void emulated_times_are_shown_only_on_request(void **state) {
    (void)state;
    expect(compare_with("emulated=true microseconds=20000", NULL), 4, "under emulation");
    expect(compare_with("emulated=true microseconds=20000", "--side-by-side"), 0, "2.000");
}

static void the_protocol_is_agreed_or_refused(void **state) {
    (void)state;
    expect(compare_with("protocol=[1,7]", NULL), 0, "2 ok");
    assert_refused(compare_with("protocol=[6,7]", NULL), "too new");
    assert_refused(compare_with("protocol=[0,0]", NULL), "too old");
    assert_refused(compare_with("echo hello", NULL), "does not greet");
    assert_refused(compare_with("exit 0", NULL), "does not greet");
}

static void bad_options_are_refused(void **state) {
    (void)state;
    assert_refused(compare_with("", "--threshold", "-1"), "--threshold");
    assert_refused(compare_with("", "--metric", "joules"), "time or instructions");
    assert_refused(compare_with("", "--format", "xml"), "table, markdown or json");
    assert_refused(compare_with("", "--out", "head"), "overwrite");
    assert_refused(compare_with("", "--out", "both", "--markdown", "./both"), "its own file");
    scratch_write("pairs", "");
    assert_refused(compare_with("", "--pairs", "pairs", "--out", "pairs"), "overwrite");
    assert_refused(compare_with("", "--pairs", "-"), "a regular file");
    assert_int_equal(mkfifo(scratch_path("pipe"), 0600), 0);
    assert_refused(compare_with("", "--scene", "pipe"), "a regular file");
    assert_refused(run_hitbench("compare", "base", "absent"), "absent does not exist");
}

static void markdown_keeps_names_as_text(void **state) {
    (void)state;
    const outcome result = compare_with("cases='first second <b>|'", "--markdown", "out.md");
    assert_exit(result, 0);
    assert_contains(scratch_read("out.md"), "### hitbench: no regression");
    assert_contains(scratch_read("out.md"), "| \\<b\\>\\| |");
}

// With such a threshold no machine is too noisy.
static void the_real_executable_serves(void **state) {
    (void)state;
    if (hitbench_is_emulated()) {
        skip();
    }
    const char *self = hitbench_path();
    expect(run_hitbench("compare", self, self, "--filter", "^slide$", "--backend", "scalar",
                        "--threshold", "1000"),
           0, "(1 ok)");
    assert_refused(run_hitbench("compare", self, self, "--filter", "nothing"), "matches no case");
    assert_refused(
        run_hitbench_with("PATH=/nonexistent", (const char *[]){"compare", self, self, "--metric",
                                                                "instructions", NULL}),
        "cannot start valgrind");
}

// Whatever the wrapper sees in the temporary folder, Ctrl-C would leave there.
static void instructions_are_counted_without_temporary_files(void **state) {
    (void)state;
    if (hitbench_is_emulated() || strstr(run_hitbench("info").out, "sanitize")) {
        skip();
    }
    char text[1024];
    snprintf(text, sizeof text, "#!/bin/sh\n(echo \"$TMPDIR\"/* >seen)\nexec '%s' \"$@\"\n",
             hitbench_path());
    assert_int_equal(chmod(scratch_write("wrapper", text), 0755), 0);
    assert_int_equal(mkdir(scratch_path("temporary"), 0700), 0);
    const outcome result = run_hitbench_with(
        "TMPDIR=temporary",
        (const char *[]){"compare", hitbench_path(), "wrapper", "--metric=instructions",
                         "--filter=^(slide|escape)$", "--backend=scalar", "--size=256",
                         "--format=json", NULL});
    if (strstr(result.err, "cannot start valgrind")) {
        skip();
    }
    assert_exit(result, 0);
    assert_string_equal(scratch_read("seen"), "temporary/*\n");
    json_t *report = json_loads(result.out, 0, NULL);
    double slide = 0, escape = 0;
    assert_int_equal(json_unpack(report, "{s[{s{sF}} {s{sF}}]}", "rows", "head", "per_item", &slide,
                                 "head", "per_item", &escape),
                     0);
    assert_true(slide > 0 && escape > 0 && slide != escape);
    json_decref(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_threshold_parts_a_regression_from_a_pass),
        cmocka_unit_test(only_undecided_rows_get_more_launches),
        cmocka_unit_test(noise_and_a_hang_end_at_the_budget_undecided),
        cmocka_unit_test(a_stalled_case_is_tried_again_later),
        cmocka_unit_test(a_changed_digest_comes_first_unless_declared),
        cmocka_unit_test(missing_and_failed_cases_do_not_pass),
        cmocka_unit_test(shards_split_the_table),
        cmocka_unit_test(emulated_times_are_shown_only_on_request),
        cmocka_unit_test(the_protocol_is_agreed_or_refused),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(markdown_keeps_names_as_text),
        cmocka_unit_test(the_real_executable_serves),
        cmocka_unit_test(instructions_are_counted_without_temporary_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
