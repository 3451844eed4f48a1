// What the files of the Box3D adapter share.
#pragma once

#include <box3d/box3d.h>

#include "bench/peers/adapter.h"

inline b3Vec3 to_box3d(hit_vec3 v) { return {v.x, v.y, v.z}; }
inline b3Quat to_box3d(hit_quat q) { return b3NormalizeQuat({{q.x, q.y, q.z}, q.w}); }
inline hit_vec3 from_box3d(b3Vec3 v) { return {v.x, v.y, v.z}; }

inline b3Sphere sphere_of(const hit_shape &shape) { return {b3Vec3_zero, shape.radius}; }

inline b3Capsule capsule_of(const hit_shape &shape) {
    return {{0, -shape.half_length, 0}, {0, shape.half_length, 0}, shape.radius};
}

inline b3BoxHull hull_of(const hit_shape &shape) {
    return b3MakeBoxHull(shape.half_extents.x, shape.half_extents.y, shape.half_extents.z);
}

extern const step_adapter box3d_step;
