// The oracles' vectors.
#pragma once

#include <hitbench/base.h>

#include <math.h>

typedef struct point {
    double x, y, z;
} point;

static inline point widen(hit_vec3 v) { return (point){v.x, v.y, v.z}; }
static inline double dot(point a, point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double length(point a) { return sqrt(dot(a, a)); }

static inline point step(point from, point along, double by) {
    return (point){from.x + along.x * by, from.y + along.y * by, from.z + along.z * by};
}

static inline point cross(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline point rotate(hit_quat q, point v) {
    const point axis = {q.x, q.y, q.z}, swing = cross(axis, v);
    const double w = q.w, scale = 2 / (dot(axis, axis) + w * w);
    return step(step(v, swing, scale * w), cross(axis, swing), scale);
}
