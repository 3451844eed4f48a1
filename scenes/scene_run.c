#include "scenes/scene_run.h"

#include <stdlib.h>

#include "scenes/base/allocate.h"

bool scene_run_start(const scene *played, scene_run *run, failure *why) {
    const cast *characters = &played->characters;
    *run = (scene_run){.scene = played};
    if (!body_run_start(&played->bodies, &run->bodies, why)) {
        return false;
    }
    if (played->copies > 0) {
        run->characters = troupe_create(characters, played->copies, why);
        if (!run->characters) {
            return false;
        }
    }
    run->object_count = played->copies * characters->object_count;
    for (size_t i = 0; i < characters->cloth_count; i++) {
        run->particle_count += played->copies * cloth_particles(&characters->cloths[i]);
    }
    run->positions = allocate(played->bodies.count, sizeof *run->positions);
    run->velocities = allocate(played->bodies.count, sizeof *run->velocities);
    run->objects = allocate(run->object_count, sizeof *run->objects);
    run->particles = allocate(run->particle_count, sizeof *run->particles);
    return true;
}

void scene_run_free(scene_run *run) {
    body_run_free(&run->bodies);
    troupe_destroy(run->characters);
    free(run->positions);
    free(run->velocities);
    free(run->contacts);
    free(run->objects);
    free(run->particles);
    *run = (scene_run){0};
}

bool scene_run_step(scene_run *run, const hit_tuning *tuning, failure *why) {
    run->steps++;
    hit_status status = body_run_step(&run->bodies, tuning, NULL);
    if (status == HIT_OK && run->characters) {
        status = troupe_advance(run->characters, tuning, NULL);
    }
    return status == HIT_OK || fail(why, "step %zu: %s", run->steps, hit_status_message(status));
}

// No getter below can fail, as a run's handles last as long as it does.
static void observe_bodies(scene_run *run) {
    const hit_world *world = run->bodies.world;
    for (size_t i = 0; i < run->scene->bodies.count; i++) {
        hit_body_position(world, run->bodies.bodies[i], &run->positions[i]);
        hit_body_velocity(world, run->bodies.bodies[i], &run->velocities[i]);
    }
    const size_t room = run->contact_capacity;
    hit_world_contacts(world, run->contacts, room, &run->contact_count);
    if (run->contact_count > room) {
        run->contacts = reserve(run->contacts, &run->contact_capacity, run->contact_count,
                                sizeof *run->contacts);
        hit_world_contacts(world, run->contacts, run->contact_capacity, &run->contact_count);
    }
}

static void observe_characters(scene_run *run) {
    const cast *characters = &run->scene->characters;
    const hit_crowd *crowd = troupe_crowd(run->characters);
    hit_matrix *worlds = allocate(characters->object_count, sizeof *worlds);
    hit_vec3 *object = run->objects, *particles = run->particles;
    for (size_t copy = 0; copy < run->scene->copies; copy++) {
        hit_objects_world(crowd, troupe_objects(run->characters, copy), worlds,
                          characters->object_count);
        for (size_t i = 0; i < characters->object_count; i++) {
            *object++ = worlds[i].position;
        }
        for (size_t i = 0; i < characters->cloth_count; i++) {
            hit_cloth_positions(crowd, troupe_cloths(run->characters, copy)[i], particles);
            particles += cloth_particles(&characters->cloths[i]);
        }
    }
    free(worlds);
}

void scene_run_observe(scene_run *run) {
    observe_bodies(run);
    if (run->characters) {
        observe_characters(run);
    }
}
