#include "bench/cases/step_cases.h"

#include <stdlib.h>
#include <string.h>

#include "bench/cases/digest.h"
#include "scenes/base/allocate.h"
#include "scenes/bodies/body_figures.h"

enum { VERIFIED_STEPS = 600 };

typedef struct step_state {
    body_scene generated; // empty for a user's scene
    body_run run;
    hit_world *start; // as the warm steps left it
    size_t size;
} step_state;

static void destroy_steps(void *state) {
    step_state *self = state;
    body_run_free(&self->run);
    hit_world_destroy(self->start);
    body_scene_free(&self->generated);
    free(self);
}

static bool succeeds(hit_status status, failure *why) {
    return status == HIT_OK || fail(why, "%s", hit_status_message(status));
}

static void *start_steps(step_state *self, const body_scene *scene, const case_input *input,
                         failure *why) {
    const hit_tuning tuning = hit_tuning_with(NULL, input->threads);
    self->size = input->size;
    if (body_run_start(scene, &self->run, why) &&
        body_run_steps(&self->run, scene->warm_steps, &tuning, why) &&
        succeeds(hit_world_create(NULL, &self->start), why) &&
        succeeds(hit_world_copy(self->start, self->run.world), why)) {
        return self;
    }
    destroy_steps(self);
    return NULL;
}

static void *create_builtin(const bench_case *self, const case_input *input, failure *why) {
    step_state *state = allocate(1, sizeof *state);
    if (!body_scene_generate(self->variant, input->size, input->seed, &state->generated, why)) {
        destroy_steps(state);
        return NULL;
    }
    return start_steps(state, &state->generated, input, why);
}

static void *create_from_scene(const bench_case *self, const case_input *input, failure *why) {
    return start_steps(allocate(1, sizeof(step_state)), self->variant, input, why);
}

static bool rewind_steps(void *state, const hit_tuning *tuning, failure *why) {
    (void)tuning;
    step_state *self = state;
    self->run.steps = self->run.scene->warm_steps;
    return succeeds(hit_world_copy(self->run.world, self->start), why);
}

static hit_status take_step(void *state, const hit_tuning *tuning, hit_profile *profile) {
    return body_run_step(&((step_state *)state)->run, tuning, profile);
}

static hit_status run_steps(void *state, const hit_tuning *tuning, hit_profile *profile) {
    hit_status status = HIT_OK;
    for (int i = 0; i < STEPS_PER_RUN && status == HIT_OK; i++) {
        status = take_step(state, tuning, profile);
    }
    return status;
}

static size_t count_body_steps(const void *state) {
    return ((const step_state *)state)->size * STEPS_PER_RUN;
}

typedef struct body_motion {
    hit_vec3 position, velocity;
} body_motion;

static body_motion *read_motions(const body_run *run) {
    body_motion *motions = allocate(run->scene->count, sizeof *motions);
    for (size_t i = 0; i < run->scene->count; i++) {
        hit_body_position(run->world, run->bodies[i], &motions[i].position);
        hit_body_velocity(run->world, run->bodies[i], &motions[i].velocity);
    }
    return motions;
}

static uint64_t digest_steps(const void *state) {
    const body_run *run = &((const step_state *)state)->run;
    body_motion *motions = read_motions(run);
    uint64_t digest = digest_add(DIGEST_START, motions, run->scene->count * sizeof *motions);
    free(motions);

    size_t count = 0;
    hit_world_contacts(run->world, NULL, 0, &count);
    hit_body_contact *contacts = allocate(count, sizeof *contacts);
    hit_world_contacts(run->world, contacts, count, &count);
    digest = digest_add(digest, contacts, count * sizeof *contacts);
    free(contacts);
    return digest;
}

static void print_motion(FILE *to, const char *label, body_motion body) {
    fprintf(to, "  %s: position [%.9g, %.9g, %.9g], velocity [%.9g, %.9g, %.9g]\n", label,
            (double)body.position.x, (double)body.position.y, (double)body.position.z,
            (double)body.velocity.x, (double)body.velocity.y, (double)body.velocity.z);
}

static bool show_first_difference(const body_run *expected, const body_run *found, FILE *to) {
    body_motion *right = read_motions(expected), *wrong = read_motions(found);
    size_t i = 0;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it is the bits that must agree
    while (i < expected->scene->count && memcmp(&right[i], &wrong[i], sizeof *right) == 0) {
        i++;
    }
    const bool differs = i < expected->scene->count;
    if (differs) {
        fprintf(to, "  first at body %zu, after step %zu\n", i, expected->steps);
        print_motion(to, "expected", right[i]);
        print_motion(to, "found", wrong[i]);
    }
    free(right);
    free(wrong);
    return differs;
}

static void explain_steps(void *state, const hit_tuning *expected, const hit_tuning *found,
                          FILE *to) {
    step_state *self = state;
    failure why;
    hit_world *other = NULL;
    if (rewind_steps(state, expected, &why) && hit_world_create(NULL, &other) == HIT_OK &&
        hit_world_copy(other, self->start) == HIT_OK) {
        body_run twin = self->run;
        twin.world = other;
        for (int i = 0; i < VERIFIED_STEPS && body_run_step(&self->run, expected, NULL) == HIT_OK &&
                        body_run_step(&twin, found, NULL) == HIT_OK &&
                        !show_first_difference(&self->run, &twin, to);
             i++) {
        }
    }
    hit_world_destroy(other);
}

size_t step_case_figures(body_figures found, case_figure *figures) {
    figures[0] = (case_figure){"contacts_per_body", found.contacts_per_body};
    figures[1] = (case_figure){"mean_overlap_mm", found.mean_overlap * 1000};
    figures[2] = (case_figure){"p99_overlap_mm", found.overlap_p99 * 1000};
    figures[3] = (case_figure){"bodies_outside", (double)found.outside};
    return 4;
}

static size_t figure_steps(void *state, case_figure *figures) {
    return step_case_figures(body_run_figures(&((const step_state *)state)->run), figures);
}

#define STEP_METHODS                                                                               \
    .destroy = destroy_steps, .rewind = rewind_steps, .run = run_steps, .items = count_body_steps, \
    .digest = digest_steps, .explain = explain_steps, .figures = figure_steps, .frame = take_step, \
    .frames_per_run = STEPS_PER_RUN

#define BUILTIN_CASE(scene)                                                                        \
    {                                                                                              \
        "step/" scene, HIT_FAMILY_STEP, &methods, scene,                                           \
            .sizes = {1000, 10000}, .full_sizes = {100, 1000, 10000, 100000, 1000000},             \
            .largest_size = LARGEST_BUILTIN_SCENE, .verify_size = 300,                             \
            .verify_frames = VERIFIED_STEPS                                                        \
    }

case_list step_cases(void) {
    static const case_methods methods = {.create = create_builtin, STEP_METHODS};
    static const bench_case cases[] = {BUILTIN_CASE("gas"), BUILTIN_CASE("pile"),
                                       BUILTIN_CASE("town")};
    return (case_list){cases, sizeof cases / sizeof *cases};
}

bench_case step_case_of_scene(const char *name, const body_scene *scene) {
    static const case_methods methods = {.create = create_from_scene, STEP_METHODS};
    return (bench_case){name,
                        HIT_FAMILY_STEP,
                        &methods,
                        scene,
                        .sizes = {scene->count},
                        .full_sizes = {scene->count},
                        .largest_size = scene->count};
}
