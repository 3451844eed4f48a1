// A collider in the world, with all that does not depend on the particle worked out.
#pragma once

#include <hitbench/character_particles.h>

typedef struct ready_axis {
    hit_vec3 unit;
    float length;
} ready_axis;

typedef struct ready_taper {
    float radius; // at the origin
    float sine;   // the radius's growth along the axis: the sine of the side's angle
    float cosine, tangent;
} ready_taper;

typedef struct ready_collider {
    hit_vec3 origin;
    float radius;    // the largest
    ready_axis axis; // a capsule's segment, a plane's normal, or a box's X and half extent
    union {
        ready_taper taper;
        ready_axis box_y;
    };
    ready_axis box_z;
    hit_collider_kind kind;
} ready_collider;

// Calls action(kind, ...) with the kind as a constant, so that each kind gets code of its own.
#define WITH_KIND(kind, action, ...)                                                               \
    switch (kind) {                                                                                \
        KIND_CASE(HIT_COLLIDER_SPHERE, action, __VA_ARGS__)                                        \
        KIND_CASE(HIT_COLLIDER_CAPSULE, action, __VA_ARGS__)                                       \
        KIND_CASE(HIT_COLLIDER_TAPERED_CAPSULE, action, __VA_ARGS__)                               \
        KIND_CASE(HIT_COLLIDER_OBB, action, __VA_ARGS__)                                           \
        KIND_CASE(HIT_COLLIDER_PLANE, action, __VA_ARGS__)                                         \
        KIND_CASE(HIT_COLLIDER_INSIDE_SPHERE, action, __VA_ARGS__)                                 \
        KIND_CASE(HIT_COLLIDER_INSIDE_CAPSULE, action, __VA_ARGS__)                                \
    case HIT_COLLIDER_KIND_COUNT:                                                                  \
        break;                                                                                     \
    }

#define KIND_CASE(kind, action, ...)                                                               \
    case kind:                                                                                     \
        action(kind, __VA_ARGS__);                                                                 \
        break;
