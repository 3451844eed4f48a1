// What an adapter gives the program. An adapter calls nothing of ours: it only reads these structs.
#pragma once

#include <hitbench/character_particles.h>
#include <hitbench/queries.h>

#include "scenes/bodies/body_scene.h"

// A peer's contact or sweep. Peers find a contact only for shapes that touch, so either may miss.
typedef struct peer_answer {
    float value;     // the separation or the time; HIT_MISS on a miss
    hit_vec3 normal; // from b to a
} peer_answer;

typedef struct pair_input {
    size_t count;
    const hit_shape *a, *b;
    const hit_vec3 *motion; // read only by sweeps
} pair_input;

typedef struct pair_adapter {
    const char *case_name;
    const char *extra_work; // or NULL

    void *(*create)(const pair_input *input); // builds the peer's shapes
    void (*destroy)(void *shapes);
    void (*run)(void *shapes, void *answers); // a bool a pair for overlap, else a peer_answer
} pair_adapter;

// Functions that take `threads` start that many less one, as the caller's thread works too.
typedef struct step_adapter {
    void *(*create)(const body_scene *scene, int threads);
    void (*destroy)(void *world);
    bool (*step)(void *world); // false if the peer dropped any contact

    // A snapshot holds the peer's contact caches too. There is one, taken before any restore.
    void (*save)(void *world);
    bool (*restore)(void *world, int threads);

    hit_vec3 (*position)(const void *world, size_t body);
} step_adapter;

typedef struct particle_adapter {
    void *(*create)(const hit_particles *particles, const hit_collider *capsules, size_t count);
    void (*destroy)(void *state);
    void (*run)(void *state);

    // How far the last run found the particle's centre inside any capsule; negative if outside.
    float (*depth)(const void *state, size_t particle);
} particle_adapter;

typedef struct peer_adapter {
    const char *build;
    const pair_adapter *pairs;
    size_t pair_count;
    const step_adapter *step;          // or NULL
    const particle_adapter *particles; // or NULL
} peer_adapter;

// The one symbol of a module. It starts the engine, and is called once.
HIT_API const peer_adapter *hitbench_peer(void);
