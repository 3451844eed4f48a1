// One body among fixed ones.
#include <math.h>

#include "scenes/base/random.h"
#include "tests/world/yard.h"

#define DEGREE 0.01745329252F

static void light_and_heavy_bodies_fall_alike(void **state) {
    hit_body_def heavy = mover(*state, (hit_vec3){5, 0, 0}, STILL, EARTH);
    heavy.mass = 10;
    const hit_body a = put(*state, mover(*state, ORIGIN, STILL, EARTH)), b = put(*state, heavy);
    advance(*state, 60);
    assert_near(velocity_of(*state, a).y, -9.8, 1e-4);
    assert_near(centre_of(*state, a).y, -9.8 * 61 / 120, 1e-4);
    assert_near(centre_of(*state, b).y, centre_of(*state, a).y, 0);
}

static void a_force_acts_for_one_step(void **state) {
    yard *self = *state;
    hit_body_def def = mover(self, ORIGIN, STILL, NO_GRAVITY);
    def.mass = 2;
    const hit_body body = put(self, def), wall = put(self, fixed_box((hit_vec3){0, 9, 0}, STILL));
    assert_ok(hit_body_add_force(self->world, body, (hit_vec3){4, 0, 0}));
    assert_ok(hit_body_add_force(self->world, body, (hit_vec3){6, 0, 0}));
    assert_ok(hit_body_add_force(self->world, wall, (hit_vec3){10, 0, 0}));
    advance(self, 3);
    assert_vec3_near(velocity_of(self, body), 5 * DT, 0, 0, 1e-7);
    assert_vec3_near(centre_of(self, wall), 0, 9, 0, 0);
}

static void it_rests_on_a_floor_and_can_jump(void **state) {
    yard *self = *state;
    const hit_body floor = add_floor(self);
    hit_body_def def = mover(self, (hit_vec3){3, 2, -7}, STILL, EARTH);
    def.shape.rotation = (hit_quat){0.3F, -0.2F, 0.5F, 0.8F};
    const hit_body body = put(self, def);
    advance(self, 60);
    const hit_vec3 rest = centre_of(self, body);
    assert_near(gap_between(self, body, floor), 0, 1e-4);
    advance(self, 10000);
    assert_vec3_near(centre_of(self, body), rest.x, rest.y, rest.z, 0);
    assert_near(speed_of(self, body), 0, 0);

    assert_ok(hit_body_set_velocity(self->world, body, (hit_vec3){0, 4, 0}));
    advance(self, 1);
    assert_near(centre_of(self, body).y, rest.y + (4 - 9.8 * DT) * DT, 1e-6);
}

static void it_rests_at_any_time_step(void **state) {
    yard *self = *state;
    const float steps[] = {1e-3F, 1.0F / 240, 0.1F, 1};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        clear_yard(self);
        add_floor(self);
        const hit_body body = put(self, mover(self, (hit_vec3){0, 0.5005F, 0}, STILL, EARTH));
        for (int j = 0; j < 100; j++) {
            assert_ok(hit_world_step(self->world, steps[i], NULL, NULL));
        }
        assert_vec3_near(centre_of(self, body), 0, 0.5, 0, 2e-4);
        assert_near(speed_of(self, body), 0, 0);
    }
}

static void it_slides_from_exact_touch(void **state) {
    add_floor(*state);
    const hit_body body =
        put(*state, mover(*state, (hit_vec3){0, 0.5F, 0}, (hit_vec3){2, 0, -1}, EARTH));
    advance(*state, 60);
    assert_vec3_near(centre_of(*state, body), 2, 0.5, -1, 1e-5);
    assert_vec3_near(velocity_of(*state, body), 2, 0, -1, 0);
}

static void along_a_wall_it_keeps_its_projected_speed(void **state) {
    yard *self = *state;
    for (int turn = 0; turn < 360; turn += 37) {
        for (int attack = 1; attack <= 90; attack += attack < 5 ? 1 : 17) {
            clear_yard(self);
            const float x = cosf((float)turn * DEGREE), z = sinf((float)turn * DEGREE);
            const float in = 6 * sinf((float)attack * DEGREE),
                        on = 6 * cosf((float)attack * DEGREE);
            const hit_body wall = put(self, wall_facing((hit_vec3){x, 0, z}, ORIGIN, 1));
            const hit_vec3 velocity = {-in * x - on * z, 0, -in * z + on * x};
            const hit_body body =
                put(self, mover(self, (hit_vec3){0.75F * x, 0, 0.75F * z}, velocity, NO_GRAVITY));
            advance(self, 320);
            assert_vec3_near(velocity_of(self, body), -on * z, 0, on * x, 2e-5);
            assert_near(gap_between(self, body, wall), 0, 2e-4);
        }
    }
}

static void sliding_on_still_things_never_adds_speed(void **state) {
    yard *self = *state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        clear_yard(self);
        random_stream random = random_start(seed, 0, 0);
        hit_body obstacles[60];
        for (int i = 0; i < 60; i++) {
            hit_body_def def = hit_body_defaults(random_shape(&random, (hit_shape_kind)(i % 3)));
            def.shape.position = random_on_sphere(&random, 2.5F);
            def.fixed = true;
            obstacles[i] = put(self, def);
        }
        const hit_vec3 velocity = random_on_sphere(&random, seed % 2 ? 4 : 200);
        const hit_body body = put(self, mover(self, ORIGIN, velocity, NO_GRAVITY));
        for (int i = 0; i < 60; i++) {
            const double before = speed_of(self, body);
            advance(self, 1);
            assert_true(speed_of(self, body) <= before * (1 + 1e-6));
        }
        for (int i = 0; i < 60; i++) {
            assert_true(gap_between(self, body, obstacles[i]) > -3e-4);
        }
    }
}

// Two walls that meet along the z axis, each this far from upright.
static void add_groove(yard *self, float degrees, hit_body *walls) {
    const float x = cosf(degrees * DEGREE), y = sinf(degrees * DEGREE);
    walls[0] = put(self, wall_facing((hit_vec3){x, y, 0}, ORIGIN, 1));
    walls[1] = put(self, wall_facing((hit_vec3){-x, y, 0}, ORIGIN, 1));
}

static void it_runs_along_a_crease(void **state) {
    yard *self = *state;
    const float angles[] = {2, 10, 30, 45, 60, 75};
    for (size_t i = 0; i < sizeof angles / sizeof *angles; i++) {
        clear_yard(self);
        hit_body walls[2];
        add_groove(self, angles[i], walls);
        const hit_vec3 start = {0.1F, 1 + 0.7F / sinf(angles[i] * DEGREE), 0};
        const hit_body body = put(self, mover(self, start, (hit_vec3){0, 0, 3}, EARTH));
        advance(self, 600);
        assert_vec3_near(velocity_of(self, body), 0, 0, 3, 1e-4);
        assert_near(centre_of(self, body).z, 30, 1e-2);
        assert_near(gap_between(self, body, walls[0]), 0, 2e-4);
        assert_near(gap_between(self, body, walls[1]), 0, 2e-4);
    }
}

static void it_stops_in_a_corner_without_jitter(void **state) {
    yard *self = *state;
    for (int opening = 10; opening <= 170; opening += 20) {
        clear_yard(self);
        const float half = (float)opening / 2 * DEGREE, x = sinf(half), z = cosf(half);
        add_floor(self);
        put(self, wall_facing((hit_vec3){x, 0, z}, ORIGIN, 1));
        put(self, wall_facing((hit_vec3){x, 0, -z}, ORIGIN, 1));
        const hit_body body = put(self, mover(self, (hit_vec3){1 + 1 / x, 0.5F, 0.02F}, STILL,
                                              (hit_vec3){-20, -9.8F, 0}));
        advance(self, 900);
        const hit_vec3 rest = centre_of(self, body);
        assert_vec3_near(rest, rest.x, 0.5, 0, 1e-2);
        for (int i = 0; i < 100; i++) {
            // As a player would, who keeps walking into it.
            assert_ok(hit_body_set_velocity(self->world, body, (hit_vec3){i < 50 ? 0 : -5, 0, 0}));
            advance(self, 1);
            assert_vec3_near(centre_of(self, body), rest.x, rest.y, rest.z, 0);
        }
    }
}

static void a_wedge_does_not_squeeze_it_through_the_floor(void **state) {
    yard *self = *state;
    const float angles[] = {1, 5, 20, 45, 80}, speeds[] = {3, 40, 500};
    for (size_t i = 0; i < 15; i++) {
        clear_yard(self);
        const float x = sinf(angles[i / 3] * DEGREE), y = cosf(angles[i / 3] * DEGREE);
        const hit_body floor = put(self, wall_facing((hit_vec3){0, 1, 0}, ORIGIN, 0.01F));
        const hit_body roof = put(self, wall_facing((hit_vec3){x, -y, 0}, ORIGIN, 1));
        const hit_body body = put(self, mover(self, (hit_vec3){1.3F / x, 0.5F, 0}, STILL, EARTH));
        for (int j = 0; j < 900; j++) {
            assert_ok(hit_body_set_velocity(self->world, body, (hit_vec3){-speeds[i % 3], 0, 0}));
            advance(self, 1);
            assert_near(centre_of(self, body).y, 0.5, 2e-4);
        }
        assert_near(speed_of(self, body), 0, 0);
        assert_near(gap_between(self, body, floor), 0, 2e-4);
        assert_near(gap_between(self, body, roof), 0, 2e-4);
    }
}

static void add_tiles(yard *self, float size) {
    for (int x = -3; x < 3 + (int)(12 / size); x++) {
        for (int z = -3; z < 3 + (int)(6 / size); z++) {
            put(self, fixed_box((hit_vec3){(float)x * size, -0.1F, (float)z * size},
                                (hit_vec3){size / 2, 0.1F, size / 2}));
        }
    }
}

static void it_crosses_seams_with_no_snag_or_hop(void **state) {
    yard *self = *state;
    const float sizes[] = {0.3F, 1, 2, 200}, speeds[] = {0.02F, 0.37F, 1, 3, 6, 30, 120};
    for (size_t i = 0; i < 4 * 7 * 2; i++) {
        clear_yard(self);
        const float size = sizes[i % 4], speed = speeds[i / 4 % 7], across = i < 28 ? 0 : speed / 2;
        add_tiles(self, size);
        const float start = size / 2 - fminf(speed, 1);
        const hit_body body =
            put(self, mover(self, (hit_vec3){start, 0.5F, 0}, (hit_vec3){speed, 0, across}, EARTH));
        for (int j = 0; j < 200 && (float)j * speed * DT < 10; j++) {
            advance(self, 1);
            assert_vec3_near(velocity_of(self, body), speed, 0, across, 1e-3);
            assert_near(centre_of(self, body).y, 0.5, 1e-4);
        }
    }
}

static void it_crosses_seams_turned_or_sunk(void **state) {
    yard *self = *state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        clear_yard(self);
        add_tiles(self, 1);
        random_stream random = random_start(seed, 1, 0);
        const float speed = seed % 5 ? random_between(&random, 0.5F, 6) : 0.02F;
        hit_body_def def = mover(self, (hit_vec3){0, 1, 0}, STILL, EARTH);
        def.shape.rotation = seed % 8 ? random_rotation(&random) : def.shape.rotation;
        const hit_body body = put(self, def);
        advance(self, 30);
        hit_vec3 start = centre_of(self, body);
        start.y -= seed % 2 ? 0 : 0.002F;
        assert_ok(hit_body_set_position(self->world, body, start));
        assert_ok(hit_body_set_velocity(self->world, body, (hit_vec3){speed, 0, speed / 4}));
        for (int i = 0; i < 100; i++) {
            advance(self, 1);
            assert_vec3_near(velocity_of(self, body), speed, 0, speed / 4, 2e-3);
        }
    }
}

static void it_runs_down_a_tiled_corridor_of_its_own_width(void **state) {
    yard *self = *state;
    add_floor(self);
    for (int i = 0; i < 24; i++) {
        const int along = i / 2;
        const float side = (half_width(self) + 0.5F) * (i % 2 ? 1.0F : -1.0F);
        put(self, fixed_box((hit_vec3){(float)along, 1, side}, (hit_vec3){0.5F, 1, 0.5F}));
    }
    const hit_body body =
        put(self, mover(self, (hit_vec3){0, 0.5F, 0}, (hit_vec3){3, 0, 0}, EARTH));
    advance(self, 200);
    assert_vec3_near(velocity_of(self, body), 3, 0, 0, 1e-3);
}

static void it_starts_from_rest_at_a_seam(void **state) {
    yard *self = *state;
    const float starts[] = {0, 0.495F, 0.5F, 0.503F};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        clear_yard(self);
        add_tiles(self, 1);
        const hit_body body = put(self, mover(self, (hit_vec3){starts[i], 0.6F, 0}, STILL, EARTH));
        advance(self, 30);
        assert_ok(hit_body_set_gravity(self->world, body, (hit_vec3){0.05F, -9.8F, 0}));
        advance(self, 120);
        assert_vec3_near(velocity_of(self, body), 0.1, 0, 0, 1e-3);
    }
}

static void it_does_not_tunnel_through_a_thin_wall(void **state) {
    yard *self = *state;
    const float speeds[] = {20, 500, 30000}, scales[] = {1, 0.01F, 0};
    for (size_t i = 0; i < 9; i++) {
        clear_yard(self);
        put(self, wall_facing((hit_vec3){-1, 0, 0}, (hit_vec3){3, 0, 0}, 0.01F));
        hit_body_def def = mover(self, ORIGIN, (hit_vec3){speeds[i % 3], 0, 0}, NO_GRAVITY);
        def.scale = scales[i / 3];
        const hit_body body = put(self, def);
        for (int j = 0; j < 20; j++) {
            assert_ok(hit_body_set_velocity(self->world, body, def.velocity));
            advance(self, 1);
        }
        assert_vec3_near(centre_of(self, body), 3 - half_width(self) * def.scale, 0, 0, 2e-3);
    }
}

static void nor_through_a_second_wall_that_its_slide_leads_to(void **state) {
    yard *self = *state;
    const float slant = sqrtf(0.5F);
    put(self, wall_facing((hit_vec3){-slant, 0, slant}, (hit_vec3){2, 0, 0}, 0.01F));
    const hit_body second = put(self, fixed_box((hit_vec3){3, 0, 2}, (hit_vec3){2, 2, 0.005F}));
    const hit_body body = put(self, mover(self, ORIGIN, (hit_vec3){500, 0, 0}, NO_GRAVITY));
    advance(self, 1);
    assert_true(centre_of(self, body).z < 2);
    assert_near(gap_between(self, body, second), 0, 2e-4);
    assert_near(speed_of(self, body), 0, 0);
}

static void a_hit_leaves_the_rest_of_the_step_for_the_slide(void **state) {
    yard *self = *state;
    const hit_body floor = add_floor(self);
    const hit_body body =
        put(self, mover(self, (hit_vec3){0, 0.55F, 0}, (hit_vec3){6, -12, 0}, NO_GRAVITY));
    advance(self, 1);
    assert_vec3_near(centre_of(self, body), 0.1, 0.5, 0, 1e-6);

    hit_body_contact contact = {0};
    size_t count = 0;
    assert_ok(hit_body_contacts(self->world, body, &contact, 1, &count));
    assert_int_equal(count, 1);
    assert_memory_equal(&contact.b, &floor, sizeof floor);
    assert_near(contact.time, DT / 4, 1e-6);
    assert_vec3_near(contact.normal, 0, 1, 0, 1e-6);
}

static void a_near_miss_changes_nothing(void **state) {
    yard *self = *state;
    put(self, fixed_box((hit_vec3){2, -1.001F, 0}, (hit_vec3){0.5F, 0.5F, 0.5F}));
    const hit_body body = put(self, mover(self, ORIGIN, (hit_vec3){7, 0, 0}, NO_GRAVITY));
    advance(self, 60);
    assert_vec3_near(velocity_of(self, body), 7, 0, 0, 0);
}

static void it_rests_and_slides_far_from_the_origin(void **state) {
    yard *self = *state;
    put(self, wall_facing((hit_vec3){0, 1, 0}, (hit_vec3){9e5F, 0, -9e5F}, 1));
    const hit_body body =
        put(self, mover(self, (hit_vec3){9e5F, 1, -9e5F}, (hit_vec3){7.5F, 0, 0}, EARTH));
    advance(self, 120);
    assert_vec3_near(centre_of(self, body), 9e5 + 15, 0.5, -9e5, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_ALL_SHAPES(light_and_heavy_bodies_fall_alike),
        FOR_ALL_SHAPES(a_force_acts_for_one_step),
        FOR_ALL_SHAPES(it_rests_on_a_floor_and_can_jump),
        FOR_ALL_SHAPES(it_rests_at_any_time_step),
        FOR_ALL_SHAPES(it_slides_from_exact_touch),
        FOR_ALL_SHAPES(along_a_wall_it_keeps_its_projected_speed),
        FOR_ALL_SHAPES(sliding_on_still_things_never_adds_speed),
        FOR_ALL_SHAPES(it_runs_along_a_crease),
        FOR_ALL_SHAPES(it_stops_in_a_corner_without_jitter),
        FOR_ALL_SHAPES(a_wedge_does_not_squeeze_it_through_the_floor),
        FOR_ALL_SHAPES(it_crosses_seams_with_no_snag_or_hop),
        FOR_ALL_SHAPES(it_crosses_seams_turned_or_sunk),
        FOR_ALL_SHAPES(it_runs_down_a_tiled_corridor_of_its_own_width),
        FOR_ALL_SHAPES(it_starts_from_rest_at_a_seam),
        FOR_ALL_SHAPES(it_does_not_tunnel_through_a_thin_wall),
        FOR_ALL_SHAPES(nor_through_a_second_wall_that_its_slide_leads_to),
        FOR_ALL_SHAPES(a_hit_leaves_the_rest_of_the_step_for_the_slide),
        FOR_ALL_SHAPES(a_near_miss_changes_nothing),
        FOR_ALL_SHAPES(it_rests_and_slides_far_from_the_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
