#include "tests/world/yard.h"

#include <math.h>
#include <stdlib.h>

#include "scenes/base/allocate.h"
#include "tests/oracle/oracle.h"

static int open_yard(void **state, hit_shape_kind kind) {
    yard *self = *state = allocate(1, sizeof *self);
    self->kind = kind;
    return (int)hit_world_create(NULL, &self->world);
}

int open_sphere_yard(void **state) { return open_yard(state, HIT_SPHERE); }
int open_capsule_yard(void **state) { return open_yard(state, HIT_CAPSULE); }
int open_box_yard(void **state) { return open_yard(state, HIT_OBB); }

int close_yard(void **state) {
    hit_world_destroy(((yard *)*state)->world);
    free(*state);
    return 0;
}

void clear_yard(yard *self) {
    hit_world_destroy(self->world);
    assert_ok(hit_world_create(NULL, &self->world));
}

float half_width(const yard *self) { return self->kind == HIT_CAPSULE ? 0.25F : 0.5F; }

hit_body_def mover(const yard *self, hit_vec3 position, hit_vec3 velocity, hit_vec3 gravity) {
    const hit_shape shapes[] = {hit_sphere(position, 0.5F), hit_capsule(position, 0.25F, 0.25F),
                                hit_obb(position, (hit_vec3){0.5F, 0.5F, 0.5F})};
    hit_body_def def = hit_body_defaults(shapes[self->kind]);
    def.velocity = velocity;
    def.gravity = gravity;
    return def;
}

hit_body_def fixed_box(hit_vec3 centre, hit_vec3 half_extents) {
    hit_body_def def = hit_body_defaults(hit_obb(centre, half_extents));
    def.fixed = true;
    return def;
}

hit_body_def wall_facing(hit_vec3 normal, hit_vec3 point, float thickness) {
    const float half = thickness / 2;
    hit_body_def def = fixed_box(
        (hit_vec3){point.x - normal.x * half, point.y - normal.y * half, point.z - normal.z * half},
        (hit_vec3){100, half, 100});
    // The shortest turn from up to the normal. A wall that faces down needs none.
    if (normal.y > -1) {
        def.shape.rotation = (hit_quat){normal.z, 0, -normal.x, 1 + normal.y};
    }
    return def;
}

hit_body put(yard *self, hit_body_def def) {
    hit_body body = {0};
    assert_ok(hit_world_add(self->world, &def, &body));
    return body;
}

hit_body add_floor(yard *self) {
    return put(self, wall_facing((hit_vec3){0, 1, 0}, (hit_vec3){0, 0, 0}, 1));
}

void advance(yard *self, int steps) {
    for (int i = 0; i < steps; i++) {
        assert_ok(hit_world_step(self->world, DT, NULL, NULL));
    }
}

static hit_body_def def_of(const yard *self, hit_body body) {
    hit_body_state state = {0};
    assert_ok(hit_body_get(self->world, body, &state));
    return state.now;
}

hit_vec3 centre_of(const yard *self, hit_body body) { return def_of(self, body).shape.position; }
hit_vec3 velocity_of(const yard *self, hit_body body) { return def_of(self, body).velocity; }

double speed_of(const yard *self, hit_body body) {
    const hit_vec3 v = velocity_of(self, body);
    return sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
}

double gap_between(const yard *self, hit_body a, hit_body b) {
    const hit_shape shape_a = def_of(self, a).shape, shape_b = def_of(self, b).shape;
    return oracle_separation(&shape_a, &shape_b, (hit_vec3){0, 0, 0}, 0);
}
