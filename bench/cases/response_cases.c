#include "bench/cases/response_cases.h"

#include <hitbench/response.h>

#include "bench/cases/batch_case.h"
#include "scenes/base/allocate.h"
#include "scenes/files/shape_json.h"
#include "scenes/pairs/pair_workload.h"

static void print_input(FILE *to, const char *name, hit_vec3_out vectors, size_t index) {
    fprintf(to, "  %s: ", name);
    print_vec3(to, vec3s_get(vectors, index));
    fputc('\n', to);
}

typedef struct slide_state {
    batch_outputs outputs;
    hit_vec3_out slid, velocity, normal;
} slide_state;

static void make_slide(void *state, uint64_t seed, size_t index) {
    const slide_state *self = state;
    const body_meeting meeting = standard_meeting(seed, index);
    vec3s_set(self->velocity, index, meeting.velocity);
    vec3s_set(self->normal, index, meeting.contact.normal);
}

static void *create_slides(const bench_case *subject, const case_input *input, failure *why) {
    (void)why;
    enum { OUTPUTS = 3, INPUTS = 6 };
    slide_state *self = allocate(1, sizeof *self);
    columns memory = columns_create(OUTPUTS + INPUTS, input->size);
    self->slid = take_vec3_columns(&memory);
    self->velocity = take_vec3_columns(&memory);
    self->normal = take_vec3_columns(&memory);
    self->outputs = (batch_outputs){subject, memory, input->size, OUTPUTS, sizeof(float), 0};
    batch_fill(self, input, make_slide);
    return self;
}

static hit_status run_slides(void *state, const hit_tuning *tuning, hit_profile *profile) {
    (void)profile;
    const slide_state *self = state;
    const hit_slides slides = {self->outputs.count, vec3s_as_input(self->velocity),
                               vec3s_as_input(self->normal)};
    return hit_slide_batch(tuning, &slides, self->slid);
}

static void explain_slide(void *state, const hit_tuning *expected, const hit_tuning *found,
                          FILE *to) {
    const slide_state *self = state;
    size_t index = 0;
    if (batch_show_difference(state, expected, found, to, &index)) {
        print_input(to, "velocity", self->velocity, index);
        print_input(to, "normal", self->normal, index);
    }
}

typedef struct escape_state {
    batch_outputs outputs;
    hit_vec3_out escaped_a, escaped_b, position_a, position_b, normal;
    float *inverse_mass_a, *inverse_mass_b, *separation;
} escape_state;

static void make_escape(void *state, uint64_t seed, size_t index) {
    const escape_state *self = state;
    const body_meeting meeting = standard_meeting(seed, index);
    vec3s_set(self->position_a, index, meeting.position_a);
    vec3s_set(self->position_b, index, meeting.position_b);
    vec3s_set(self->normal, index, meeting.contact.normal);
    self->inverse_mass_a[index] = meeting.inverse_mass_a;
    self->inverse_mass_b[index] = meeting.inverse_mass_b;
    self->separation[index] = meeting.contact.separation;
}

static void *create_escapes(const bench_case *subject, const case_input *input, failure *why) {
    (void)why;
    enum { OUTPUTS = 6, INPUTS = 12 };
    escape_state *self = allocate(1, sizeof *self);
    columns memory = columns_create(OUTPUTS + INPUTS, input->size);
    self->escaped_a = take_vec3_columns(&memory);
    self->escaped_b = take_vec3_columns(&memory);
    self->position_a = take_vec3_columns(&memory);
    self->position_b = take_vec3_columns(&memory);
    self->normal = take_vec3_columns(&memory);
    self->inverse_mass_a = take_column(&memory);
    self->inverse_mass_b = take_column(&memory);
    self->separation = take_column(&memory);
    self->outputs = (batch_outputs){subject, memory, input->size, OUTPUTS, sizeof(float), 0};
    batch_fill(self, input, make_escape);
    return self;
}

static hit_status run_escapes(void *state, const hit_tuning *tuning, hit_profile *profile) {
    (void)profile;
    const escape_state *self = state;
    const hit_escapes escapes = {.count = self->outputs.count,
                                 .position_a = vec3s_as_input(self->position_a),
                                 .position_b = vec3s_as_input(self->position_b),
                                 .inverse_mass_a = self->inverse_mass_a,
                                 .inverse_mass_b = self->inverse_mass_b,
                                 .separation = self->separation,
                                 .normal = vec3s_as_input(self->normal)};
    return hit_escape_batch(tuning, &escapes, self->escaped_a, self->escaped_b);
}

static void explain_escape(void *state, const hit_tuning *expected, const hit_tuning *found,
                           FILE *to) {
    const escape_state *self = state;
    size_t index = 0;
    if (batch_show_difference(state, expected, found, to, &index)) {
        print_input(to, "position of a", self->position_a, index);
        print_input(to, "position of b", self->position_b, index);
        print_input(to, "normal", self->normal, index);
        fprintf(to, "  separation: %.9g\n  inverse masses: %.9g and %.9g\n",
                (double)self->separation[index], (double)self->inverse_mass_a[index],
                (double)self->inverse_mass_b[index]);
    }
}

case_list response_cases(void) {
    static const case_methods slide = {
        .create = create_slides, .run = run_slides, .explain = explain_slide, BATCH_CASE_METHODS};
    static const case_methods escape = {.create = create_escapes,
                                        .run = run_escapes,
                                        .explain = explain_escape,
                                        BATCH_CASE_METHODS};
    static const bench_case cases[] = {
        {"slide", HIT_FAMILY_RESPONSE, &slide, BATCH_CASE_SIZES},
        {"escape", HIT_FAMILY_RESPONSE, &escape, BATCH_CASE_SIZES},
    };
    return (case_list){cases, sizeof cases / sizeof *cases};
}
