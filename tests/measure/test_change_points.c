#include "bench/measure/change_points.h"

#include "tests/measure/noise.h"
#include "tests/test.h"

enum { COUNT = 60, SEEDS = 100 };

typedef struct series {
    double times[COUNT];
    change_point found[COUNT / 2];
} series;

static series noisy_series(uint64_t seed, double noise) {
    series made = {0};
    random_stream stream = random_start(seed, 0, 0);
    for (size_t i = 0; i < COUNT; i++) {
        made.times[i] = 10 * exp(noise * random_normal(&stream));
    }
    return made;
}

static void scale_from(series *self, size_t first, double factor) {
    for (size_t i = first; i < COUNT; i++) {
        self->times[i] *= factor;
    }
}

static size_t search(series *self) {
    return find_change_points(self->times, COUNT, DEFAULT_SMALLEST_STEP, 1, self->found);
}

static void steps_up_and_down_are_placed_exactly(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        series data = noisy_series(seed, 0.02);
        scale_from(&data, 17, 1.25);
        scale_from(&data, 41, 0.6);
        assert_int_equal(search(&data), 2);
        assert_int_equal(data.found[0].index, 17);
        assert_int_equal(data.found[1].index, 41);
        assert_near(data.found[0].before, 10, 0.3);
        assert_near(data.found[0].after, 12.5, 0.3);
        assert_near(data.found[1].after, 7.5, 0.3);
    }
}

static void a_step_of_twice_the_noise_is_found_nearby(void **state) {
    (void)state;
    int found = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        series data = noisy_series(seed, 0.05);
        scale_from(&data, 30, 1.1);
        found += search(&data) == 1 && data.found[0].index >= 27 && data.found[0].index <= 33;
    }
    assert_in_range(found, 85, SEEDS);
}

static void loud_noise_is_seldom_a_step(void **state) {
    (void)state;
    int alarms = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        series data = noisy_series(seed, 0.15);
        alarms += search(&data) > 0;
    }
    assert_in_range(alarms, 0, 5);
}

static void a_machine_with_two_moods_seldom_has_steps(void **state) {
    (void)state;
    int alarms = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        series data = noisy_series(seed, 0.01);
        random_stream moods = random_start(seed, 1, 0);
        for (size_t i = 0; i < COUNT; i++) {
            data.times[i] *= 1 + random_below(&moods, 2);
        }
        alarms += search(&data) > 0;
    }
    assert_in_range(alarms, 0, 5);
}

static void a_lone_spike_is_no_step_wherever_it_is(void **state) {
    (void)state;
    for (size_t place = 0; place < COUNT; place++) {
        series data = noisy_series(place, 0.01);
        data.times[place] *= 3;
        assert_int_equal(search(&data), 0);
    }
}

static void a_step_shows_once_it_has_lasted_two_runs(void **state) {
    (void)state;
    series data = noisy_series(1, 0.01);
    scale_from(&data, COUNT - 2, 1.3);
    assert_int_equal(search(&data), 1);
    assert_int_equal(data.found[0].index, COUNT - 2);
}

static void noiseless_steps_count_from_the_smallest_step(void **state) {
    (void)state;
    series data = noisy_series(1, 0);
    scale_from(&data, 20, 1.03);
    assert_int_equal(search(&data), 0);
    assert_int_equal(find_change_points(data.times, COUNT, 0.02, 1, data.found), 1);
    assert_int_equal(find_change_points((double[]){1, 1, 2, 2}, 4, 0.05, 1, data.found), 1);
    assert_int_equal(find_change_points((double[]){1, 1, 2}, 3, 0.05, 1, data.found), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_up_and_down_are_placed_exactly),
        cmocka_unit_test(a_step_of_twice_the_noise_is_found_nearby),
        cmocka_unit_test(loud_noise_is_seldom_a_step),
        cmocka_unit_test(a_machine_with_two_moods_seldom_has_steps),
        cmocka_unit_test(a_lone_spike_is_no_step_wherever_it_is),
        cmocka_unit_test(a_step_shows_once_it_has_lasted_two_runs),
        cmocka_unit_test(noiseless_steps_count_from_the_smallest_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
