// The particle kernels against the oracle, and against each other.
#include "tests/character/props.h"

#include <stdlib.h>

#include "scenes/base/allocate.h"
#include "scenes/characters/particle_workload.h"

// A push that ends in touch and is as long as the overlap was deep is a shortest way out.
static void check_push(const hit_collider *collider, hit_vec3 start, float radius) {
    hit_vec3 end = start;
    assert_ok(hit_collider_check(collider));
    assert_ok(hit_push_particle(&end, radius, collider, 1));
    const double before = oracle_clearance(collider, widen(start), radius);
    const double after = oracle_clearance(collider, widen(end), radius);
    if (!(fabs(gap(start, end) - fmax(-before, 0)) < 2e-5 &&
          fabs(after - fmax(before, 0)) < 2e-5)) {
        fail_msg("%s: a particle at [%g, %g, %g] with clearance %g moved %g and has clearance %g",
                 hit_collider_kind_name(collider->kind), start.x, start.y, start.z, before,
                 gap(start, end), after);
    }
}

static void particles_take_the_shortest_way_out(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 14000; i++) {
        random_stream stream = random_start(1, 0, i);
        const hit_collider collider = random_collider(&stream, i % HIT_COLLIDER_KIND_COUNT);
        const hit_vec3 start = random_in_ball(&stream, 1.2F);
        check_push(&collider, start, i % 5 ? random_between(&stream, 0, 0.3F) : 0);
    }
}

static void centres_axes_and_zero_sizes_get_a_proper_direction(void **state) {
    (void)state;
    const hit_vec3 ways[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}, {1, 1, 1}, {1, -1, 0}, {0, 0, 0}};
    for (uint32_t i = 0; i < 4200; i++) {
        random_stream stream = random_start(2, 0, i);
        hit_collider collider = random_collider(&stream, i % HIT_COLLIDER_KIND_COUNT);
        const uint32_t way = random_below(&stream, 9), shrunk = random_below(&stream, 8);
        if (way < 6) {
            collider.position = (hit_vec3){0, 0, 0};
            collider.end = ways[way];
        }
        collider.radius *= shrunk == 0 ? 0.0F : 1.0F;
        collider.end_radius *= shrunk <= 1 ? 0.0F : 1.0F;
        collider.half_extents.y *= shrunk == 0 ? 0.0F : 1.0F;
        const float t = (float)random_below(&stream, 7) / 4 - 0.25F;
        const hit_vec3 a = collider.position, b = collider.end;
        check_push(&collider, a, 0.1F);
        check_push(&collider,
                   (hit_vec3){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z)},
                   0.1F);
    }
}

// The arrays are exactly as long as the batch, so that a sanitizer sees any stray access.
static void check_batch(const hit_tuning *tuning, size_t count, size_t collider_count) {
    random_stream stream = random_start(3, 0, count);
    hit_collider *colliders = allocate(collider_count, sizeof *colliders);
    for (size_t i = 0; i < collider_count; i++) {
        colliders[i] = random_collider(&stream, random_below(&stream, HIT_COLLIDER_KIND_COUNT));
        colliders[i].radius += colliders[i].kind >= HIT_COLLIDER_INSIDE_SPHERE ? 1.5F : 0;
    }
    float *x = allocate(count, sizeof *x), *y = allocate(count, sizeof *y);
    float *z = allocate(count, sizeof *z), *radius = allocate(count, sizeof *radius);
    hit_vec3 *expected = allocate(count, sizeof *expected);
    for (size_t i = 0; i < count; i++) {
        expected[i] = random_in_ball(&stream, 2);
        x[i] = expected[i].x;
        y[i] = expected[i].y;
        z[i] = expected[i].z;
        radius[i] = random_between(&stream, 0, 0.1F);
        for (size_t j = 0; j < collider_count; j++) {
            assert_ok(hit_push_particle(&expected[i], radius[i], &colliders[j], 1));
        }
    }
    assert_ok(hit_push_particles(tuning, &(hit_particles){count, {x, y, z}, radius}, colliders,
                                 collider_count, (hit_vec3_out){x, y, z}));
    for (size_t i = 0; i < count; i++) {
        assert_memory_equal(&expected[i], (&(hit_vec3){x[i], y[i], z[i]}), sizeof(hit_vec3));
    }
    void *const arrays[] = {colliders, x, y, z, radius, expected};
    for (size_t i = 0; i < sizeof arrays / sizeof(void *); i++) {
        free(arrays[i]);
    }
}

static void a_batch_has_the_bits_of_one_push_at_a_time(void **state) {
    (void)state;
    for (size_t backend = 0; backend < hit_backend_count(); backend++) {
        hit_tuning tuning = hit_tuning_with(hit_backend_at(backend), 1);
        for (size_t count = 0; count <= 35; count++) {
            check_batch(&tuning, count, count % 19);
        }
        check_batch(&tuning, 1030, 67);
        tuning.threads = 3;
        tuning.threads_from[HIT_FAMILY_PARTICLES] = 1;
        check_batch(&tuning, 333, 5);
    }
}

static void about_one_standard_test_in_a_hundred_touches(void **state) {
    (void)state;
    for (hit_collider_kind kind = 0; kind < HIT_COLLIDER_KIND_COUNT; kind++) {
        particle_workload workload;
        particle_workload_create(&workload, kind, 4096, 1);
        assert_near(particle_workload_touching(&workload), 0.011, 0.003);
        particle_workload_destroy(&workload);
    }
}

static void bad_colliders_are_refused(void **state) {
    (void)state;
    hit_vec3 at = {0, 0, 0};
    const hit_collider unknown = {.kind = HIT_COLLIDER_KIND_COUNT};
    assert_int_equal(hit_push_particle(&at, 1, &unknown, 1), HIT_ERROR_SHAPE_KIND);
    assert_int_equal(hit_push_particle(&at, 1, NULL, 1), HIT_ERROR_NULL);
    assert_int_equal(hit_collider_check(&(hit_collider){.kind = HIT_COLLIDER_PLANE}),
                     HIT_ERROR_OUT_OF_RANGE);
    assert_int_equal(hit_collider_check(&(hit_collider){.kind = HIT_COLLIDER_OBB}),
                     HIT_ERROR_ROTATION);
    assert_int_equal(hit_collider_check(&(hit_collider){.radius = -1}), HIT_ERROR_NEGATIVE_SIZE);
    assert_int_equal(hit_collider_check(&(hit_collider){HIT_COLLIDER_CAPSULE, .end.y = NAN}),
                     HIT_ERROR_NOT_FINITE);
}

static void unused_fields_are_ignored(void **state) {
    (void)state;
    const hit_vec3 junk = {NAN, INFINITY, -1};
    const hit_collider ball = {HIT_COLLIDER_SPHERE, {0, 0, 0}, 1,   junk, NAN,
                               {NAN, 0, 0, 0},      junk,      junk};
    check_push(&ball, (hit_vec3){0.5F, 0, 0}, 0.1F);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(particles_take_the_shortest_way_out),
        cmocka_unit_test(centres_axes_and_zero_sizes_get_a_proper_direction),
        cmocka_unit_test(a_batch_has_the_bits_of_one_push_at_a_time),
        cmocka_unit_test(about_one_standard_test_in_a_hundred_touches),
        cmocka_unit_test(bad_colliders_are_refused),
        cmocka_unit_test(unused_fields_are_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
