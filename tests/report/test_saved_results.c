#include "bench/report/results.h"
#include "tests/cli/program.h"

static void a_file_saved_by_another_tool_reads_the_same(void **state) {
    (void)state;
    const char *path = scratch_write(
        "größe.json",
        "\xef\xbb\xbf\r\n{\"context\": {\"format_version\": 1.0, \"processor\": \"p\",\r\n"
        "\"architecture\": \"a\", \"num_cpus\": 2.0, \"seed\": 7e0},\r\n\r\n"
        "\"benchmarks\": [{\"case\": \"slide\", \"size\": 4.0, \"backend\": \"AVX2\", \"threads\": "
        "1,"
        "\"iterations\": 1e3, \"real_time\": 8, \"cpu_time\": 8, \"time_unit\": \"NS\","
        "\"digest\": \"AB\"}]}");
    results saved;
    failure why;
    assert_true(results_read_file(path, &saved, &why));
    assert_string_equal(saved.context.machine, "p, a, 2 CPUs");
    assert_int_equal(saved.context.seed, 7);
    assert_string_equal(result_row_name(saved.rows).text, "slide/4/avx2/threads:1");
    assert_string_equal(saved.rows[0].digest, "ab");
    assert_true(result_ns_per_item(saved.rows) == 2);
    results_free(&saved);
}

static void utf16_is_refused_as_that(void **state) {
    (void)state;
    static const char text[] = "\xff\xfe{\0}\0";
    FILE *file = fopen(scratch_path("wide.json"), "wb");
    fwrite(text, 1, sizeof text - 1, file);
    fclose(file);
    assert_refused(run_hitbench("history", "wide.json"), "save the file as UTF-8");
}

static void a_name_given_to_a_machine_is_kept_beside_its_facts(void **state) {
    (void)state;
    results run = {0};
    json_t *context = json_pack("{ss ss si ss}", "processor", "p", "architecture", "a", "num_cpus",
                                2, "machine", "rack 4");
    for (int again = 0; again < 2; again++) {
        results_set_context(&run, json_incref(context));
        assert_string_equal(run.context.machine, "p, a, 2 CPUs (rack 4)");
    }
    json_decref(context);
    results_free(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_saved_by_another_tool_reads_the_same),
        cmocka_unit_test(utf16_is_refused_as_that),
        cmocka_unit_test(a_name_given_to_a_machine_is_kept_beside_its_facts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
