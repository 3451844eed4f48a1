// The standard workload of the particle kernels: particles against 24 colliders of one kind, with
// about 1% of the tests touching.
#pragma once

#include <hitbench/character_particles.h>

enum { WORKLOAD_COLLIDERS = 24, WORKLOAD_PARTICLES = 512 };

typedef struct particle_workload {
    hit_collider colliders[WORKLOAD_COLLIDERS];
    hit_particles particles;
    float *storage;
} particle_workload;

// False if there is no memory.
bool particle_workload_create(particle_workload *workload, hit_collider_kind kind, size_t count,
                              uint64_t seed);
void particle_workload_destroy(particle_workload *workload);

// The share of its pairs of a particle and a collider that touch.
double particle_workload_touching(const particle_workload *workload);
