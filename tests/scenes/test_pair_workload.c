#include <math.h>

#include "scenes/pairs/pair_workload.h"
#include "tests/oracle/oracle.h"
#include "tests/test.h"

enum { SAMPLES = 4000, SEED = 5 };

static void assert_share(int count, double share, const char *what) {
    const double four_deviations = 4 * sqrt(share * (1 - share) / SAMPLES);
    if (fabs((double)count / SAMPLES - share) > four_deviations) {
        fail_msg("%d of %d %s, but %g of them should", count, SAMPLES, what, share);
    }
}

static float dot(hit_vec3 a, hit_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static void assert_standard_shape(const hit_shape *shape, hit_shape_kind kind) {
    const hit_quat q = shape->rotation;
    const float size = kind == HIT_OBB ? shape->half_extents.z : shape->radius;
    assert_int_equal(shape->kind, kind);
    assert_true(size >= 0.25F && size <= 0.75F);
    assert_float_equal(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w, 1, 1e-5F);
}

static bool hits(const shape_pair *pair) {
    bool overlap = false;
    hit_impact impact;
    assert_ok(hit_overlap_pair(&pair->a, &pair->b, &overlap));
    assert_ok(hit_sweep_pair(&pair->a, &pair->b, pair->motion, &impact));
    return pair->swept ? impact.time <= 1 : overlap;
}

static void check_workload(pair_kind kind) {
    int hit_count = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        const shape_pair pair = standard_pair(kind, SEED, i);
        assert_standard_shape(&pair.a, kind.a);
        assert_standard_shape(&pair.b, kind.b);
        hit_count += hits(&pair);
        if (kind.swept && i % 16 == 0) {
            assert_true(oracle_separation(&pair.a, &pair.b, pair.motion, 0) > 0.0499);
            assert_float_equal(sqrtf(dot(pair.motion, pair.motion)), 2.5F, 0.5001F);
        }
    }
    assert_share(hit_count, 0.5, "hit");
}

static void half_of_all_pairs_hit(void **state) {
    (void)state;
    for (hit_shape_kind a = HIT_SPHERE; a <= HIT_OBB; a++) {
        for (hit_shape_kind b = a; b <= HIT_OBB; b++) {
            check_workload((pair_kind){a, b, false});
            check_workload((pair_kind){a, b, true});
        }
    }
}

// A uniform rotation's four parts each have a mean square of 1/4 and a mean fourth power of 1/8.
static void rotations_are_uniform(void **state) {
    (void)state;
    float squares[4] = {0}, fourths[4] = {0};
    for (size_t i = 0; i < SAMPLES; i++) {
        const hit_quat q = standard_pair((pair_kind){HIT_OBB, HIT_OBB, false}, SEED, i).b.rotation;
        const float parts[] = {q.x * q.x, q.y * q.y, q.z * q.z, q.w * q.w};
        for (size_t k = 0; k < 4; k++) {
            squares[k] += parts[k] / SAMPLES;
            fourths[k] += parts[k] * parts[k] / SAMPLES;
        }
    }
    for (size_t k = 0; k < 4; k++) {
        assert_float_equal(squares[k], 0.25F, 0.016F);
        assert_float_equal(fourths[k], 0.125F, 0.013F);
    }
}

static void meetings_have_the_stated_mix(void **state) {
    (void)state;
    int overlapping = 0, approaching = 0, fixed = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        const body_meeting meeting = standard_meeting(SEED, i);
        overlapping += meeting.contact.separation < 0;
        approaching += dot(meeting.velocity, meeting.contact.normal) < 0;
        fixed += meeting.inverse_mass_a == 0 || meeting.inverse_mass_b == 0;
    }
    assert_share(overlapping, 0.5, "overlap");
    assert_share(approaching, 0.5, "approach");
    assert_share(fixed, 0.25, "have a fixed body");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(half_of_all_pairs_hit),
        cmocka_unit_test(rotations_are_uniform),
        cmocka_unit_test(meetings_have_the_stated_mix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
