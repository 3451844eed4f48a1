// The kernel sets of characters.
#pragma once

#include "kernels/character/lookahead.h"
#include "kernels/character/rig.h"
#include "kernels/kernel_set.h"

typedef struct gather_job {
    hit_wardrobes in;
    hit_winnings out;
} gather_job;

typedef struct gather_kernels {
    void (*gather)(const void *job, size_t begin, size_t end); // characters of a gather_job
} gather_kernels;

typedef struct particle_job {
    hit_particles in;
    const hit_collider *colliders;
    size_t collider_count;
    hit_vec3_out position;
} particle_job;

// Particles that are moved in place. The arrays are padded to whole vectors.
typedef struct particle_block {
    float *position; // three arrays, `stride` apart
    const float *radius;
    size_t count, stride;
    size_t row_step; // from one ROW of particles to the next
} particle_block;

enum { MAX_PARTICLE_BLOCK = 1024 };

typedef struct particle_kernels {
    void (*push)(const void *job, size_t begin, size_t end); // particles of a particle_job
    bool (*push_block)(const ready_collider *collider, const particle_block *block); // any moved
} particle_kernels;

typedef struct collider_kernels {
    void (*prepare)(const hit_collider *in_world, size_t count, ready_collider *ready);
    void (*place)(const worn_colliders *colliders, const placement *placements);
} collider_kernels;

typedef struct pose_kernels {
    void (*pose)(const rig *character, poses all, lookahead *ahead); // all that no chain moves
    void (*pose_rows)(const pose_row *rows, size_t count, poses all, lookahead *ahead);
} pose_kernels;

typedef struct chain_kernels {
    void (*swing)(rig *character, poses all, float dt, lookahead *ahead);
} chain_kernels;

typedef struct cloth_kernels {
    void (*drape)(const rig *character, poses all, float dt, lookahead *ahead);
} cloth_kernels;

DECLARE_KERNEL_SET(gather_kernels)
DECLARE_KERNEL_SET(particle_kernels)
DECLARE_KERNEL_SET(collider_kernels)
DECLARE_KERNEL_SET(pose_kernels)
DECLARE_KERNEL_SET(chain_kernels)
DECLARE_KERNEL_SET(cloth_kernels)
