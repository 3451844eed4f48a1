// Small worlds, for tests that run once for each shape.
#pragma once

#include <hitbench/world.h>

#include "tests/test.h"

#define DT (1.0F / 60.0F)
#define ORIGIN ((hit_vec3){0, 0, 0})
#define STILL ORIGIN
#define NO_GRAVITY ORIGIN
#define EARTH ((hit_vec3){0, -9.8F, 0})

typedef struct yard {
    hit_world *world;
    hit_shape_kind kind;
} yard;

int open_sphere_yard(void **state);
int open_capsule_yard(void **state);
int open_box_yard(void **state);
int close_yard(void **state);

#define IN_YARD(test, shape)                                                                       \
    { #test " (" #shape ")", test, open_##shape##_yard, close_yard, NULL }
#define FOR_ALL_SHAPES(test) IN_YARD(test, sphere), IN_YARD(test, capsule), IN_YARD(test, box)

// Starts again with an empty world.
void clear_yard(yard *self);

// A free body of the yard's shape, which reaches 0.5 m up and down and half_width sideways.
hit_body_def mover(const yard *self, hit_vec3 position, hit_vec3 velocity, hit_vec3 gravity);
float half_width(const yard *self);

hit_body_def fixed_box(hit_vec3 centre, hit_vec3 half_extents);

// A large fixed box, one of whose faces goes through a point.
hit_body_def wall_facing(hit_vec3 normal, hit_vec3 point, float thickness);

hit_body put(yard *self, hit_body_def def);
hit_body add_floor(yard *self); // with its top at y = 0
void advance(yard *self, int steps);

hit_vec3 centre_of(const yard *self, hit_body body);
hit_vec3 velocity_of(const yard *self, hit_body body);
double speed_of(const yard *self, hit_body body);
double gap_between(const yard *self, hit_body a, hit_body b); // by the oracle

#define assert_vec3_near(found, expected_x, expected_y, expected_z, within)                        \
    (assert_near((found).x, expected_x, within), assert_near((found).y, expected_y, within),       \
     assert_near((found).z, expected_z, within))
