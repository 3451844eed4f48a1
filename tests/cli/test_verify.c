#include <hitbench/tuning.h>

#include <inttypes.h>

#include "bench/cases/catalogue.h"
#include "bench/cases/golden.h"
#include "tests/cli/program.h"

// With any compiler and on any architecture. The other backends are held to scalar elsewhere.
static void every_case_gives_its_golden_digests(void **state) {
    (void)state;
    const char *widest = hit_backend_name(hit_backend_at(hit_backend_count() - 1));
    const outcome result =
        run_hitbench_with("OMP_WAIT_POLICY=passive",
                          (const char *[]){"verify", "--backend", widest, "--threads", "3", NULL});
    assert_exit(result, 0);
    for (size_t i = 0; i < catalogue_count(); i++) {
        assert_contains(result.out, catalogue_at(i)->name);
    }
    assert_contains(result.out, " 600 ");
}

static void by_default_four_thread_counts_are_checked(void **state) {
    (void)state;
    const outcome result = run_hitbench("verify", "--filter", "^slide$");
    assert_exit(result, 0);
    assert_contains(result.out, "Threads: 1, 2, 3, 8.");
}

static void updating_replaces_only_the_selected_cases(void **state) {
    (void)state;
    scratch_write("golden.txt", "slide 7 0 0123\r\nslide/other 7 0 4567\nescape 7 0 89ab\n");
    assert_exit(run_hitbench("verify", "--filter", "^slide$", "--seed", "8", "--size", "50",
                             "--update-golden", "golden.txt"),
                0);
    const golden_row *golden = golden_find(catalogue_find("slide"), 0);
    char expected[200];
    snprintf(expected, sizeof expected,
             "# case size frames digest\nescape 7 0 89ab\nslide %zu 0 %016" PRIx64
             "\nslide/other 7 0 4567\n",
             golden->size, golden->digest);
    assert_string_equal(scratch_read("golden.txt"), expected);

    scratch_write("notes.txt", "not digests\n");
    assert_refused(run_hitbench("verify", "--update-golden", "notes.txt"), "notes.txt:1");
    assert_string_equal(scratch_read("notes.txt"), "not digests\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_gives_its_golden_digests),
        cmocka_unit_test(by_default_four_thread_counts_are_checked),
        cmocka_unit_test(updating_replaces_only_the_selected_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
