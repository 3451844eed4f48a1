// The little geometry that edits need, one item at a time.
#pragma once

#include <math.h>

#include "kernels/character/rig.h"

// For vectors whose components lie `stride` floats apart.
static inline void put_vec3(float *x, size_t stride, hit_vec3 value) {
    x[0] = value.x;
    x[stride] = value.y;
    x[2 * stride] = value.z;
}

static inline hit_vec3 take_vec3(const float *x, size_t stride) {
    return (hit_vec3){x[0], x[stride], x[2 * stride]};
}

static inline hit_vec3 point_along(hit_vec3 from, hit_vec3 along, float by) {
    return (hit_vec3){from.x + along.x * by, from.y + along.y * by, from.z + along.z * by};
}

static inline float distance_between(hit_vec3 a, hit_vec3 b) {
    const hit_vec3 span = point_along(a, b, -1);
    return sqrtf(span.x * span.x + span.y * span.y + span.z * span.z);
}

static inline hit_vec3 point_in(const hit_matrix *space, hit_vec3 origin, hit_vec3 local) {
    const hit_vec3 in_plane =
        point_along(point_along(origin, space->x, local.x), space->y, local.y);
    return point_along(in_plane, space->z, local.z);
}

static inline hit_matrix matrix_product(const hit_matrix *outer, const hit_matrix *inner) {
    const hit_vec3 none = {0, 0, 0};
    return (hit_matrix){point_in(outer, none, inner->x), point_in(outer, none, inner->y),
                        point_in(outer, none, inner->z),
                        point_in(outer, outer->position, inner->position)};
}

static inline hit_quat quat_product(hit_quat a, hit_quat b) {
    return (hit_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                      a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                      a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
                      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline hit_quat unit_quat(hit_quat q) {
    const float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (hit_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

static inline hit_vec3 rotated(hit_quat unit, hit_vec3 v) {
    const hit_quat back = {-unit.x, -unit.y, -unit.z, unit.w};
    const hit_quat result = quat_product(quat_product(unit, (hit_quat){v.x, v.y, v.z, 0}), back);
    return (hit_vec3){result.x, result.y, result.z};
}

static inline hit_matrix matrix_of(const hit_transform *local) {
    const hit_quat unit = unit_quat(local->rotation);
    return (hit_matrix){rotated(unit, (hit_vec3){local->scale.x, 0, 0}),
                        rotated(unit, (hit_vec3){0, local->scale.y, 0}),
                        rotated(unit, (hit_vec3){0, 0, local->scale.z}), local->position};
}

// Each candidate is the rotation times one of its own components. The largest is the best known.
static inline hit_quat rotation_to(hit_vec3 x, hit_vec3 y, hit_vec3 z) {
    const hit_quat by_x = {1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y};
    const hit_quat by_y = {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z};
    const hit_quat by_z = {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x};
    const hit_quat by_w = {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    return unit_quat(by_w.w >= 1 ? by_w : by_x.x >= 1 ? by_x : by_y.y >= 1 ? by_y : by_z);
}

static const placement unmoved = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}, {0, 0, 0, 1}};
