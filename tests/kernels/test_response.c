// Slide and escape, against their definitions in double precision.
#include "tests/test.h"

#include <hitbench/response.h>

#include <math.h>

#include "scenes/pairs/pair_workload.h"

enum { MEETINGS = 403 };

typedef struct vec3_arrays {
    float x[MEETINGS], y[MEETINGS], z[MEETINGS];
} vec3_arrays;

#define ARRAYS(of)                                                                                 \
    { (of).x, (of).y, (of).z }

static void put(vec3_arrays *to, size_t i, hit_vec3 v) {
    to->x[i] = v.x;
    to->y[i] = v.y;
    to->z[i] = v.z;
}

static void assert_holds(const vec3_arrays *from, size_t i, hit_vec3 expected) {
    const hit_vec3 found = {from->x[i], from->y[i], from->z[i]};
    assert_memory_equal(&found, &expected, sizeof found);
}

// No move at all must leave the very same bits.
static void assert_moved(hit_vec3 from, hit_vec3 to, hit_vec3 along, double by) {
    if (by == 0) {
        assert_memory_equal(&from, &to, sizeof from);
    }
    const double rounding = 1e-6 * (1 + fabsf(from.x) + fabsf(from.y) + fabsf(from.z));
    assert_true(fabs(from.x + along.x * by - to.x) < rounding);
    assert_true(fabs(from.y + along.y * by - to.y) < rounding);
    assert_true(fabs(from.z + along.z * by - to.z) < rounding);
}

static hit_vec3 checked_slide(const body_meeting *meeting) {
    const hit_vec3 v = meeting->velocity, n = meeting->contact.normal;
    hit_vec3 after = v;
    assert_ok(hit_slide(&after, n));
    const double inward = -((double)v.x * n.x + (double)v.y * n.y + (double)v.z * n.z);
    assert_moved(v, after, n, fmax(inward, 0));
    return after;
}

static body_meeting checked_escape(const body_meeting *before) {
    body_meeting after = *before;
    const double a = before->inverse_mass_a, b = before->inverse_mass_b;
    const double depth = fmax(-before->contact.separation, 0);
    assert_ok(hit_escape(&after.position_a, after.inverse_mass_a, &after.position_b,
                         after.inverse_mass_b, after.contact));
    assert_moved(before->position_a, after.position_a, after.contact.normal, depth * a / (a + b));
    assert_moved(before->position_b, after.position_b, after.contact.normal, -depth * b / (a + b));
    return after;
}

// The outputs are the inputs, and the items past `count` must stay as they were.
static void check_batches(const hit_backend *backend, size_t count) {
    static vec3_arrays velocity, normal, a, b;
    static float inverse_a[MEETINGS], inverse_b[MEETINGS], separation[MEETINGS];
    static body_meeting meetings[MEETINGS];
    const size_t filled = count + 16 < MEETINGS ? count + 16 : MEETINGS;
    for (size_t i = 0; i < filled; i++) {
        meetings[i] = standard_meeting(count, i);
        put(&velocity, i, meetings[i].velocity);
        put(&normal, i, meetings[i].contact.normal);
        put(&a, i, meetings[i].position_a);
        put(&b, i, meetings[i].position_b);
        inverse_a[i] = meetings[i].inverse_mass_a;
        inverse_b[i] = meetings[i].inverse_mass_b;
        separation[i] = meetings[i].contact.separation;
    }
    const hit_tuning tuning = hit_tuning_with(backend, 1);
    const hit_slides slides = {count, ARRAYS(velocity), ARRAYS(normal)};
    const hit_escapes escapes = {count,     ARRAYS(a),  ARRAYS(b),     inverse_a,
                                 inverse_b, separation, ARRAYS(normal)};
    assert_ok(hit_slide_batch(&tuning, &slides, (hit_vec3_out)ARRAYS(velocity)));
    assert_ok(
        hit_escape_batch(&tuning, &escapes, (hit_vec3_out)ARRAYS(a), (hit_vec3_out)ARRAYS(b)));
    for (size_t i = 0; i < filled; i++) {
        const body_meeting after = i < count ? checked_escape(&meetings[i]) : meetings[i];
        assert_holds(&velocity, i, i < count ? checked_slide(&meetings[i]) : after.velocity);
        assert_holds(&a, i, after.position_a);
        assert_holds(&b, i, after.position_b);
    }
}

static void batches_of_every_length_follow_the_definitions(void **state) {
    (void)state;
    for (size_t i = 0; i < hit_backend_count(); i++) {
        check_batches(hit_backend_at(i), MEETINGS);
        for (size_t count = 0; count <= 33; count++) {
            check_batches(hit_backend_at(i), count);
        }
    }
}

static void fixed_bodies_never_move(void **state) {
    (void)state;
    const hit_contact deep = {-0.25F, {0, 1, 0}};
    hit_vec3 a = {0, 1, 0}, b = {0, 0, 0};
    assert_ok(hit_escape(&a, 0, &b, 0, deep));
    assert_true(a.y == 1 && b.y == 0);
    assert_ok(hit_escape(&a, 0.3F, &b, 0, deep));
    assert_true(a.y == 1.25F && b.y == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_of_every_length_follow_the_definitions),
        cmocka_unit_test(fixed_bodies_never_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
