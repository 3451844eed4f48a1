// step/gas and step/pile through a peer, and the overlap that it leaves.
#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench/cases/step_cases.h"
#include "bench/peers/twins.h"
#include "scenes/base/allocate.h"

// A peer needs about a second for a step of 100,000 bodies, so large scenes take fewer steps.
enum { LARGE_SCENE = 20000, LARGE_SCENE_STEPS = 5 };

enum { SPIN_NANOSECONDS = 20000000 };

typedef struct step_twin {
    const step_adapter *adapter;
    body_scene scene;
    size_t size, steps;
    void *world;
} step_twin;

// A peer's workers inherit the processors of the thread that starts them. This moves the caller to
// those of our own workers, and returns its own.
static cpu_set_t join_workers(int threads) {
    cpu_set_t own;
    cpu_set_t workers;
    sched_getaffinity(0, sizeof own, &own);
    CPU_ZERO(&workers);
#pragma omp parallel num_threads(threads)
    if (omp_get_thread_num() > 0) {
        cpu_set_t allowed;
        sched_getaffinity(0, sizeof allowed, &allowed);
#pragma omp critical
        CPU_OR(&workers, &workers, &allowed);
    }
    if (CPU_COUNT(&workers) > 0) {
        // Idle OpenMP workers spin for some milliseconds, which must not be taken from the peer's.
        nanosleep(&(struct timespec){.tv_nsec = SPIN_NANOSECONDS}, NULL);
        sched_setaffinity(0, sizeof workers, &workers);
    }
    return own;
}

static void leave_workers(cpu_set_t own) { sched_setaffinity(0, sizeof own, &own); }

static size_t affordable_steps(size_t wanted, size_t bodies) {
    return bodies > LARGE_SCENE ? LARGE_SCENE_STEPS : wanted;
}

static bool take_steps(step_twin *self, size_t count) {
    bool whole = true;
    for (size_t i = 0; i < count; i++) {
        whole &= self->adapter->step(self->world);
    }
    return whole;
}

static void destroy(void *state) {
    step_twin *self = state;
    if (self->world) {
        self->adapter->destroy(self->world);
    }
    body_scene_free(&self->scene);
    free(self);
}

// The peer takes what it can of the warm steps itself, to fill its caches and find its balance.
// The very last is left to `rewind`.
static bool warm_up(step_twin *self, int threads, failure *why) {
    size_t own_steps = affordable_steps(self->scene.warm_steps, self->size);
    self->scene.warm_steps -= own_steps;
    hit_tuning tuning = hit_tuning_with(NULL, threads);
    if (!body_scene_warm(&self->scene, &tuning, why)) {
        return false;
    }
    cpu_set_t own = join_workers(threads);
    self->world = self->adapter->create(&self->scene, threads);
    leave_workers(own);
    if (!take_steps(self, own_steps - 1)) {
        return fail(why, "the engine ran out of room for contacts");
    }
    self->adapter->save(self->world);
    return true;
}

static void *create(const bench_case *subject, const case_input *input, failure *why) {
    const peer_case *peer = subject->variant;
    size_t steps = affordable_steps(STEPS_PER_RUN, input->size);
    step_twin *self = allocate(1, sizeof *self);
    *self = (step_twin){.adapter = peer->entry, .size = input->size, .steps = steps};
    const char *scene_name = subject->name + strlen("step/");
    if (!body_scene_generate(scene_name, input->size, input->seed, &self->scene, why) ||
        !warm_up(self, input->threads, why)) {
        destroy(self);
        return NULL;
    }
    return self;
}

// The untimed step lets the peer allocate again whatever restoring freed.
static bool rewind_world(void *state, const hit_tuning *tuning, failure *why) {
    step_twin *self = state;
    int threads = tuning->threads > 1 ? tuning->threads : 1;
    cpu_set_t own = join_workers(threads);
    bool restored = self->adapter->restore(self->world, threads);
    leave_workers(own);
    return (restored && take_steps(self, 1)) || fail(why, "the engine could not restore its world");
}

static hit_status run(void *state, const hit_tuning *tuning, hit_profile *profile) {
    (void)tuning, (void)profile;
    step_twin *self = state;
    return take_steps(self, self->steps) ? HIT_OK : HIT_ERROR_OUT_OF_MEMORY;
}

static size_t items(const void *state) {
    const step_twin *self = state;
    return self->size * self->steps;
}

static size_t figures(void *state, case_figure *to) {
    step_twin *self = state;
    for (size_t i = 0; i < self->scene.count; i++) {
        self->scene.bodies[i].def.shape.position = self->adapter->position(self->world, i);
    }
    size_t count = step_case_figures(body_scene_figures(&self->scene), to);
    to[count++] = (case_figure){FIGURE_EXTRA_WORK, 1};
    return count;
}

const case_methods step_twin_methods = {.create = create,
                                        .destroy = destroy,
                                        .rewind = rewind_world,
                                        .run = run,
                                        .items = items,
                                        .figures = figures};
