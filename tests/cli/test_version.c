#include <hitbench/base.h>

#include "tests/cli/program.h"

static void the_program_reports_the_library_version(void **state) {
    (void)state;
    const outcome result = run_hitbench("--version");
    assert_exit(result, 0);
    assert_contains(result.out, hit_version());
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_program_reports_the_library_version)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
