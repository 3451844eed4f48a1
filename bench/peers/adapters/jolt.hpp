// What the files of the Jolt adapter share.
#pragma once

#include <Jolt/Jolt.h>

#include "bench/peers/adapter.h"

inline JPH::Vec3 to_jolt(hit_vec3 v) { return {v.x, v.y, v.z}; }
inline JPH::Quat to_jolt(hit_quat q) { return JPH::Quat(q.x, q.y, q.z, q.w).Normalized(); }
inline hit_vec3 from_jolt(JPH::Vec3 v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

extern const step_adapter jolt_step;
extern const particle_adapter jolt_particles;
