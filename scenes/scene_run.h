// A scene in motion, with its state laid out in arrays for whoever traces or draws it.
#pragma once

#include "scenes/characters/troupe.h"
#include "scenes/scene.h"

typedef struct scene_run {
    const scene *scene; // must outlive the run
    body_run bodies;
    troupe *characters; // NULL if there are none
    size_t steps;       // taken so far

    // What scene_run_observe last saw, in the scene's order, copy after copy.
    hit_vec3 *positions, *velocities;
    hit_body_contact *contacts;
    hit_vec3 *objects, *particles;
    size_t contact_count, contact_capacity, object_count, particle_count;
} scene_run;

// Free the run even after a failure.
bool scene_run_start(const scene *played, scene_run *run, failure *why);
void scene_run_free(scene_run *run);

bool scene_run_step(scene_run *run, const hit_tuning *tuning, failure *why);
void scene_run_observe(scene_run *run);
