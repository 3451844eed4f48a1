// A plain description of a scene of bodies, and a run of one in a world.
#pragma once

#include <hitbench/world.h>

#include "scenes/base/failure.h"

#define DEFAULT_SCENE_DT (1.0F / 60.0F)
#define DEFAULT_SCENE_GRAVITY ((hit_vec3){0.0F, -9.8F, 0.0F})

typedef struct scene_body {
    char *name;       // from malloc, or NULL
    hit_body_def def; // def.gravity is the one that acts: the body's own, or else the scene's
    hit_vec3 force;   // acts at every step

    // A body with a walking speed turns to a new heading about once a second, and then jumps if
    // it stands on something.
    float walk_speed, jump_speed;
} scene_body;

typedef struct body_scene {
    float dt;
    hit_vec3 gravity;
    scene_body *bodies; // from malloc
    size_t count;
    size_t warm_steps;            // the steps that a benchmark takes before those that it times
    hit_vec3 room_low, room_high; // the space between a built-in scene's walls; else all zero
} body_scene;

// Frees the bodies and their names. Takes an all-zero scene too.
void body_scene_free(body_scene *scene);

enum { LARGEST_BUILTIN_SCENE = 10000000 };

// The built-in scenes: "gas", "pile" and "town". NULL past the last.
const char *body_scene_builtin_name(size_t index);
bool body_scene_is_builtin(const char *name);

// A built-in scene at its start, with no names. Gas and pile have `size` free bodies and then
// their fixed walls; town has `size` bodies in all.
bool body_scene_generate(const char *name, size_t size, uint64_t seed, body_scene *scene,
                         failure *why);

// Takes the scene's warm steps, and makes where they end its start. This settles a pile.
bool body_scene_warm(body_scene *scene, const hit_tuning *tuning, failure *why);

typedef struct body_run {
    const body_scene *scene; // must outlive the run
    hit_world *world;
    hit_body *bodies; // in the scene's order; bodies[i].slot and that body's `owner` are i
    size_t steps;     // taken so far

    uint32_t *pushed, *walkers; // the bodies that need attention between steps
    size_t pushed_count, walker_count;
} body_run;

bool body_run_start(const body_scene *scene, body_run *run, failure *why);
void body_run_free(body_run *run); // takes an all-zero run too

// Applies the scene's forces and steering, then steps once. `tuning` and `profile` may be NULL.
hit_status body_run_step(body_run *run, const hit_tuning *tuning, hit_profile *profile);

// Takes that many steps.
bool body_run_steps(body_run *run, size_t steps, const hit_tuning *tuning, failure *why);

// Writes each body's position and velocity into an array like the scene's.
void body_run_record(const body_run *run, scene_body *bodies);
