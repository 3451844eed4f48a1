// The counting backend, on kernels small enough to count by eye.
#include "tests/test.h"

#include "bench/cases/catalogue.h"
#include "bench/limits/operation_graph.h"
#include "bench/limits/work.h"

static work work_of(const char *name) {
    work item;
    failure why;
    assert_true(count_work(catalogue_find(name), &(case_input){64, 1, 1}, &item, &why));
    return item;
}

// Three differences, a squared length of five, a sum of radii, its square and a comparison.
static void two_spheres_overlap_in_eleven_operations(void **state) {
    (void)state;
    const work item = work_of("overlap/sphere_sphere");
    assert_true(item.operations == 11 && item.divisions == 0 && item.roots == 0);
    assert_true(item.bytes_read == 32);
}

static void divisions_roots_and_writes_are_counted_apart(void **state) {
    (void)state;
    const work item = work_of("contact/sphere_sphere");
    assert_true(item.divisions == 3 && item.roots == 1 && item.bytes_written == 16);
}

static void unused_and_repeated_work_is_left_out(void **state) {
    (void)state;
    const float input[] = {2, 3};
    float output[2];
    operation_graph_start();
    const traced a = trace_load(&input[0]), b = trace_load(&input[1]);
    trace(OPERATION_MUL, a, b, 6);
    trace_store(&output[0], trace(OPERATION_ADD, a, b, 5));
    trace_store(&output[1], trace(OPERATION_ADD, b, trace_load(&input[0]), 5));
    const operation_counts counts = operation_graph_finish();
    assert_int_equal(counts.of[OPERATION_MUL], 0);
    assert_int_equal(counts.of[OPERATION_ADD], 1);
    assert_int_equal(counts.of[OPERATION_LOAD], 2);
    assert_int_equal(counts.of[OPERATION_STORE], 2);
}

// It counts the real kernels only if it computes what they do.
static void counting_gives_the_answers_of_every_other_backend(void **state) {
    (void)state;
    for (size_t i = 0; i < catalogue_count(); i++) {
        const bench_case *subject = catalogue_at(i);
        if (!work_is_counted(subject)) {
            continue;
        }
        failure why;
        void *input = subject->methods->create(subject, &(case_input){40, 1, 1}, &why);
        assert_ok(subject->methods->run(input, NULL, NULL));
        const uint64_t expected = subject->methods->digest(input);
        subject->methods->spoil(input);
        const hit_tuning tuning = hit_tuning_with(&counting_backend, 1);
        operation_graph_start();
        assert_ok(subject->methods->run(input, &tuning, NULL));
        operation_graph_finish();
        assert_int_equal(subject->methods->digest(input), expected);
        subject->methods->destroy(input);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_spheres_overlap_in_eleven_operations),
        cmocka_unit_test(divisions_roots_and_writes_are_counted_apart),
        cmocka_unit_test(unused_and_repeated_work_is_left_out),
        cmocka_unit_test(counting_gives_the_answers_of_every_other_backend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
