// particles/capsule through a peer, and how far its depths agree with ours.
#include <math.h>
#include <stdlib.h>

#include "bench/peers/twins.h"
#include "scenes/base/allocate.h"
#include "scenes/characters/particle_workload.h"

typedef struct particle_twin {
    const particle_adapter *adapter;
    particle_workload workload;
    void *body;
} particle_twin;

static void *create(const bench_case *subject, const case_input *input, failure *why) {
    (void)why;
    const peer_case *peer = subject->variant;
    particle_twin *self = allocate(1, sizeof *self);
    particle_workload *workload = &self->workload;
    particle_workload_create(workload, HIT_COLLIDER_CAPSULE, input->size, input->seed);
    self->adapter = peer->entry;
    self->body =
        self->adapter->create(&workload->particles, workload->colliders, WORKLOAD_COLLIDERS);
    return self;
}

static void destroy(void *state) {
    particle_twin *self = state;
    self->adapter->destroy(self->body);
    particle_workload_destroy(&self->workload);
    free(self);
}

static hit_status run(void *state, const hit_tuning *tuning, hit_profile *profile) {
    (void)tuning, (void)profile;
    particle_twin *self = state;
    self->adapter->run(self->body);
    return HIT_OK;
}

static size_t items(const void *state) {
    return ((const particle_twin *)state)->workload.particles.count * WORKLOAD_COLLIDERS;
}

// The farthest that any one collider pushes the particle.
static float deepest_push(const particle_workload *workload, size_t index) {
    hit_vec3_in at = workload->particles.position;
    hit_vec3 from = {at.x[index], at.y[index], at.z[index]};
    float deepest = 0;
    for (size_t i = 0; i < WORKLOAD_COLLIDERS; i++) {
        hit_vec3 to = from;
        hit_push_particle(&to, workload->particles.radius[index], &workload->colliders[i], 1);
        deepest = fmaxf(deepest, hypotf(hypotf(to.x - from.x, to.y - from.y), to.z - from.z));
    }
    return deepest;
}

static size_t figures(void *state, case_figure *to) {
    const particle_twin *self = state;
    const hit_particles *particles = &self->workload.particles;
    size_t agree = 0;
    for (size_t i = 0; i < particles->count; i++) {
        float depth = self->adapter->depth(self->body, i) + particles->radius[i];
        agree += fabsf((depth < 0 ? 0 : depth) - deepest_push(&self->workload, i)) <= AGREED_LENGTH;
    }
    to[0] = (case_figure){FIGURE_CHECKED, (double)particles->count};
    to[1] = (case_figure){FIGURE_DISAGREE, (double)(particles->count - agree)};
    to[2] = (case_figure){FIGURE_EXTRA_WORK, 1};
    return 3;
}

const case_methods particle_twin_methods = {
    .create = create, .destroy = destroy, .run = run, .items = items, .figures = figures};
