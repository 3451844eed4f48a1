// Arithmetic on single vectors and rotations, for reading and drawing scenes.
#pragma once

#include <hitbench/character.h>

#include <math.h>

#define NO_ROTATION ((hit_quat){0, 0, 0, 1})

static inline hit_vec3 vec_add(hit_vec3 a, hit_vec3 b) {
    return (hit_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline hit_vec3 vec_sub(hit_vec3 a, hit_vec3 b) {
    return (hit_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline hit_vec3 vec_scale(hit_vec3 a, float factor) {
    return (hit_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline hit_vec3 vec_blend(hit_vec3 from, hit_vec3 to, float share) {
    return vec_add(from, vec_scale(vec_sub(to, from), share));
}

static inline float vec_dot(hit_vec3 a, hit_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline hit_vec3 vec_cross(hit_vec3 a, hit_vec3 b) {
    return (hit_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float vec_length(hit_vec3 a) { return sqrtf(vec_dot(a, a)); }

static inline hit_quat quat_unit(hit_quat q) {
    const float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (hit_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

static inline hit_vec3 vec_rotate(hit_vec3 a, hit_quat rotation) {
    const hit_quat q = quat_unit(rotation);
    const hit_vec3 axis = {q.x, q.y, q.z}, twice = vec_scale(vec_cross(axis, a), 2);
    return vec_add(vec_add(a, vec_scale(twice, q.w)), vec_cross(axis, twice));
}

// A direction along the matrix's axes, in the space that they are given in.
static inline hit_vec3 vec_along(const hit_matrix *axes, hit_vec3 a) {
    return vec_add(vec_add(vec_scale(axes->x, a.x), vec_scale(axes->y, a.y)),
                   vec_scale(axes->z, a.z));
}
