// Prints a hash of the library's answers. It is also C++, and does no inexact arithmetic of its
// own, so however it is compiled, a different hash means that the library's bits have changed.
#include <hitbench/response.h>
#include <hitbench/world.h>

#include <stdio.h>
#include <stdlib.h>

enum { PAIRS = 2000, BODIES = 60, STEPS = 20 };

static uint32_t state = 1, hash;

static void must(hit_status status) {
    if (status != HIT_OK) {
        fprintf(stderr, "game: %s\n", hit_status_message(status));
        exit(1);
    }
}

static void absorb(const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)data)[i]) * 16777619U;
    }
}

// From 0 to 1.
static float draw(void) {
    state = state * 1664525U + 1013904223U;
    return (float)(state >> 8) / 16777216.0F;
}

static hit_vec3 draw_vector(void) {
    hit_vec3 vector;
    vector.x = draw();
    vector.y = draw();
    vector.z = draw();
    return vector;
}

static hit_shape draw_shape(int kind) {
    hit_shape shape;
    shape.kind = (hit_shape_kind)kind;
    shape.position = draw_vector();
    shape.position.x *= 4;
    const hit_vec3 axis = draw_vector();
    const hit_quat rotation = {axis.x, axis.y, axis.z, 0.5F};
    shape.rotation = rotation;
    shape.radius = draw();
    shape.half_length = draw();
    shape.half_extents = draw_vector();
    return shape;
}

static void query_pairs(void) {
    for (int i = 0; i < PAIRS; i++) {
        const hit_shape a = draw_shape(i % 3);
        const hit_shape b = draw_shape(i / 3 % 3);
        hit_vec3 motion = draw_vector();
        hit_contact contact;
        hit_impact impact;
        must(hit_contact_pair(&a, &b, &contact));
        must(hit_sweep_pair(&a, &b, motion, &impact));
        must(hit_slide(&motion, contact.normal));
        absorb(&contact, sizeof contact);
        absorb(&impact, sizeof impact);
        absorb(&motion, sizeof motion);
    }
}

static void step_world(void) {
    hit_world *world = NULL;
    hit_body bodies[BODIES];
    must(hit_world_create(NULL, &world));
    for (int i = 0; i < BODIES; i++) {
        hit_body_def def = hit_body_defaults(draw_shape(i % 3));
        def.velocity = draw_vector();
        must(hit_world_add(world, &def, &bodies[i]));
    }
    const hit_tuning two_threads = hit_tuning_with(NULL, 2);
    for (int i = 0; i < STEPS; i++) {
        must(hit_world_step(world, 0.015625F, &two_threads, NULL));
    }
    for (int i = 0; i < BODIES; i++) {
        hit_vec3 position;
        must(hit_body_position(world, bodies[i], &position));
        absorb(&position, sizeof position);
    }
    hit_world_destroy(world);
}

int main(void) {
    query_pairs();
    step_world();
    printf("%08x\n", (unsigned)hash);
    return 0;
}
