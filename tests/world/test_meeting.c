// Free bodies among each other, on platforms, and inside things.
#include <math.h>

#include "tests/world/yard.h"

static hit_body add_on_x(yard *self, float x, float speed) {
    return put(self, mover(self, (hit_vec3){x, 0, 0}, (hit_vec3){speed, 0, 0}, NO_GRAVITY));
}

static void head_on_both_stop(void **state) {
    yard *self = *state;
    const float speeds[] = {1, 20, 500, 5000};
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++) {
        clear_yard(self);
        const float half = half_width(self);
        const hit_body a = add_on_x(self, -3 - half, 3 * speeds[i]);
        const hit_body b = add_on_x(self, 1 + half, -speeds[i]);
        advance(self, 70);
        assert_vec3_near(centre_of(self, a), -half, 0, 0, 1e-3);
        assert_vec3_near(centre_of(self, b), half, 0, 0, 1e-3);
        assert_near(speed_of(self, a) + speed_of(self, b), 0, 0);
    }
}

static void a_chaser_slows_to_its_leader(void **state) {
    yard *self = *state;
    const hit_body chaser = add_on_x(self, 0, 9), leader = add_on_x(self, 2, 2);
    advance(self, 120);
    assert_vec3_near(velocity_of(self, chaser), 2, 0, 0, 1e-5);
    assert_vec3_near(velocity_of(self, leader), 2, 0, 0, 0);
    assert_vec3_near(centre_of(self, leader), 6, 0, 0, 1e-4);
    assert_near(gap_between(self, chaser, leader), 0, 1e-4);
}

static void no_momentum_passes(void **state) {
    yard *self = *state;
    hit_body_def heavy = mover(self, ORIGIN, (hit_vec3){500, 0, 0}, NO_GRAVITY);
    heavy.mass = 1000;
    const hit_body bullet = put(self, heavy), target = add_on_x(self, 5, 0);
    advance(self, 5);
    assert_vec3_near(centre_of(self, target), 5, 0, 0, 0);
    assert_near(gap_between(self, bullet, target), 0, 1e-4);
}

static void bodies_that_part_do_not_slide(void **state) {
    yard *self = *state;
    const hit_body behind = add_on_x(self, 0, 1), ahead = add_on_x(self, 2 * half_width(self), 2);
    advance(self, 10);
    assert_vec3_near(velocity_of(self, behind), 1, 0, 0, 0);
    assert_vec3_near(velocity_of(self, ahead), 2, 0, 0, 0);
}

static void a_fast_train_stops_at_a_wall_in_order(void **state) {
    yard *self = *state;
    put(self, wall_facing((hit_vec3){-1, 0, 0}, (hit_vec3){1, 0, 0}, 0.01F));
    hit_body train[20];
    for (int i = 0; i < 20; i++) {
        train[i] = add_on_x(self, -1.1F * (float)i, 900 + 5 * (float)i);
    }
    advance(self, 1);
    for (int i = 0; i < 20; i++) {
        assert_near(centre_of(self, train[i]).x, 1 - half_width(self) * (float)(2 * i + 1), 1e-3);
    }
}

static void nothing_is_hit_through_a_wall(void **state) {
    yard *self = *state;
    put(self, wall_facing((hit_vec3){-1, 0, 0}, (hit_vec3){1, 0, 0}, 0.01F));
    add_on_x(self, 0, 500);
    const hit_body sheltered = add_on_x(self, 4, -3);
    advance(self, 1);
    assert_vec3_near(velocity_of(self, sheltered), -3, 0, 0, 0);
}

static void a_stack_falls_as_one_and_then_stands(void **state) {
    yard *self = *state;
    enum { HEIGHT = 30 };
    add_floor(self);
    hit_body stack[HEIGHT];
    for (int i = 0; i < HEIGHT; i++) {
        stack[i] = put(self, mover(self, (hit_vec3){0, 2.5F + (float)i, 0}, STILL, EARTH));
    }
    advance(self, 30);
    for (int i = 0; i < HEIGHT; i++) {
        assert_near(velocity_of(self, stack[i]).y, -4.9, 1e-4);
    }
    advance(self, 300);
    for (int i = 0; i < HEIGHT; i++) {
        assert_vec3_near(centre_of(self, stack[i]), 0, 0.5 + i, 0, 5e-3);
        assert_near(speed_of(self, stack[i]), 0, 0);
    }
}

static void overlap_is_shared_by_inverse_mass(void **state) {
    yard *self = *state;
    hit_body_def heavy =
        mover(self, (hit_vec3){2 * half_width(self) - 0.2F, 0, 0}, STILL, NO_GRAVITY);
    heavy.mass = 3;
    const hit_body a = add_on_x(self, 0, 0), b = put(self, heavy);
    advance(self, 1);
    assert_vec3_near(centre_of(self, a), -0.15, 0, 0, 1e-6);
    assert_vec3_near(centre_of(self, b), heavy.shape.position.x + 0.05, 0, 0, 1e-6);
}

static void it_gets_out_by_the_shortest_way_with_no_speed(void **state) {
    yard *self = *state;
    put(self, fixed_box(ORIGIN, (hit_vec3){4, 5, 6}));
    const hit_body body = put(self, mover(self, (hit_vec3){1, 1, -4}, STILL, NO_GRAVITY));
    advance(self, 1);
    assert_vec3_near(centre_of(self, body), 1, 1, -6 - half_width(self), 1e-5);
    assert_near(speed_of(self, body), 0, 0);
}

static void concentric_bodies_part(void **state) {
    yard *self = *state;
    for (int i = 0; i < 6; i++) {
        clear_yard(self);
        const yard other = {.kind = (hit_shape_kind)(i % 3)};
        hit_body_def def = mover(&other, ORIGIN, STILL, NO_GRAVITY);
        def.fixed = i >= 3;
        const hit_body a = add_on_x(self, 0, 0), b = put(self, def);
        const double depth = -gap_between(self, a, b);
        advance(self, 1);
        const hit_vec3 p = centre_of(self, a), q = centre_of(self, b);
        assert_near(hypotf(hypotf(p.x - q.x, p.y - q.y), p.z - q.z), depth, 1e-5);
        assert_near(gap_between(self, a, b), 0, 1e-5);
        assert_near(speed_of(self, a) + speed_of(self, b), 0, 0);
    }
}

static void an_escape_does_not_go_through_a_wall(void **state) {
    yard *self = *state;
    put(self, wall_facing((hit_vec3){-1, 0, 0}, (hit_vec3){2, 0, 0}, 0.01F));
    hit_body_def boulder = hit_body_defaults(hit_sphere((hit_vec3){-1, 0, 0}, 5));
    boulder.mass = 1e6F;
    boulder.gravity = NO_GRAVITY;
    const hit_body body = add_on_x(self, 0, 0), pusher = put(self, boulder);
    advance(self, 1);
    assert_near(centre_of(self, body).x, 2 - half_width(self), 1e-4);
    assert_near(gap_between(self, body, pusher), 0, 1e-4);
}

static hit_body add_platform(yard *self, hit_vec3 centre, hit_vec3 half, hit_vec3 velocity) {
    hit_body_def def = fixed_box(centre, half);
    def.velocity = velocity;
    return put(self, def);
}

static void a_platform_lifts_along_its_normal(void **state) {
    yard *self = *state;
    const hit_body lift =
        add_platform(self, (hit_vec3){0, -1, 0}, (hit_vec3){9, 0.5F, 9}, (hit_vec3){1, 2, 0});
    hit_body_def heavy = mover(self, (hit_vec3){0, 0.5F, 0}, STILL, EARTH);
    heavy.mass = 1e6F;
    const hit_body body = put(self, heavy);
    advance(self, 120);
    assert_vec3_near(centre_of(self, lift), 2, 3, 0, 1e-4);
    assert_vec3_near(velocity_of(self, lift), 1, 2, 0, 0);
    assert_vec3_near(centre_of(self, body), 0, 4, 0, 2e-4);
    assert_vec3_near(velocity_of(self, body), 0, 2, 0, 1e-5);

    assert_ok(hit_body_set_velocity(self->world, lift, (hit_vec3){0, -1, 0}));
    advance(self, 120);
    assert_vec3_near(velocity_of(self, body), 0, -1, 0, 1e-5);
    assert_near(gap_between(self, body, lift), 0, 2e-4);
}

static void a_platform_pushes_at_any_speed(void **state) {
    yard *self = *state;
    const float speeds[] = {0.5F, 30, 500};
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++) {
        clear_yard(self);
        put(self, fixed_box((hit_vec3){0, -1, 0}, (hit_vec3){1000, 1, 10}));
        const hit_body ram = add_platform(self, (hit_vec3){-0.6F, 1, 0}, (hit_vec3){0.005F, 1, 1},
                                          (hit_vec3){speeds[i], 0, 0});
        const hit_body body = put(self, mover(self, (hit_vec3){0, 0.5F, 0}, STILL, EARTH));
        advance(self, 60);
        assert_vec3_near(velocity_of(self, body), speeds[i], 0, 0, 1e-3);
        assert_near(gap_between(self, body, ram), 0, 1e-3);
        assert_true(centre_of(self, body).x > centre_of(self, ram).x);
    }
}

static void a_platform_carries_a_stack(void **state) {
    yard *self = *state;
    add_platform(self, (hit_vec3){0, -0.5F, 0}, (hit_vec3){3, 0.5F, 3}, (hit_vec3){0, 1, 0});
    hit_body stack[3];
    for (int i = 0; i < 3; i++) {
        hit_body_def def = mover(self, (hit_vec3){0, 0.5F + (float)i, 0}, STILL, EARTH);
        def.mass = powf(10, (float)i);
        stack[i] = put(self, def);
    }
    advance(self, 120);
    for (int i = 0; i < 3; i++) {
        assert_vec3_near(centre_of(self, stack[i]), 0, 2.5 + i, 0, 1e-3);
        assert_vec3_near(velocity_of(self, stack[i]), 0, 1, 0, 1e-4);
    }
}

static void a_platform_pushes_a_row_in_order(void **state) {
    yard *self = *state;
    const float speeds[] = {2, 20, 500}, width = 2 * half_width(self);
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++) {
        clear_yard(self);
        const hit_body ram = add_platform(self, (hit_vec3){-1, 0, 0}, (hit_vec3){0.005F, 1, 1},
                                          (hit_vec3){speeds[i], 0, 0});
        hit_body row[12];
        for (int j = 0; j < 12; j++) {
            row[j] = add_on_x(self, (width + 0.1F) * (float)j, 0);
        }
        advance(self, 70);
        for (int j = 0; j < 12; j++) {
            assert_near(centre_of(self, row[j]).x - centre_of(self, ram).x,
                        0.005 + width * (j + 0.5), 5e-3);
        }
    }
}

static void no_momentum_passes_between_riders(void **state) {
    yard *self = *state;
    add_platform(self, (hit_vec3){0, -0.5F, 0}, (hit_vec3){9, 0.5F, 9}, (hit_vec3){0, 1, 0});
    const hit_body walker =
        put(self, mover(self, (hit_vec3){0, 0.5F, 0}, (hit_vec3){4, 0, 0}, EARTH));
    const hit_body crate = put(self, mover(self, (hit_vec3){2, 0.5F, 0}, STILL, EARTH));
    advance(self, 60);
    assert_vec3_near(centre_of(self, crate), 2, 1.5, 0, 1e-4);
    assert_vec3_near(velocity_of(self, walker), 0, 1, 0, 1e-4);
}

static void it_climbs_out_from_among_blocks(void **state) {
    yard *self = *state;
    for (int i = 0; i < 49; i++) {
        const int column = i % 7 - 3, row = i / 7 - 3;
        put(self, fixed_box((hit_vec3){(float)column, -1, (float)row}, (hit_vec3){0.5F, 1, 0.5F}));
    }
    const hit_body body = put(self, mover(self, (hit_vec3){0.3F, -0.3F, 0.2F}, STILL, EARTH));
    advance(self, 5);
    assert_vec3_near(centre_of(self, body), 0.3, 0.5, 0.2, 1e-4);
    assert_near(speed_of(self, body), 0, 0);
}

static void a_press_does_not_push_it_through_the_floor(void **state) {
    yard *self = *state;
    put(self, wall_facing((hit_vec3){0, 1, 0}, ORIGIN, 0.01F));
    add_platform(self, (hit_vec3){0, 3, 0}, (hit_vec3){5, 1, 5}, (hit_vec3){0, -1, 0});
    const hit_body body = put(self, mover(self, (hit_vec3){0, 0.5F, 0}, STILL, EARTH));
    for (int i = 0; i < 400; i++) {
        advance(self, 1);
        assert_true(centre_of(self, body).y > 0.4999F);
    }
}

static void a_body_with_no_shape_moves_through_everything(void **state) {
    yard *self = *state;
    add_floor(self);
    hit_body_def def = mover(self, (hit_vec3){0, 1, 0}, (hit_vec3){0, -600, 0}, NO_GRAVITY);
    def.shape.kind = HIT_NO_SHAPE;
    const hit_body ghost = put(self, def);
    advance(self, 1);
    assert_vec3_near(centre_of(self, ghost), 0, -9, 0, 1e-5);
}

// More than a body's lane keeps at hand.
static void a_slab_rests_on_hundreds_of_contacts(void **state) {
    yard *self = *state;
    add_floor(self);
    for (int i = 0; i < 400; i++) {
        const int column = i % 20, row = i / 20;
        put(self,
            mover(self, (hit_vec3){1.5F * (float)column, 0.5F, 1.5F * (float)row}, STILL, EARTH));
    }
    const hit_body slab =
        put(self, hit_body_defaults(hit_obb((hit_vec3){14, 2, 14}, (hit_vec3){16, 0.5F, 16})));
    advance(self, 60);
    size_t count = 0;
    assert_ok(hit_body_contacts(self->world, slab, NULL, 0, &count));
    assert_int_equal(count, 400);
    assert_vec3_near(centre_of(self, slab), 14, 1.5, 14, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOR_ALL_SHAPES(head_on_both_stop),
        FOR_ALL_SHAPES(a_chaser_slows_to_its_leader),
        FOR_ALL_SHAPES(no_momentum_passes),
        FOR_ALL_SHAPES(bodies_that_part_do_not_slide),
        FOR_ALL_SHAPES(a_fast_train_stops_at_a_wall_in_order),
        FOR_ALL_SHAPES(nothing_is_hit_through_a_wall),
        FOR_ALL_SHAPES(a_stack_falls_as_one_and_then_stands),
        FOR_ALL_SHAPES(overlap_is_shared_by_inverse_mass),
        FOR_ALL_SHAPES(it_gets_out_by_the_shortest_way_with_no_speed),
        FOR_ALL_SHAPES(concentric_bodies_part),
        FOR_ALL_SHAPES(an_escape_does_not_go_through_a_wall),
        FOR_ALL_SHAPES(a_platform_lifts_along_its_normal),
        FOR_ALL_SHAPES(a_platform_pushes_at_any_speed),
        FOR_ALL_SHAPES(a_platform_carries_a_stack),
        FOR_ALL_SHAPES(a_platform_pushes_a_row_in_order),
        FOR_ALL_SHAPES(no_momentum_passes_between_riders),
        FOR_ALL_SHAPES(it_climbs_out_from_among_blocks),
        FOR_ALL_SHAPES(a_press_does_not_push_it_through_the_floor),
        FOR_ALL_SHAPES(a_body_with_no_shape_moves_through_everything),
        FOR_ALL_SHAPES(a_slab_rests_on_hundreds_of_contacts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
