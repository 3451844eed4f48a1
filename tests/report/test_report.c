#include <string.h>

#include "tests/cli/program.h"
#include "tests/report/made_up_run.h"

static results plain_run(void) { return made_up_run("Test", 1, "slide"); }

static const char *page_of(const char *path) {
    assert_exit(run_hitbench("report", path, "--out", "page.html"), 0);
    return scratch_read("page.html");
}

static const char *page_of_run(results run) {
    save_run(run, "run.json");
    return page_of("run.json");
}

static void the_page_leads_with_the_answer(void **state) {
    (void)state;
    const char *page = page_of_run(plain_run());
    assert_contains(page, "<h1><em>avx2</em> is the fastest backend here, <em>4.00×</em>");
    assert_contains(page, "All 2 backends gave identical results");
    assert_contains(page, "<span>8.00×</span> <small>10.0 ns</small>"); // over scalar
    assert_contains(page, "<span>1.60×</span> <small>6.25 ns</small>"); // over one thread
    assert_contains(page, "<span>20.0×</span> <small>10.0 ns</small>"); // over the peer
    assert_contains(page, "<data hidden value=\"10000\">L2</data>");
    assert_null(strstr(page, "id=\"machines\""));
    assert_null(strstr(page, "id=\"history\""));
}

static void a_differing_digest_takes_the_headline(void **state) {
    (void)state;
    results run = plain_run();
    run.rows[1].digest[0] = '1';
    const char *page = page_of_run(run);
    assert_contains(page, "<h1>The results differ");
    assert_contains(page, "<li>contact/obb_obb/4096/avx2/threads:1</li>");
    assert_null(strstr(page, "gave identical results"));
}

static void a_failed_verification_takes_the_headline(void **state) {
    (void)state;
    results run = plain_run();
    run.rows[1].sample_count = 0;
    strcpy(run.rows[1].error, FAILED_VERIFICATION ": it differs from scalar");
    const char *page = page_of_run(run);
    assert_contains(page, "<h1>The results differ");
    assert_null(strstr(page, "gave identical results"));
}

static void emulated_timings_are_left_out(void **state) {
    (void)state;
    results run = plain_run();
    json_object_set_new(run.context.json, "emulated", json_true());
    const char *page = page_of_run(run);
    assert_contains(page, "gave identical results");
    assert_null(strstr(page, "<figure"));
    assert_null(strstr(page, "4.00×"));
}

static void failed_rows_and_missing_shards_are_named(void **state) {
    (void)state;
    results run = plain_run();
    run.rows[0].sample_count = 0;
    strcpy(run.rows[0].error, "out of memory");
    json_object_set_new(run.context.json, "shard_count", json_integer(3));
    const char *page = page_of_run(run);
    assert_contains(page, "contact/obb_obb/4096/scalar/threads:1 failed: out of memory");
    assert_contains(page, "lacks 2 shards");
}

static void the_later_run_of_a_commit_counts(void **state) {
    (void)state;
    save_run(plain_run(), "early.json");
    results run = plain_run();
    slow_down(&run, "avx2", 2);
    json_object_set_new(run.context.json, "date", json_string("2025-02-01T00:00:00+00:00"));
    save_run(run, "a-later.json");
    const outcome result = run_hitbench("report", "a-later.json", "early.json", "--out", "-");
    assert_contains(result.out, "<em>2.00×</em> as fast as scalar");
}

static void backends_go_from_narrow_to_wide(void **state) {
    (void)state;
    results run = plain_run();
    for (result_row *row = run.rows; row < run.rows + run.row_count; row++) {
        if (row->threads == 2 && strcmp(row->backend, "scalar") == 0) {
            strcpy(row->backend, "sse"); // which then follows avx2 in the file
            row->threads = row->threads_asked = 1;
        }
    }
    const char *page = page_of_run(run);
    const char *sse = strstr(page, "data-series=\"sse\"");
    assert_true(sse && sse < strstr(page, "data-series=\"avx2\""));
}

static void a_fleet_gives_machines_and_change_points(void **state) {
    (void)state;
    save_fleet("fleet", "Test", "slide");
    const char *page = page_of("fleet");
    assert_contains(page, "<title>hitbench: Test</title>");
    assert_contains(page, "<span>1.50×</span> <small>avx2 10.0 ns</small>");
    assert_contains(page, "<td>c0de0007</td><td>10.0 ns</td><td>15.0 ns</td><td>+50%</td>");
}

static void like_machines_are_told_apart_by_their_given_names(void **state) {
    (void)state;
    static const char *const names[] = {"rack-1", "rack-2"};
    for (size_t i = 0; i < 2; i++) {
        results run = plain_run();
        json_object_set_new(run.context.json, "machine", json_string(names[i]));
        save_run(run, names[i]);
    }
    const outcome result = run_hitbench("report", names[0], names[1], "--out", "-");
    assert_exit(result, 0);
    assert_contains(result.out, "(rack-1)");
    assert_contains(result.out, "(rack-2)");
}

static void csv_has_a_line_a_row_and_no_formulas(void **state) {
    (void)state;
    save_run(made_up_run("Zen, \"5\"", 1, "=1+1\n"), "run.json");
    assert_exit(run_hitbench("report", "run.json", "--out", "run.CSV"), 0);
    const char *csv = scratch_read("run.CSV");
    assert_contains(csv, "\ncontact/obb_obb,65536,avx2,1,1,10,1e+08,0,3,00c0ffee00c0ffee,false,,"
                         "\"Zen, \"\"5\"\"\",");
    assert_contains(csv, "\n\"'=1+1\\u000a\",4096,scalar,");
    size_t lines = 0;
    for (const char *at = csv; *at; at++) {
        lines += *at == '\n';
    }
    assert_int_equal(lines, 1 + 20);
    assert_string_equal(run_hitbench("report", "run.json", "--format", "csv").out, csv);
}

static void bad_input_costs_no_file(void **state) {
    (void)state;
    save_run(plain_run(), "run.txt");
    const char *before = scratch_read("run.txt");
    scratch_write("empty.json", "");
    scratch_write("old.html", "old");
    assert_refused(run_hitbench("report", "empty.json", "--out", "old.html"), "is empty");
    assert_refused(run_hitbench("report", "run.txt", "--out", "./run.txt"), "overwrite");
    assert_refused(run_hitbench("report", "--out", "empty.json", "run.txt"), "a result file");
    assert_refused(run_hitbench("report", "run.txt", "--out", "no/page.html"), "no/page.html");
    assert_refused(run_hitbench("report", "run.txt", "--format", "pdf"), "html or csv");
    assert_string_equal(scratch_read("old.html"), "old");
    assert_string_equal(scratch_read("run.txt"), before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_leads_with_the_answer),
        cmocka_unit_test(a_differing_digest_takes_the_headline),
        cmocka_unit_test(a_failed_verification_takes_the_headline),
        cmocka_unit_test(emulated_timings_are_left_out),
        cmocka_unit_test(failed_rows_and_missing_shards_are_named),
        cmocka_unit_test(the_later_run_of_a_commit_counts),
        cmocka_unit_test(backends_go_from_narrow_to_wide),
        cmocka_unit_test(a_fleet_gives_machines_and_change_points),
        cmocka_unit_test(like_machines_are_told_apart_by_their_given_names),
        cmocka_unit_test(csv_has_a_line_a_row_and_no_formulas),
        cmocka_unit_test(bad_input_costs_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
