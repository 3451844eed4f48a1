// A size counts particles. An item is one test: a particle against one of the 24 colliders.
#include "bench/cases/batch_case.h"
#include "bench/cases/character_cases.h"
#include "scenes/base/allocate.h"
#include "scenes/characters/particle_workload.h"

typedef struct particle_state {
    batch_outputs outputs;
    hit_vec3_out pushed;
    particle_workload workload;
} particle_state;

static void *create_particles(const bench_case *subject, const case_input *input, failure *why) {
    (void)why;
    particle_state *self = allocate(1, sizeof *self);
    columns memory = columns_create(3, input->size);
    self->pushed = take_vec3_columns(&memory);
    self->outputs = (batch_outputs){subject, memory, input->size, 3, sizeof(float), 0};
    batch_spoil(self);
    particle_workload_create(&self->workload, *(const hit_collider_kind *)subject->variant,
                             input->size, input->seed);
    return self;
}

static void destroy_particles(void *state) {
    particle_workload_destroy(&((particle_state *)state)->workload);
    batch_destroy(state);
}

static hit_status run_particles(void *state, const hit_tuning *tuning, hit_profile *profile) {
    (void)profile;
    const particle_state *self = state;
    return hit_push_particles(tuning, &self->workload.particles, self->workload.colliders,
                              WORKLOAD_COLLIDERS, self->pushed);
}

static size_t tests_in(const void *state) { return batch_items(state) * WORKLOAD_COLLIDERS; }

static void explain_particles(void *state, const hit_tuning *expected, const hit_tuning *found,
                              FILE *to) {
    const hit_particles *all = &((const particle_state *)state)->workload.particles;
    size_t i = 0;
    if (batch_show_difference(state, expected, found, to, &i)) {
        fprintf(to, "  position: [%.9g, %.9g, %.9g]\n  radius: %.9g\n", (double)all->position.x[i],
                (double)all->position.y[i], (double)all->position.z[i], (double)all->radius[i]);
    }
}

static size_t particle_figures(void *state, case_figure *figures) {
    const particle_state *self = state;
    figures[0] = (case_figure){"share_touching", particle_workload_touching(&self->workload)};
    return 1;
}

static const case_methods methods = {.create = create_particles,
                                     .destroy = destroy_particles,
                                     .run = run_particles,
                                     .items = tests_in,
                                     .digest = batch_digest,
                                     .spoil = batch_spoil,
                                     .explain = explain_particles,
                                     .figures = particle_figures};

#define PARTICLE_CASE(name, kind)                                                                  \
    {                                                                                              \
        "particles/" name, HIT_FAMILY_PARTICLES, &methods, &(const hit_collider_kind){kind},       \
            .sizes = {WORKLOAD_PARTICLES}, .full_sizes = {256, 512, 4096, 65536, 1048576},         \
            .largest_size = 1U << 25, .verify_size = 4111                                          \
    }

static const bench_case cases[] = {
    PARTICLE_CASE("sphere", HIT_COLLIDER_SPHERE),
    PARTICLE_CASE("capsule", HIT_COLLIDER_CAPSULE),
    PARTICLE_CASE("tapered_capsule", HIT_COLLIDER_TAPERED_CAPSULE),
    PARTICLE_CASE("obb", HIT_COLLIDER_OBB),
    PARTICLE_CASE("plane", HIT_COLLIDER_PLANE),
    PARTICLE_CASE("inside_sphere", HIT_COLLIDER_INSIDE_SPHERE),
    PARTICLE_CASE("inside_capsule", HIT_COLLIDER_INSIDE_CAPSULE),
};

case_list particle_cases(void) { return (case_list){cases, sizeof cases / sizeof *cases}; }
