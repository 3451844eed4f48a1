#include "scenes/bodies/body_scene.h"

#include <stdlib.h>

#include "scenes/base/allocate.h"
#include "scenes/base/random.h"

enum { STEPS_BETWEEN_TURNS = 60, STEERING = 0x57EE2, CONTACTS_LOOKED_AT = 8 };

// A body stands on a contact whose normal is within 0.1 rad of up.
#define COSINE_OF_LEVEL 0.995F

void body_scene_free(body_scene *scene) {
    for (size_t i = 0; i < scene->count; i++) {
        free(scene->bodies[i].name);
    }
    free(scene->bodies);
    *scene = (body_scene){0};
}

bool body_run_start(const body_scene *scene, body_run *run, failure *why) {
    *run = (body_run){.scene = scene,
                      .bodies = allocate(scene->count, sizeof(hit_body)),
                      .pushed = allocate(scene->count, sizeof(uint32_t)),
                      .walkers = allocate(scene->count, sizeof(uint32_t))};
    hit_status status = hit_world_create(NULL, &run->world);
    uint32_t i = 0;
    for (; i < scene->count && status == HIT_OK; i++) {
        const scene_body *body = &scene->bodies[i];
        hit_body_def def = body->def;
        def.owner = i;
        status = hit_world_add(run->world, &def, &run->bodies[i]);
        if (body->force.x != 0 || body->force.y != 0 || body->force.z != 0) {
            run->pushed[run->pushed_count++] = i;
        }
        if (body->walk_speed > 0) {
            run->walkers[run->walker_count++] = i;
        }
    }
    if (status == HIT_OK) {
        return true;
    }
    body_run_free(run);
    fail(why, "%s", hit_status_message(status));
    return i == 0 ? false : fail_at(why, "bodies[%u]", i - 1);
}

void body_run_free(body_run *run) {
    hit_world_destroy(run->world);
    free(run->bodies);
    free(run->pushed);
    free(run->walkers);
    *run = (body_run){0};
}

static bool is_standing(const body_run *run, hit_body body) {
    hit_body_contact contacts[CONTACTS_LOOKED_AT];
    size_t count = 0;
    hit_body_contacts(run->world, body, contacts, CONTACTS_LOOKED_AT, &count);
    for (size_t i = 0; i < count && i < CONTACTS_LOOKED_AT; i++) {
        if (contacts[i].normal.y >= COSINE_OF_LEVEL) {
            return true;
        }
    }
    return false;
}

static hit_status steer(body_run *run, uint32_t index) {
    const scene_body *walker = &run->scene->bodies[index];
    const hit_body body = run->bodies[index];
    random_stream random = random_start(run->steps, STEERING, index);
    hit_vec3 velocity = {0};
    hit_body_velocity(run->world, body, &velocity);
    const hit_vec3 heading = random_heading(&random, walker->walk_speed);
    const bool jumps = walker->jump_speed > 0 && is_standing(run, body);
    return hit_body_set_velocity(
        run->world, body,
        (hit_vec3){heading.x, jumps ? walker->jump_speed : velocity.y, heading.z});
}

hit_status body_run_step(body_run *run, const hit_tuning *tuning, hit_profile *profile) {
    hit_status status = HIT_OK;
    for (size_t i = 0; i < run->pushed_count && status == HIT_OK; i++) {
        const uint32_t index = run->pushed[i];
        status =
            hit_body_add_force(run->world, run->bodies[index], run->scene->bodies[index].force);
    }
    // The walkers take turns, a sixtieth of them a step.
    const size_t turn = run->steps % STEPS_BETWEEN_TURNS;
    for (size_t i = run->walker_count * turn / STEPS_BETWEEN_TURNS;
         i < run->walker_count * (turn + 1) / STEPS_BETWEEN_TURNS && status == HIT_OK; i++) {
        status = steer(run, run->walkers[i]);
    }
    if (status == HIT_OK) {
        status = hit_world_step(run->world, run->scene->dt, tuning, profile);
    }
    run->steps += status == HIT_OK;
    return status;
}

bool body_run_steps(body_run *run, size_t steps, const hit_tuning *tuning, failure *why) {
    for (size_t i = 0; i < steps; i++) {
        const hit_status status = body_run_step(run, tuning, NULL);
        if (status != HIT_OK) {
            return fail(why, "step %zu: %s", run->steps + 1, hit_status_message(status));
        }
    }
    return true;
}

void body_run_record(const body_run *run, scene_body *bodies) {
    for (size_t i = 0; i < run->scene->count; i++) {
        hit_body_position(run->world, run->bodies[i], &bodies[i].def.shape.position);
        hit_body_velocity(run->world, run->bodies[i], &bodies[i].def.velocity);
    }
}

bool body_scene_warm(body_scene *scene, const hit_tuning *tuning, failure *why) {
    body_run run;
    const bool warmed =
        body_run_start(scene, &run, why) && body_run_steps(&run, scene->warm_steps, tuning, why);
    if (warmed) {
        body_run_record(&run, scene->bodies);
        scene->warm_steps = 0;
    }
    body_run_free(&run);
    return warmed;
}
