// Objects' transforms, one a lane. Here a frame's axes carry scale, so they may have any length.
#pragma once

#include <hitbench/character.h>

#include "kernels/rotation.h"

#define FLOATS_IN(thing) (sizeof(thing) / sizeof(float))

typedef struct affine {
    frame axes;
    vec3 origin;
} affine;

typedef struct transform {
    vec3 position;
    quat rotation;
    vec3 scale;
} transform;

INLINE vec3 vec3_of(hit_vec3 v) { return vec3_splat(v.x, v.y, v.z); }
INLINE vec3 leading_vec3(lane_record r) { return (vec3){r.field[0], r.field[1], r.field[2]}; }
INLINE vec3 trailing_vec3(lane_record r) { return (vec3){r.field[1], r.field[2], r.field[3]}; }
INLINE quat quat_in(lane_record r) {
    return (quat){r.field[0], r.field[1], r.field[2], r.field[3]};
}
INLINE lane_record record_of(vec3 v, lane last) { return (lane_record){{v.x, v.y, v.z, last}}; }

// Vectors whose components lie `stride` floats apart.
INLINE vec3 load_vec3(const float *x, size_t stride) {
    return (vec3){load(x), load(x + stride), load(x + 2 * stride)};
}

INLINE void store_vec3(float *x, size_t stride, vec3 value) {
    store(x, value.x);
    store(x + stride, value.y);
    store(x + 2 * stride, value.z);
}

INLINE transform load_transforms(const hit_transform *all, const int32_t *index) {
    const size_t stride = FLOATS_IN(hit_transform);
    return (transform){leading_vec3(load_records(&all->position.x, stride, index)),
                       quat_in(load_records(&all->rotation.x, stride, index)),
                       trailing_vec3(load_records(&all->rotation.w, stride, index))};
}

// The matrices lie `stride` floats apart.
INLINE affine load_affines(const hit_matrix *first, size_t stride, const int32_t *index) {
    const lane_record a = load_records(&first->x.x, stride, index);
    const lane_record b = load_records(&first->y.y, stride, index);
    const lane_record c = load_records(&first->z.z, stride, index);
    return (affine){{leading_vec3(a),
                     {a.field[3], b.field[0], b.field[1]},
                     {b.field[2], b.field[3], c.field[0]}},
                    trailing_vec3(c)};
}

INLINE void store_affines(hit_matrix *first, size_t stride, const int32_t *index, affine value) {
    const frame axes = value.axes;
    const vec3 origin = value.origin;
    store_records(&first->x.x, stride, index, record_of(axes.x, axes.y.x));
    store_records(&first->y.y, stride, index,
                  (lane_record){{axes.y.y, axes.y.z, axes.z.x, axes.z.y}});
    store_records(&first->z.z, stride, index,
                  (lane_record){{axes.z.z, origin.x, origin.y, origin.z}});
}

INLINE vec3 placed_point(affine space, vec3 local) {
    return plus(out_of_frame(space.axes, local), space.origin);
}

INLINE frame placed_frame(frame outer, frame inner) {
    return (frame){out_of_frame(outer, inner.x), out_of_frame(outer, inner.y),
                   out_of_frame(outer, inner.z)};
}

INLINE frame stretched(frame axes, vec3 scale) {
    return (frame){scaled(axes.x, scale.x), scaled(axes.y, scale.y), scaled(axes.z, scale.z)};
}

INLINE lane largest_scale(frame axes) {
    return root(max(max(length_squared(axes.x), length_squared(axes.y)), length_squared(axes.z)));
}

// The inverse of a frame is into_frame(rows, v) / volume.
typedef struct cofactors {
    frame rows;
    lane volume;
} cofactors;

INLINE cofactors cofactors_of(frame axes) {
    const frame rows = {cross(axes.y, axes.z), cross(axes.z, axes.x), cross(axes.x, axes.y)};
    return (cofactors){rows, dot(axes.x, rows.x)};
}

// At right angles to v, and at least 0.7 times as long.
INLINE vec3 across(vec3 v) {
    return vec3_pick(greater(absolute(v.x), absolute(v.z)), (vec3){negate(v.y), v.x, zero()},
                     (vec3){zero(), negate(v.z), v.y});
}

INLINE vec3 unit_across(vec3 unit) { return direction_of(across(unit), unit).unit; }
