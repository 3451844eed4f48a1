// Double-precision geometry that shares no code or method with the kernels. Two shapes' difference
// is a zonotope grown by a radius, and its distance from the origin is found by trying every
// corner, edge and face.
#pragma once

#include <hitbench/shapes.h>

// The signed separation of a, moved by time × motion, from b.
double oracle_separation(const hit_shape *a, const hit_shape *b, hit_vec3 motion, double time);

// The gap along a direction from b to a. It equals the separation just when that is a right normal.
double oracle_gap_along(const hit_shape *a, const hit_shape *b, hit_vec3 motion, double time,
                        hit_vec3 direction);

// The least separation at any time from 0 to `end`.
double oracle_deepest_before(const hit_shape *a, const hit_shape *b, hit_vec3 motion, double end);
