// The particle kernels: small spheres pushed out of colliders, or kept inside them.
#ifndef HITBENCH_CHARACTER_PARTICLES_H
#define HITBENCH_CHARACTER_PARTICLES_H

#include <hitbench/shapes.h>
#include <hitbench/tuning.h>

typedef enum hit_collider_kind {
    HIT_COLLIDER_SPHERE,
    HIT_COLLIDER_CAPSULE,
    HIT_COLLIDER_TAPERED_CAPSULE, // the hull of two spheres
    HIT_COLLIDER_OBB,
    HIT_COLLIDER_PLANE,         // solid behind its normal
    HIT_COLLIDER_INSIDE_SPHERE, // keeps particles in
    HIT_COLLIDER_INSIDE_CAPSULE,
    HIT_COLLIDER_KIND_COUNT
} hit_collider_kind;

// Fields that the kind does not use are ignored. Sizes may be zero.
typedef struct hit_collider {
    hit_collider_kind kind;
    hit_vec3 position;     // the centre, a capsule's first end, or a point of a plane
    float radius;          // spheres and capsules
    hit_vec3 end;          // capsules: the second end
    float end_radius;      // tapered capsule: the radius there
    hit_quat rotation;     // box
    hit_vec3 half_extents; // box
    hit_vec3 normal;       // plane: of any length from 1e-6 to 1e6
} hit_collider;

// "sphere", "capsule", "tapered_capsule", "obb", "plane", "inside_sphere" or "inside_capsule";
// NULL if there is no such kind.
HIT_API const char *hit_collider_kind_name(hit_collider_kind kind);

HIT_API hit_status hit_collider_check(const hit_collider *collider);

// The caller owns the arrays, and they need no alignment or padding.
typedef struct hit_particles {
    size_t count;
    hit_vec3_in position;
    const float *radius;
} hit_particles;

// Takes each particle through the colliders in order. One that overlaps a collider is moved the
// shortest way to touch it. `position` may be the very arrays that it replaces, and `tuning` may
// be NULL. The numbers are trusted, as in the pair queries.
HIT_API hit_status hit_push_particles(const hit_tuning *tuning, const hit_particles *particles,
                                      const hit_collider *colliders, size_t collider_count,
                                      hit_vec3_out position);

// The same for one particle, with the same bits.
HIT_API hit_status hit_push_particle(hit_vec3 *position, float radius,
                                     const hit_collider *colliders, size_t collider_count);

#endif
