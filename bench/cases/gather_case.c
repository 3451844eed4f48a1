// The crowd's characters, each gathered afresh for its four groups. An item is a character.
#include <stdlib.h>
#include <string.h>

#include "bench/cases/character_cases.h"
#include "bench/cases/digest.h"
#include "scenes/base/allocate.h"
#include "scenes/characters/crowd_cast.h"

enum { COMPONENTS = 1 + CROWD_SLOTS };

typedef struct gather_state {
    size_t count, shape_count, shape_capacity, filter_count;
    uint32_t *first_component, *first_shape, *tags;
    int32_t *priority;
    hit_tags filters[HIT_MAX_FILTERS];
    uint32_t *outputs; // each shape's won tags, then each shape's filters
} gather_state;

static void add_component(gather_state *self, const cast *figure, size_t index,
                          cast_collision worn) {
    const cast_asset *asset = &figure->assets[worn.assets.items[0]];
    self->tags = reserve(self->tags, &self->shape_capacity, self->shape_count + asset->shape_count,
                         sizeof *self->tags);
    for (size_t i = 0; i < asset->shape_count; i++) {
        self->tags[self->shape_count++] = asset->shapes[i].tags.words[0];
    }
    self->priority[index] = worn.priority;
    self->first_shape[index + 1] = (uint32_t)self->shape_count;
}

static size_t output_bytes(const gather_state *self) {
    return 2 * self->shape_count * sizeof *self->outputs;
}

static void spoil_gather(void *state) {
    const gather_state *self = state;
    memset(self->outputs, 0xff, output_bytes(self));
}

static void *create_gather(const bench_case *subject, const case_input *input, failure *why) {
    (void)subject, (void)why;
    cast figure = crowd_cast(STYLE_CROWD, input->seed);
    gather_state *self = allocate(1, sizeof *self);
    self->count = input->size;
    self->first_component = allocate(self->count + 1, sizeof(uint32_t));
    self->first_shape = allocate(self->count * COMPONENTS + 1, sizeof(uint32_t));
    self->priority = allocate(self->count * COMPONENTS, sizeof(int32_t));
    for (size_t copy = 0; copy < self->count; copy++) {
        add_component(self, &figure, copy * COMPONENTS, figure.objects[0].collision);
        for (size_t slot = 0; slot < CROWD_SLOTS; slot++) {
            add_component(self, &figure, copy * COMPONENTS + 1 + slot,
                          crowd_first_garment(&figure, input->seed, copy, slot));
        }
        self->first_component[copy + 1] = (uint32_t)((copy + 1) * COMPONENTS);
    }
    for (; self->filter_count < figure.group_count; self->filter_count++) {
        self->filters[self->filter_count] = figure.groups[self->filter_count].tags;
    }
    self->outputs = allocate(1, output_bytes(self));
    spoil_gather(self);
    cast_free(&figure);
    return self;
}

static void destroy_gather(void *state) {
    gather_state *self = state;
    free(self->first_component);
    free(self->first_shape);
    free(self->tags);
    free(self->priority);
    free(self->outputs);
    free(self);
}

static hit_status run_gather(void *state, const hit_tuning *tuning, hit_profile *profile) {
    (void)profile;
    const gather_state *self = state;
    const hit_wardrobes wardrobes = {
        self->count, self->first_component, self->first_shape,  self->priority,
        1,           {self->tags},          self->filter_count, self->filters};
    const hit_winnings winnings = {{self->outputs}, self->outputs + self->shape_count};
    return hit_gather_batch(tuning, &wardrobes, &winnings);
}

static size_t gather_items(const void *state) { return ((const gather_state *)state)->count; }

static uint64_t gather_digest(const void *state) {
    const gather_state *self = state;
    return digest_add(DIGEST_START, self->outputs, output_bytes(self));
}

static void explain_gather(void *state, const hit_tuning *expected, const hit_tuning *found,
                           FILE *to) {
    const gather_state *self = state;
    const size_t shapes = self->shape_count;
    run_gather(state, expected, NULL);
    uint32_t *right = memcpy(allocate(1, output_bytes(self)), self->outputs, output_bytes(self));
    spoil_gather(state);
    run_gather(state, found, NULL);
    const uint32_t *other = self->outputs;
    size_t at = 0;
    while (at < shapes && right[at] == other[at] && right[shapes + at] == other[shapes + at]) {
        at++;
    }
    if (at < shapes) {
        size_t copy = 0;
        while (self->first_shape[(copy + 1) * COMPONENTS] <= at) {
            copy++;
        }
        fprintf(to,
                "item %zu is the first that differs, in its shape %zu with tags %#x\n"
                "  expected: won %#x, filters %#x\n  found:    won %#x, filters %#x\n",
                copy, at - self->first_shape[copy * COMPONENTS], self->tags[at], right[at],
                right[shapes + at], other[at], other[shapes + at]);
    } else {
        fputs("no item differs on a second run\n", to);
    }
    free(right);
}

static size_t gather_figures(void *state, case_figure *figures) {
    const gather_state *self = state;
    size_t kept = 0;
    for (size_t i = 0; i < self->shape_count; i++) {
        kept += self->outputs[i] != 0;
    }
    const double count = (double)self->count;
    figures[0] = (case_figure){"shapes_per_character", (double)self->shape_count / count};
    figures[1] = (case_figure){"kept_per_character", (double)kept / count};
    return 2;
}

case_list gather_cases(void) {
    static const case_methods methods = {.create = create_gather,
                                         .destroy = destroy_gather,
                                         .run = run_gather,
                                         .items = gather_items,
                                         .digest = gather_digest,
                                         .spoil = spoil_gather,
                                         .explain = explain_gather,
                                         .figures = gather_figures};
    static const bench_case only = {"gather",
                                    HIT_FAMILY_GATHER,
                                    &methods,
                                    .sizes = {256, 4096},
                                    .full_sizes = {1, 16, 256, 4096, 65536, 1048576},
                                    .largest_size = 1U << 22,
                                    .verify_size = 523};
    return (case_list){&only, 1};
}
