// Cloth falls, hangs, bends and collides as cloth should.
#include "tests/character/props.h"

enum { MOST_PARTICLES = 37 * 37 };

#define SPACING 0.05F

typedef struct swatch {
    hit_object joint;
    hit_sheet sheet;
    hit_cloth cloth;
    size_t columns, count;
    hit_vec3 rest[MOST_PARTICLES], now[MOST_PARTICLES];
} swatch;

// It starts level, with its first row along X, and meets what its joint wears under tag 0.
static void spread(swatch *made, hit_crowd *crowd, hit_sheet_def def, size_t columns, size_t rows) {
    made->joint = add_object(crowd, NO_OBJECT, (hit_vec3){0, 0, 0});
    made->columns = def.columns = columns;
    made->count = columns * (def.rows = rows);
    for (size_t i = 0; i < made->count; i++) {
        const size_t row = i / columns;
        made->rest[i] = (hit_vec3){SPACING * (float)(i % columns), 0, SPACING * (float)row};
    }
    def.positions = made->rest;
    const hit_group group = group_of(crowd, 0);
    assert_ok(hit_sheet_create(crowd, &def, &made->sheet));
    const hit_cloth_def cloth = {made->sheet, made->joint, {made->joint, &group, 1}};
    assert_ok(hit_cloth_create(crowd, &cloth, &made->cloth));
    assert_ok(hit_crowd_update(crowd, 0, NULL, NULL));
}

static void run(swatch *cloth, hit_crowd *crowd, int frames) {
    run_frames(crowd, frames);
    assert_ok(hit_cloth_positions(crowd, cloth->cloth, cloth->now));
}

static double worst_strain(const swatch *cloth, double spacing) {
    double worst = 0;
    for (size_t i = 0; i < cloth->count; i++) {
        if (i % cloth->columns) {
            worst = fmax(worst, fabs(gap(cloth->now[i], cloth->now[i - 1]) / spacing - 1));
        }
        if (i >= cloth->columns) {
            worst =
                fmax(worst, fabs(gap(cloth->now[i], cloth->now[i - cloth->columns]) / spacing - 1));
        }
    }
    return worst;
}

static void a_loose_cloth_falls_freely_at_any_frame_rate(void **state) {
    static const bool loose[MOST_PARTICLES] = {false};
    hit_sheet_def def = hit_sheet_defaults();
    def.pinned = loose;
    def.damping = 0;
    swatch cloth;
    spread(&cloth, *state, def, 5, 3);
    double speed = 0, height = 0;
    for (int i = 0; i < 60; i++) {
        const float dt = i % 3 ? FRAME : FRAME / 2;
        assert_ok(hit_crowd_update(*state, dt, NULL, NULL));
        speed -= 9.8 * dt;
        height += speed * dt;
    }
    run(&cloth, *state, 0);
    for (size_t i = 0; i < cloth.count; i++) {
        assert_near(gap(cloth.now[i], (hit_vec3){cloth.rest[i].x, (float)height, cloth.rest[i].z}),
                    0, 1e-3);
    }
}

static void damping_takes_its_share_of_the_speed_each_second(void **state) {
    hit_sheet_def def = hit_sheet_defaults();
    def.pinned = &(bool){false};
    def.damping = 0.75F;
    swatch cloth;
    spread(&cloth, *state, def, 1, 1);
    run(&cloth, *state, 599);
    const float before = cloth.now[0].y;
    run(&cloth, *state, 1);
    assert_near((before - cloth.now[0].y) / FRAME, 9.8 * FRAME / (1 - pow(0.25, FRAME)), 0.02);
}

static void sheets_of_any_size_hang_from_their_pins_without_stretching(void **state) {
    const size_t sizes[][2] = {{1, 9}, {2, 2}, {3, 7}, {5, 4}, {16, 16}, {37, 6}, {18, 21}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        swatch cloth;
        hit_sheet_def def = hit_sheet_defaults();
        def.damping = 0.99F;
        spread(&cloth, *state, def, sizes[i][0], sizes[i][1]);
        run(&cloth, *state, 300);
        for (size_t j = 0; j < cloth.count; j++) {
            const hit_vec3 hanging = {cloth.rest[j].x, -cloth.rest[j].z, 0};
            assert_near(gap(cloth.now[j], hanging), 0, j < cloth.columns ? 0 : 0.005);
        }
        assert_ok(hit_object_destroy(*state, cloth.joint));
    }
}

static void pins_follow_the_joint_and_the_cloth_its_scale(void **state) {
    swatch cloth;
    spread(&cloth, *state, hit_sheet_defaults(), 6, 6);
    const hit_transform local = {{1, 2, 3}, {0, 1, 0, 1}, {2, 2, 2}};
    assert_ok(hit_objects_set_local(*state, &cloth.joint, &local, 1));
    assert_ok(hit_character_rest(*state, cloth.joint));
    run(&cloth, *state, 200);
    assert_near(gap(cloth.now[5], (hit_vec3){1, 2, 3 - 10 * SPACING}), 0, 1e-6);
    assert_near(worst_strain(&cloth, 2 * SPACING), 0, 0.02);
}

// With two rows pinned, the sheet sticks out like a shelf.
static double droop(hit_crowd *crowd, float stretch, float bend) {
    const bool pinned[6] = {true, true};
    hit_sheet_def def = hit_sheet_defaults();
    def.pinned = pinned;
    def.stretch = stretch;
    def.bend = bend;
    swatch cloth;
    spread(&cloth, crowd, def, 1, 6);
    run(&cloth, crowd, 300);
    return -cloth.now[5].y;
}

static void stiffnesses_resist_bending_and_stretching(void **state) {
    assert_near(droop(*state, 1, 0), 4 * SPACING, 0.003);
    assert_true(droop(*state, 1, 1) < 3.9 * SPACING);
    assert_true(droop(*state, 0.1F, 0) > 5 * SPACING);
}

static void cloth_drapes_over_every_solid(void **state) {
    for (hit_collider_kind kind = 0; kind <= HIT_COLLIDER_PLANE; kind++) {
        swatch cloth;
        const size_t side = kind == HIT_COLLIDER_PLANE ? 37 : 13;
        spread(&cloth, *state, hit_sheet_defaults(), side, side);
        const hit_collider solid = {
            kind,         {0.3F, -0.25F, 0.25F}, 0.2F,     {0.1F, -0.25F, 0.25F}, 0.15F,
            {0, 0, 0, 1}, {0.4F, 0.2F, 0.2F},    {0, 1, 0}};
        wear(*state, cloth.joint, solid, 0, 0);
        double nearest = INFINITY;
        for (int frame = 0; frame < 8; frame++) {
            run(&cloth, *state, 15);
            for (size_t i = 0; i < cloth.count; i++) {
                nearest = fmin(nearest, oracle_clearance(&solid, widen(cloth.now[i]), 0.01));
            }
        }
        assert_near(nearest, 0, 1e-5);
        assert_near(worst_strain(&cloth, SPACING), 0, 0.2);
        assert_ok(hit_object_destroy(*state, cloth.joint));
    }
}

static void bad_sheets_are_refused(void **state) {
    swatch cloth;
    spread(&cloth, *state, hit_sheet_defaults(), 2, 2);
    assert_int_equal(hit_sheet_destroy(*state, cloth.sheet), HIT_ERROR_IN_USE);
    assert_ok(hit_cloth_destroy(*state, cloth.cloth));
    assert_int_equal(hit_cloth_positions(*state, cloth.cloth, cloth.now), HIT_ERROR_STALE_HANDLE);
    assert_ok(hit_sheet_destroy(*state, cloth.sheet));
    hit_sheet_def def = hit_sheet_defaults();
    assert_int_equal(hit_sheet_create(*state, &def, &cloth.sheet), HIT_ERROR_OUT_OF_RANGE);
    def.columns = def.rows = 1;
    def.positions = &(hit_vec3){NAN, 0, 0};
    assert_int_equal(hit_sheet_create(*state, &def, &cloth.sheet), HIT_ERROR_NOT_FINITE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        crowd_test(a_loose_cloth_falls_freely_at_any_frame_rate),
        crowd_test(damping_takes_its_share_of_the_speed_each_second),
        crowd_test(sheets_of_any_size_hang_from_their_pins_without_stretching),
        crowd_test(pins_follow_the_joint_and_the_cloth_its_scale),
        crowd_test(stiffnesses_resist_bending_and_stretching),
        crowd_test(cloth_drapes_over_every_solid),
        crowd_test(bad_sheets_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
