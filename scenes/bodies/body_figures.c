#include "scenes/bodies/body_figures.h"

#include <hitbench/queries.h>

#include <stdlib.h>

#include "scenes/base/allocate.h"

#define CONTACT_GAP 0.001F

static hit_shape scaled_shape(const hit_body_def *def, float margin) {
    hit_shape shape = def->shape;
    const hit_vec3 half = shape.half_extents;
    const float scale = def->scale;
    shape.radius = shape.radius * scale + margin;
    shape.half_length *= scale;
    shape.half_extents =
        (hit_vec3){half.x * scale + margin, half.y * scale + margin, half.z * scale + margin};
    return shape;
}

// The pairs that may be in contact: those that touch, in a world at a standstill, when every shape
// is a little larger. None if that world cannot be made.
static hit_body_contact *near_pairs(const body_scene *scene, size_t *count) {
    hit_world *world = NULL;
    hit_status status = hit_world_create(NULL, &world);
    for (size_t i = 0; i < scene->count && status == HIT_OK; i++) {
        hit_body_def def = hit_body_defaults(scaled_shape(&scene->bodies[i].def, CONTACT_GAP));
        def.gravity = (hit_vec3){0, 0, 0};
        def.fixed = scene->bodies[i].def.fixed;
        if (hit_body_check(&def) != HIT_OK) {
            def.shape = (hit_shape){.kind = HIT_NO_SHAPE, .rotation = {0, 0, 0, 1}};
        }
        status = hit_world_add(world, &def, NULL);
    }
    *count = 0;
    if (status == HIT_OK && hit_world_step(world, scene->dt, NULL, NULL) == HIT_OK) {
        hit_world_contacts(world, NULL, 0, count);
    }
    hit_body_contact *pairs = allocate(*count, sizeof *pairs);
    hit_world_contacts(world, pairs, *count, count);
    hit_world_destroy(world);
    return pairs;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static bool is_outside(const body_scene *scene, hit_vec3 at) {
    const hit_vec3 low = scene->room_low, high = scene->room_high;
    return low.x < high.x && !(at.x >= low.x && at.y >= low.y && at.z >= low.z && at.x <= high.x &&
                               at.y <= high.y && at.z <= high.z);
}

body_figures body_scene_figures(const body_scene *scene) {
    body_figures figures = {0};
    size_t pair_count = 0, contacts = 0, overlaps = 0, free_bodies = 0;
    hit_body_contact *pairs = near_pairs(scene, &pair_count);
    float *depths = allocate(pair_count, sizeof *depths);
    for (size_t i = 0; i < pair_count; i++) {
        const hit_shape a = scaled_shape(&scene->bodies[pairs[i].a.slot].def, 0);
        const hit_shape b = scaled_shape(&scene->bodies[pairs[i].b.slot].def, 0);
        hit_contact contact = {0};
        hit_contact_pair(&a, &b, &contact);
        contacts += contact.separation <= CONTACT_GAP;
        if (contact.separation < 0) {
            depths[overlaps++] = -contact.separation;
            figures.mean_overlap -= contact.separation;
        }
    }
    if (overlaps) {
        qsort(depths, overlaps, sizeof *depths, compare_floats);
        figures.mean_overlap /= (double)overlaps;
        figures.overlap_p99 = depths[(overlaps * 99 + 99) / 100 - 1];
        figures.deepest_overlap = depths[overlaps - 1];
    }
    for (size_t i = 0; i < scene->count; i++) {
        const hit_body_def *def = &scene->bodies[i].def;
        free_bodies += !def->fixed;
        figures.outside += !def->fixed && is_outside(scene, def->shape.position);
    }
    figures.contacts_per_body = free_bodies ? (double)contacts / (double)free_bodies : 0;
    free(depths);
    free(pairs);
    return figures;
}

body_figures body_run_figures(const body_run *run) {
    body_scene now = *run->scene;
    now.bodies = allocate(now.count, sizeof(scene_body));
    for (size_t i = 0; i < now.count; i++) {
        now.bodies[i] = run->scene->bodies[i];
    }
    body_run_record(run, now.bodies);
    const body_figures figures = body_scene_figures(&now);
    free(now.bodies);
    return figures;
}
