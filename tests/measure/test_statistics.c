#include "bench/measure/statistics.h"

#include "tests/measure/noise.h"
#include "tests/test.h"

static void medians_of_odd_and_even_counts(void **state) {
    (void)state;
    assert_near(median_of((double[]){9, 1, 4}, 3), 4, 0);
    assert_near(median_of((double[]){9, 1, 4, 2}, 4), 3, 0);
}

static void student_limits_match_the_tables(void **state) {
    (void)state;
    assert_near(student_limit(0.05, 1), 12.706, 1e-3);
    assert_near(student_limit(0.05, 2), 4.303, 1e-3);
    assert_near(student_limit(0.01, 5), 4.032, 1e-3);
    assert_near(student_limit(0.001, 10), 4.587, 1e-3);
    assert_near(student_limit(0.05, 120), 1.980, 1e-3);
}

// The middle eight have mean 5.5. Winsorised, the squares sum to 66.5, and t(7) is 2.3646.
static void a_trimmed_estimate_worked_by_formula(void **state) {
    (void)state;
    const estimate found =
        trimmed_estimate((double[]){1000, 2, 3, 4, 5, 6, 7, 8, 9, -50}, 10, 0.05);
    assert_near(found.centre, 5.5, 1e-12);
    assert_near(found.margin, 2.3646 * sqrt(66.5 / 56), 1e-3);
}

static void too_few_samples_prove_nothing(void **state) {
    (void)state;
    double same[FEWEST_SAMPLES] = {0};
    assert_true(sequential_estimate(same, FEWEST_SAMPLES - 1, 0.05).margin == INFINITY);
    assert_true(sequential_estimate(same, FEWEST_SAMPLES, 0.05).margin == 0);
}

// One sample in ten is ten times as wild.
static double wild_noise(random_stream *stream) {
    const double scale = random_below(stream, 10) == 0 ? 10 : 1;
    return scale * random_normal(stream);
}

static void intervals_miss_as_often_as_they_say(void **state) {
    (void)state;
    enum { TRIALS = 2000, COUNT = 20 };
    random_stream stream = random_start(1, 0, 0);
    int misses = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double samples[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            samples[i] = 3 + wild_noise(&stream);
        }
        const estimate found = trimmed_estimate(samples, COUNT, 0.05);
        misses += fabs(found.centre - 3) > found.margin;
    }
    assert_in_range(misses, TRIALS * 3 / 100, TRIALS * 7 / 100);
}

static int misses_when_peeking(estimate (*estimator)(double *, size_t, double), int trials) {
    enum { MOST = 30 };
    random_stream stream = random_start(2, 0, 0);
    int misses = 0;
    for (int trial = 0; trial < trials; trial++) {
        double samples[MOST];
        bool missed = false;
        for (size_t count = 1; count <= MOST && !missed; count++) {
            samples[count - 1] = random_normal(&stream);
            const estimate found = estimator(samples, count, 0.05);
            missed = fabs(found.centre) > found.margin;
        }
        misses += missed;
    }
    return misses;
}

static void only_sequential_intervals_survive_peeking(void **state) {
    (void)state;
    assert_in_range(misses_when_peeking(sequential_estimate, 300), 0, 15);
    assert_in_range(misses_when_peeking(trimmed_estimate, 300), 60, 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(medians_of_odd_and_even_counts),
        cmocka_unit_test(student_limits_match_the_tables),
        cmocka_unit_test(a_trimmed_estimate_worked_by_formula),
        cmocka_unit_test(too_few_samples_prove_nothing),
        cmocka_unit_test(intervals_miss_as_often_as_they_say),
        cmocka_unit_test(only_sequential_intervals_survive_peeking),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
