#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/report/results.h"
#include "bench/report/run_table.h"
#include "bench/report/table.h"
#include "scenes/base/allocate.h"
#include "tests/cli/program.h"

static void add_row(results *run, const char *backend, int threads, const double times[3]) {
    result_row row = {"sweep/a",          1000,           .threads_asked = threads,
                      .threads = threads, .digest = "ab", .items = 1000};
    snprintf(row.backend, sizeof row.backend, "%s", backend);
    for (size_t i = 0; times && i < 3; i++) {
        result_add_sample(&row, (result_sample){5, times[i], times[i]});
    }
    snprintf(row.error, sizeof row.error, "%s", row.sample_count ? "" : "it broke");
    result_add_figure(&row, "hits", 0.5);
    results_add_row(run, &row);
}

static results small_run(int shard, int shard_count, const char *commit) {
    results run = {0};
    results_set_context(&run, json_pack("{si si ss}", "shard", shard, "shard_count", shard_count,
                                        "commit", commit));
    add_row(&run, "scalar", 1, (const double[]){8000, 8010, 90000});
    add_row(&run, "scalar", 2, (const double[]){4000, 3000, 5000});
    add_row(&run, "scalar", 3, NULL);
    return run;
}

static const char *write_run(const char *name, results run) {
    failure why;
    assert_true(results_write(&run, scratch_path(name), &why));
    results_free(&run);
    return scratch_path(name);
}

static void rows_and_failures_survive_a_file(void **state) {
    (void)state;
    results run;
    failure why;
    assert_true(results_read_file(write_run("r.json", small_run(1, 1, "c")), &run, &why));
    assert_int_equal(run.row_count, 3);
    assert_true(result_ns_per_item(&run.rows[0]) == 8.01);
    assert_true(fabs(result_noise(&run.rows[1]) - 1.4826 / 4) < 1e-12);
    assert_int_equal(run.rows[0].figure_count, 1);
    assert_true(*result_figure_value(&run.rows[0], "hits") == 0.5);
    assert_string_equal(run.rows[2].error, "it broke");
    results_free(&run);
}

static void expect_refusal(const char *const *paths, size_t count, const char *part) {
    results run;
    failure why;
    assert_false(results_read(paths, count, &run, &why));
    assert_contains(why.message, paths[count - 1]);
    assert_contains(why.message, part);
}

static void a_bad_file_is_told_for_what_it_is(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {" \n", "is empty"},
        {"name,time\n", "foreign"},
        {"{\"context\": {}, \"benchmarks\": []}", "another program's"},
        {"{\"context\": {\"format_version\": 2}}", "newer"},
        {"{\"context\": {\"format_version\": 1, \"shard\": 2}}", "context.shard"},
        {"{\"context\": {\"format_version\": 1}, \"benchmarks\": [{}]}", "benchmarks[0].case"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_refusal((const char *[]){scratch_write("bad.json", cases[i][0])}, 1, cases[i][1]);
    }
    write_run("whole.json", small_run(1, 1, "c"));
    char *text = allocated(strdup(scratch_read("whole.json")));
    for (size_t length = strlen(text) - 2; length > 0; length -= length > 400 ? 7 : 1) {
        text[length] = '\0';
        expect_refusal((const char *[]){scratch_write("cut.json", text)}, 1, "is truncated");
    }
    free(text);
}

static void only_the_shards_of_one_run_go_together(void **state) {
    (void)state;
    const char *first = write_run("1.json", small_run(1, 2, "c"));
    expect_refusal((const char *[]){first, first}, 2, "given twice");
    expect_refusal((const char *[]){first, write_run("2.json", small_run(2, 2, "d"))}, 2, "commit");
    expect_refusal((const char *[]){first, write_run("3.json", small_run(1, 1, "c"))}, 2, "shards");
}

static void the_table_shows_scaling_noise_and_failures(void **state) {
    (void)state;
    results run = small_run(1, 1, "c");
    FILE *to = fopen(scratch_path("table"), "w");
    print_run_table(&run, to);
    fclose(to);
    results_free(&run);
    assert_contains(scratch_read("table"), "case      size  scalar  2 threads         3 threads\n"
                                           "sweep/a  1,000    8.01       4.00~ 2.00×     FAILED\n");
}

static void figures_have_three_digits(void **state) {
    (void)state;
    assert_string_equal(three_digits(0.012349).text, "0.0123");
    assert_string_equal(three_digits(9.996).text, "10.0");
    assert_string_equal(three_digits(999.6).text, "1,000");
    assert_string_equal(three_digits(1234567).text, "1,230,000");
    assert_string_equal(duration_text(999.7e-6).text, "1.00 ms");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_and_failures_survive_a_file),
        cmocka_unit_test(a_bad_file_is_told_for_what_it_is),
        cmocka_unit_test(only_the_shards_of_one_run_go_together),
        cmocka_unit_test(the_table_shows_scaling_noise_and_failures),
        cmocka_unit_test(figures_have_three_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
