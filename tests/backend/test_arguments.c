// What the library says to bad arguments, and how it names its backends.
#include "tests/test.h"

#include <hitbench/response.h>

#include <math.h>

static void backends_are_found_by_name_in_any_case(void **state) {
    (void)state;
    const hit_backend *found = NULL;
    assert_ok(hit_backend_find("Scalar", &found));
    assert_ptr_equal(found, hit_backend_at(0));
    assert_int_equal(hit_backend_find("mmx", &found), HIT_ERROR_UNKNOWN_BACKEND);
#ifdef __x86_64__
    assert_int_equal(hit_backend_find("neon", &found), HIT_ERROR_UNSUPPORTED_BACKEND);
#else
    assert_int_equal(hit_backend_find("sse", &found), HIT_ERROR_UNSUPPORTED_BACKEND);
#endif
    for (size_t i = 1; i < hit_backend_count(); i++) {
        assert_true(hit_backend_lanes(hit_backend_at(i)) >
                    hit_backend_lanes(hit_backend_at(i - 1)));
    }
    assert_null(hit_backend_at(hit_backend_count()));
}

static void one_pair_calls_refuse_nothing_and_no_shape(void **state) {
    (void)state;
    const hit_shape ball = hit_sphere((hit_vec3){0}, 1), none = {.kind = HIT_NO_SHAPE};
    bool overlap = false;
    hit_impact impact;
    assert_int_equal(hit_overlap_pair(&ball, NULL, &overlap), HIT_ERROR_NULL);
    assert_int_equal(hit_contact_pair(&ball, &ball, NULL), HIT_ERROR_NULL);
    assert_int_equal(hit_sweep_pair(&none, &ball, ball.position, &impact), HIT_ERROR_SHAPE_KIND);
    assert_int_equal(hit_slide(NULL, ball.position), HIT_ERROR_NULL);
}

static void batches_need_the_arrays_of_their_kinds(void **state) {
    (void)state;
    const float one = 1;
    const hit_shapes balls = {HIT_SPHERE, {&one, &one, &one}, .radius = &one};
    hit_pairs pairs = {.count = 1, .a = balls, .b = balls};
    uint8_t overlap = 0;
    float out[4];
    assert_ok(hit_overlap_batch(NULL, &pairs, &overlap));
    assert_int_equal(overlap, 1);
    assert_int_equal(hit_sweep_batch(NULL, &pairs, out, (hit_vec3_out){out + 1, out + 2, out + 3}),
                     HIT_ERROR_NULL);
    assert_int_equal(hit_overlap_batch(&(hit_tuning){.threads = -1}, &pairs, &overlap),
                     HIT_ERROR_TUNING);
    pairs.b.kind = HIT_CAPSULE;
    assert_int_equal(hit_overlap_batch(NULL, &pairs, &overlap), HIT_ERROR_NULL);
    pairs.count = 0;
    assert_ok(hit_overlap_batch(NULL, &pairs, NULL));
}

static void checks_name_the_first_bad_shape(void **state) {
    (void)state;
    const float zeros[3] = {0}, radii[3] = {1, -1, NAN};
    const hit_shapes balls = {HIT_SPHERE, {zeros, zeros, zeros}, .radius = radii};
    size_t first_bad = 0;
    assert_int_equal(hit_shapes_check(&balls, 3, &first_bad), HIT_ERROR_NEGATIVE_SIZE);
    assert_int_equal(first_bad, 1);
    assert_int_equal(hit_vec3_check((hit_vec3){0, INFINITY, 0}), HIT_ERROR_NOT_FINITE);
    assert_int_equal(hit_vec3_check((hit_vec3){0, 0, 2e6F}), HIT_ERROR_OUT_OF_RANGE);
    assert_int_equal(hit_rotation_check((hit_quat){0}), HIT_ERROR_ROTATION);
}

static void every_status_has_its_own_message(void **state) {
    (void)state;
    for (hit_status status = HIT_OK; status <= HIT_ERROR_IN_USE; status++) {
        for (hit_status other = HIT_OK; other < status; other++) {
            assert_string_not_equal(hit_status_message(status), hit_status_message(other));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(backends_are_found_by_name_in_any_case),
        cmocka_unit_test(one_pair_calls_refuse_nothing_and_no_shape),
        cmocka_unit_test(batches_need_the_arrays_of_their_kinds),
        cmocka_unit_test(checks_name_the_first_bad_shape),
        cmocka_unit_test(every_status_has_its_own_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
