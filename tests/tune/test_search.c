// The search, on a landscape of made-up times.
#include "bench/tune/search.h"

#include "tests/measure/noise.h"
#include "tests/test.h"

typedef struct landscape {
    double scalar_cost, best_cell_scale;
    uint64_t lucky_seed; // on which any cell scale but the default is faster
    bool scalar_disagrees;
} landscape;

typedef struct made_up_state {
    const landscape *land;
    case_input input;
    random_stream noise;
    bool ran_scalar;
} made_up_state;

static void *create(const bench_case *self, const case_input *input, failure *why) {
    (void)why;
    made_up_state *state = test_malloc(sizeof *state);
    *state = (made_up_state){self->variant, *input, random_start(input->seed, 0, 0), false};
    return state;
}

static void destroy(void *state) { test_free(state); }

static bool is_scalar(const hit_tuning *tuning) {
    return hit_tuning_backend(tuning, HIT_FAMILY_STEP) == hit_backend_at(0);
}

static hit_status run(void *state, const hit_tuning *tuning, hit_profile *profile) {
    (void)profile;
    ((made_up_state *)state)->ran_scalar = is_scalar(tuning);
    return HIT_OK;
}

static uint64_t digest(const void *state) {
    const made_up_state *self = state;
    return self->land->scalar_disagrees && self->ran_scalar;
}

static bool made_up_time(const bench_case *subject, void *state, const hit_tuning *tuning,
                         time_slice slice, double *seconds, failure *why) {
    (void)subject, (void)slice, (void)why;
    made_up_state *self = state;
    const double scale = tuning->cell_scale != 0 ? tuning->cell_scale : 1;
    const bool lucky = self->input.seed == self->land->lucky_seed && scale != 1;
    *seconds = (is_scalar(tuning) ? self->land->scalar_cost : 1) * (lucky ? 0.5 : 1) *
               (1 + fabs(log(scale / self->land->best_cell_scale))) *
               exp(0.005 * random_normal(&self->noise));
    return true;
}

static tuning_found search(landscape land, bool *saw_difference) {
    static const case_methods methods = {
        .create = create, .destroy = destroy, .run = run, .digest = digest};
    const bench_case subject = {"made/up", HIT_FAMILY_STEP, &methods, &land, .largest_size = 8};
    plan_job job = {.subject = &subject, .input = {.size = 8}};
    arena *ring = arena_new(made_up_time);
    const tuning_found found =
        search_settings(ring, &(plan){.jobs = &job, .job_count = 1, .seed = 1}, 1, 1e6);
    *saw_difference = arena_saw_difference(ring);
    arena_free(ring);
    return found;
}

static void real_gains_are_found(void **state) {
    (void)state;
    bool differs = true;
    const tuning_found found = search((landscape){0.8, 2, 0, false}, &differs);
    assert_false(differs);
    assert_true(is_scalar(&found.settings.tuning));
    assert_true(found.settings.tuning.cell_scale == 2);
    assert_near(exp(found.change[HIT_FAMILY_STEP].centre), 0.8 / (1 + log(2)), 0.02);
}

static void slight_or_lucky_gains_keep_the_default(void **state) {
    (void)state;
    bool differs = true;
    const tuning_found found = search((landscape){0.99, 1, 1, false}, &differs);
    assert_null(found.settings.tuning.backend[HIT_FAMILY_STEP]);
    assert_true(found.settings.tuning.cell_scale == 0);
}

static void families_that_were_not_timed_get_no_threads(void **state) {
    (void)state;
    bool differs = true;
    hit_tuning tuning = search((landscape){1, 1, 0, false}, &differs).settings.tuning;
    tuning.threads = 2;
    assert_int_equal(hit_tuning_threads(&tuning, HIT_FAMILY_STEP, 1000000), 2);
    assert_int_equal(hit_tuning_threads(&tuning, HIT_FAMILY_SWEEP, 1000000), 1);
}

static void a_setting_that_changes_the_digest_stops_the_search(void **state) {
    (void)state;
    bool differs = false;
    const tuning_found found = search((landscape){0.5, 1, 0, true}, &differs);
    assert_true(differs);
    assert_null(found.settings.tuning.backend[HIT_FAMILY_STEP]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_gains_are_found),
        cmocka_unit_test(slight_or_lucky_gains_keep_the_default),
        cmocka_unit_test(families_that_were_not_timed_get_no_threads),
        cmocka_unit_test(a_setting_that_changes_the_digest_stops_the_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
