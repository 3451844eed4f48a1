// The calls between steps: handles, state, contacts and bad arguments.
#include <math.h>

#include "tests/world/yard.h"

static hit_body put_at(yard *self, float x, float y) {
    return put(self, mover(self, (hit_vec3){x, y, 0}, STILL, EARTH));
}

static void assert_stale(const yard *self, hit_body body) {
    hit_body_state found;
    size_t count = 0;
    hit_world *world = self->world;
    const hit_status answers[] = {hit_body_get(world, body, &found),
                                  hit_body_position(world, body, &found.force),
                                  hit_body_velocity(world, body, &found.force),
                                  hit_body_add_force(world, body, STILL),
                                  hit_body_set_velocity(world, body, STILL),
                                  hit_body_set_gravity(world, body, STILL),
                                  hit_body_set_position(world, body, STILL),
                                  hit_body_set_rotation(world, body, (hit_quat){0, 0, 0, 1}),
                                  hit_body_set_scale(world, body, 1),
                                  hit_body_contacts(world, body, NULL, 0, &count),
                                  hit_world_remove(world, body)};
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        assert_int_equal(answers[i], HIT_ERROR_STALE_HANDLE);
    }
}

static void handles_survive_removals_and_detect_stale_use(void **state) {
    yard *self = *state;
    enum { COUNT = 300 };
    assert_stale(self, (hit_body){0});
    add_floor(self);
    hit_body bodies[COUNT];
    for (int i = 0; i < COUNT; i++) {
        bodies[i] = put_at(self, (float)i * 2 - 90, 0.5F);
    }
    for (int round = 0; round < 20; round++) {
        advance(self, round % 3);
        for (int i = round % 7; i < 90; i += 7) {
            const hit_body old = bodies[i];
            assert_ok(hit_world_remove(self->world, old));
            assert_stale(self, old);
            bodies[i] = put_at(self, (float)i * 2 - 90, 0.5F);
            assert_stale(self, old);
        }
        for (int i = 0; i < COUNT; i++) {
            assert_near(centre_of(self, bodies[i]).x, i * 2 - 90, 0);
        }
    }
    assert_int_equal(hit_world_body_count(self->world), COUNT + 1);
    assert_stale(self, (hit_body){0});
    assert_stale(self, (hit_body){1000000, 1});
}

static void an_emptied_world_steps_and_fills_again(void **state) {
    yard *self = *state;
    hit_body bodies[500];
    for (int round = 0; round < 3; round++) {
        advance(self, 2);
        for (int i = 0; i < 500; i++) {
            bodies[i] = put_at(self, 0, (float)i);
        }
        advance(self, 2);
        assert_near(velocity_of(self, bodies[7]).y, -9.8 * 2 * DT, 1e-6);
        for (int i = 0; i < 500; i++) {
            assert_ok(hit_world_remove(self->world, bodies[i]));
        }
        assert_int_equal(hit_world_body_count(self->world), 0);
    }
}

static void a_body_remembers_where_the_step_found_it(void **state) {
    yard *self = *state;
    hit_body_def def = mover(self, (hit_vec3){1, 2, 3}, (hit_vec3){60, 0, 0}, NO_GRAVITY);
    def.owner = UINT64_MAX - 1;
    const hit_body body = put(self, def);
    advance(self, 1);
    assert_ok(hit_body_set_scale(self->world, body, 2));
    assert_ok(hit_body_set_rotation(self->world, body, (hit_quat){1, 0, 0, 0}));
    assert_ok(hit_body_add_force(self->world, body, (hit_vec3){0, 0, 7}));
    hit_body_state found;
    assert_ok(hit_body_get(self->world, body, &found));
    assert_vec3_near(found.previous_position, 1, 2, 3, 0);
    assert_vec3_near(found.now.shape.position, 2, 2, 3, 1e-6);
    assert_vec3_near(found.force, 0, 0, 7, 0);
    assert_true(found.previous_scale == 1 && found.previous_rotation.w == 1);
    assert_true(found.now.scale == 2 && found.now.shape.rotation.x == 1);
    assert_true(found.now.owner == def.owner && found.now.shape.radius == def.shape.radius);

    advance(self, 1);
    assert_ok(hit_body_get(self->world, body, &found));
    assert_true(found.previous_scale == 2 && found.previous_rotation.x == 1 && found.force.z == 0);
}

static void changes_to_fixed_bodies_take_effect(void **state) {
    yard *self = *state;
    const hit_body floor = put(self, fixed_box((hit_vec3){0, -1, 0}, (hit_vec3){3, 1, 2}));
    for (int i = 0; i < 100; i++) {
        put(self, fixed_box((hit_vec3){10 + (float)i, 0, 0}, (hit_vec3){1, 1, 1}));
    }
    const hit_body body = put_at(self, 0, 0.5F);
    advance(self, 5);
    assert_ok(hit_body_set_position(self->world, floor, (hit_vec3){0, -0.8F, 0}));
    advance(self, 1);
    assert_near(centre_of(self, body).y, 0.7, 1e-5);
    assert_ok(hit_body_set_scale(self->world, floor, 1.25F));
    advance(self, 1);
    assert_near(centre_of(self, body).y, 0.95, 1e-5);
    assert_ok(hit_body_set_rotation(self->world, floor, (hit_quat){1, 0, 0, 1}));
    advance(self, 1);
    assert_near(centre_of(self, body).y, 2.2, 1e-5);
    assert_ok(hit_world_remove(self->world, floor));
    advance(self, 60);
    assert_near(velocity_of(self, body).y, -9.8, 1e-3);
}

static void contacts_come_once_in_order_and_outlive_bodies(void **state) {
    yard *self = *state;
    const hit_body wall =
        put(self, wall_facing((hit_vec3){-1, 0, 0}, (hit_vec3){half_width(self) + 0.05F, 0, 0}, 1));
    const hit_body body =
        put(self, mover(self, (hit_vec3){0, 0.5F, 0}, (hit_vec3){6, 0, 0}, EARTH));
    const hit_body floor = add_floor(self);
    advance(self, 1);

    hit_body_contact found[3] = {0};
    size_t count = 0;
    assert_ok(hit_body_contacts(self->world, body, found, 1, &count));
    assert_int_equal(count, 2);
    assert_true(found[0].b.slot == floor.slot && found[1].a.generation == 0);
    assert_ok(hit_body_contacts(self->world, wall, found, 3, &count));
    assert_true(count == 1 && found[0].a.slot == wall.slot && found[0].b.slot == body.slot);
    assert_vec3_near(found[0].normal, 1, 0, 0, 1e-6);
    assert_near(found[0].time, DT / 2, 1e-6);

    assert_ok(hit_world_remove(self->world, floor));
    put_at(self, -50, 0);
    assert_ok(hit_world_contacts(self->world, found, 3, &count));
    assert_int_equal(count, 2);
    assert_memory_equal(&found[0].a, &wall, sizeof wall);
    assert_memory_equal(&found[1].b, &floor, sizeof floor);
    assert_vec3_near(found[1].normal, 0, 1, 0, 0);
}

static void bad_arguments_are_refused(void **state) {
    yard *self = *state;
    hit_world *world = self->world;
    const hit_body_def good = mover(self, ORIGIN, STILL, EARTH);
    hit_body_def defs[] = {good, good, good, good, good, good, good};
    defs[0].mass = 0;
    defs[1].mass = NAN;
    defs[2].scale = -1;
    defs[3].velocity.y = INFINITY;
    defs[4].shape.position.x = 2e6F;
    defs[5].shape.rotation = (hit_quat){0};
    defs[6].shape.kind = (hit_shape_kind)9;
    const hit_status expected[] = {
        HIT_ERROR_MASS,         HIT_ERROR_MASS,     HIT_ERROR_NEGATIVE_SIZE, HIT_ERROR_NOT_FINITE,
        HIT_ERROR_OUT_OF_RANGE, HIT_ERROR_ROTATION, HIT_ERROR_SHAPE_KIND};
    for (size_t i = 0; i < sizeof defs / sizeof *defs; i++) {
        assert_int_equal(hit_world_add(world, &defs[i], NULL), expected[i]);
    }
    assert_int_equal(hit_world_body_count(world), 0);

    const hit_body large = put(self, fixed_box(ORIGIN, (hit_vec3){1, 1e5F, 1}));
    assert_int_equal(hit_body_set_scale(world, large, 11), HIT_ERROR_OUT_OF_RANGE);
    assert_int_equal(hit_body_set_velocity(world, large, (hit_vec3){NAN, 0, 0}),
                     HIT_ERROR_NOT_FINITE);
    assert_int_equal(hit_world_step(world, 0, NULL, NULL), HIT_ERROR_TIME_STEP);
    assert_int_equal(hit_world_step(world, NAN, NULL, NULL), HIT_ERROR_TIME_STEP);
    assert_int_equal(hit_world_step(world, DT, &(hit_tuning){.threads = -1}, NULL),
                     HIT_ERROR_TUNING);
    assert_int_equal(hit_world_step(NULL, DT, NULL, NULL), HIT_ERROR_NULL);
    assert_int_equal(hit_world_add(world, NULL, NULL), HIT_ERROR_NULL);
    assert_int_equal(hit_world_contacts(world, NULL, 1, &(size_t){0}), HIT_ERROR_NULL);
    assert_int_equal(hit_world_copy(world, NULL), HIT_ERROR_NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_YARD(handles_survive_removals_and_detect_stale_use, sphere),
        IN_YARD(an_emptied_world_steps_and_fills_again, sphere),
        FOR_ALL_SHAPES(a_body_remembers_where_the_step_found_it),
        FOR_ALL_SHAPES(changes_to_fixed_bodies_take_effect),
        FOR_ALL_SHAPES(contacts_come_once_in_order_and_outlive_bodies),
        IN_YARD(bad_arguments_are_refused, sphere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
