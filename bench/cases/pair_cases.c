#include "bench/cases/pair_cases.h"

#include <stdlib.h>

#include "bench/cases/batch_case.h"
#include "scenes/base/allocate.h"
#include "scenes/files/input_file.h"
#include "scenes/pairs/pair_batch.h"
#include "scenes/pairs/pair_file.h"
#include "scenes/pairs/pair_workload.h"

// A case's variant.
typedef struct pair_source {
    pair_kind kind;
    const shape_pair **own; // the user's pairs, or NULL for the standard workload
    size_t own_count;
} pair_source;

typedef struct pair_state {
    batch_outputs outputs;
    pair_batch batch;
    uint64_t seed;
} pair_state;

shape_pair pair_case_item(const bench_case *subject, uint64_t seed, size_t index) {
    const pair_source *source = subject->variant;
    return source->own ? *source->own[index % source->own_count]
                       : standard_pair(source->kind, seed, index);
}

static void make_pair(void *state, uint64_t seed, size_t index) {
    const pair_state *self = state;
    const shape_pair pair = pair_case_item(self->outputs.subject, seed, index);
    pair_batch_set(&self->batch, index, &pair);
}

static void *create(const bench_case *subject, const case_input *input, failure *why) {
    (void)why;
    const pair_source *source = subject->variant;
    const bool flags = subject->family == HIT_FAMILY_OVERLAP;
    pair_state *self = allocate(1, sizeof *self);
    self->seed = input->seed;
    self->batch = pair_batch_create(source->kind, input->size);
    self->outputs = (batch_outputs){.subject = subject,
                                    .memory = self->batch.memory,
                                    .count = input->size,
                                    .column_count = flags ? 1 : PAIR_ANSWER_COLUMNS,
                                    .spare_columns = flags ? PAIR_ANSWER_COLUMNS - 1 : 0,
                                    .item_bytes = flags ? sizeof(uint8_t) : sizeof(float)};
    batch_fill(self, input, make_pair);
    return self;
}

static hit_status run(void *state, const hit_tuning *tuning, hit_profile *profile) {
    (void)profile;
    const pair_state *self = state;
    return pair_batch_run(&self->batch, self->outputs.subject->family, tuning);
}

static void explain(void *state, const hit_tuning *expected, const hit_tuning *found, FILE *to) {
    const pair_state *self = state;
    size_t index = 0;
    if (batch_show_difference(state, expected, found, to, &index)) {
        const shape_pair pair = pair_case_item(self->outputs.subject, self->seed, index);
        fputs("as input for hitbench query:\n", to);
        print_pair(to, &pair);
    }
}

static const case_methods methods = {
    .create = create, .run = run, .explain = explain, BATCH_CASE_METHODS};

#define PAIR_CASE(name, family, a, b)                                                              \
    {                                                                                              \
        name, family, &methods, &(pair_source){.kind = {a, b, (family) == HIT_FAMILY_SWEEP}},      \
            BATCH_CASE_SIZES                                                                       \
    }
#define CASES_OF_QUERY(query, family)                                                              \
    PAIR_CASE(query "/sphere_sphere", family, HIT_SPHERE, HIT_SPHERE),                             \
        PAIR_CASE(query "/sphere_capsule", family, HIT_SPHERE, HIT_CAPSULE),                       \
        PAIR_CASE(query "/sphere_obb", family, HIT_SPHERE, HIT_OBB),                               \
        PAIR_CASE(query "/capsule_capsule", family, HIT_CAPSULE, HIT_CAPSULE),                     \
        PAIR_CASE(query "/capsule_obb", family, HIT_CAPSULE, HIT_OBB),                             \
        PAIR_CASE(query "/obb_obb", family, HIT_OBB, HIT_OBB)

static const bench_case standard_cases[] = {
    CASES_OF_QUERY("overlap", HIT_FAMILY_OVERLAP),
    CASES_OF_QUERY("contact", HIT_FAMILY_CONTACT),
    CASES_OF_QUERY("sweep", HIT_FAMILY_SWEEP),
};

enum { PAIR_CASE_COUNT = sizeof standard_cases / sizeof *standard_cases };

case_list pair_cases(void) { return (case_list){standard_cases, PAIR_CASE_COUNT}; }

struct file_pair_cases {
    shape_pair *pairs;
    size_t pair_count, pair_capacity;
    pair_source sources[PAIR_CASE_COUNT];
    bench_case cases[PAIR_CASE_COUNT];
    size_t case_count;
};

// A batch holds its shapes in one order, so a pair written the other way round is turned about.
static shape_pair in_case_order(const shape_pair *pair) {
    if (pair->a.kind <= pair->b.kind) {
        return *pair;
    }
    const hit_vec3 motion = pair->motion;
    return (shape_pair){pair->b, pair->a, {0 - motion.x, 0 - motion.y, 0 - motion.z}, pair->swept};
}

static void keep_pair(void *context, const shape_pair *pair) {
    file_pair_cases *self = context;
    self->pairs = reserve(self->pairs, &self->pair_capacity, self->pair_count + 1, sizeof *pair);
    self->pairs[self->pair_count++] = in_case_order(pair);
}

static void add_file_case(file_pair_cases *self, const bench_case *standard) {
    pair_source source = *(const pair_source *)standard->variant;
    size_t capacity = 0;
    for (size_t i = 0; i < self->pair_count; i++) {
        const shape_pair *pair = &self->pairs[i];
        if (pair->a.kind == source.kind.a && pair->b.kind == source.kind.b &&
            (pair->swept || !source.kind.swept)) {
            source.own = reserve(source.own, &capacity, source.own_count + 1, sizeof(shape_pair *));
            source.own[source.own_count++] = pair;
        }
    }
    if (source.own) {
        self->sources[self->case_count] = source;
        self->cases[self->case_count] = (bench_case){.name = standard->name,
                                                     .family = standard->family,
                                                     .methods = &methods,
                                                     .variant = &self->sources[self->case_count],
                                                     .sizes = {source.own_count},
                                                     .full_sizes = {source.own_count},
                                                     .largest_size = standard->largest_size};
        self->case_count++;
    }
}

file_pair_cases *file_pair_cases_open(const char *path, failure *why) {
    file_pair_cases *self = allocate(1, sizeof *self);
    if (!read_pair_file(path, keep_pair, self, why) ||
        (self->pair_count == 0 && !fail(why, "%s: holds no pairs to time", input_name(path)))) {
        file_pair_cases_close(self);
        return NULL;
    }
    for (size_t i = 0; i < PAIR_CASE_COUNT; i++) {
        add_file_case(self, &standard_cases[i]);
    }
    return self;
}

case_list file_pair_cases_list(const file_pair_cases *self) {
    return (case_list){self->cases, self->case_count};
}

void file_pair_cases_close(file_pair_cases *self) {
    if (!self) {
        return;
    }
    for (size_t i = 0; i < self->case_count; i++) {
        free(self->sources[i].own);
    }
    free(self->pairs);
    free(self);
}
