#include <unistd.h>

#include "scenes/scene_file.h"
#include "tests/cli/program.h"

static void a_hundred_thousand_bodies_at_one_point_are_refused(void **state) {
    (void)state;
    FILE *file = fopen(scratch_path("point.json"), "w");
    for (int i = 0; i < 100000; i++) {
        fprintf(file, "%s{\"shape\": \"sphere\", \"radius\": 1}", i ? ", " : "{\"bodies\": [");
    }
    fputs("]}", file);
    fclose(file);
    scratch_write("trace", "old");
    assert_refused(run_hitbench("sim", "point.json", "--steps", "1", "--trace", "trace"),
                   "too many bodies are in one place");
    assert_string_equal(scratch_read("trace"), "old");
    assert_refused(run_hitbench("tune", "--scene", "point.json"),
                   "hitbench: step/point.json at size 100000: too many bodies are in one place");
}

static void a_file_past_its_limit_is_not_read(void **state) {
    (void)state;
    assert_int_equal(truncate(scratch_write("huge.json", "{"), MAX_SCENE_BYTES + 1), 0);
    assert_refused(run_hitbench("sim", "huge.json"), "larger than the limit of 1024 MiB");
    assert_refused(run_hitbench("verify", "--tuning", "huge.json"), "larger than the limit");
}

static void too_many_threads_are_bad_input(void **state) {
    (void)state;
    assert_refused(run_hitbench("sim", "gas", "--threads", "1025"), "from 1 to 1024");
#ifdef __clang__
    skip(); // LLVM's runtime aborts where GCC's exits
#endif
    const char *words[] = {"sim", "gas", "--size", "20000", "--steps", "1", "--threads", "2", NULL};
    assert_refused(run_hitbench_with("OMP_STACKSIZE=1000000G", words), "try fewer --threads");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hundred_thousand_bodies_at_one_point_are_refused),
        cmocka_unit_test(a_file_past_its_limit_is_not_read),
        cmocka_unit_test(too_many_threads_are_bad_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
