#include "bench/cases/batch_case.h"

#include <stdlib.h>
#include <string.h>

#include "bench/cases/digest.h"
#include "scenes/base/allocate.h"

// As a float it is a NaN, and as a flag it is neither 0 nor 1.
enum { SPOILED_BYTE = 0xff };

static uint8_t *output_at(const batch_outputs *self, size_t column, size_t index) {
    return (uint8_t *)column_at(&self->memory, column) + index * self->item_bytes;
}

static void spoil_items(const batch_outputs *self, size_t first, size_t count) {
    for (size_t column = 0; column < self->column_count; column++) {
        memset(output_at(self, column, first), SPOILED_BYTE, count * self->item_bytes);
    }
}

void batch_fill(void *state, const case_input *input,
                void (*make)(void *state, uint64_t seed, size_t index)) {
    enum { GRAIN = 64 };
    const batch_outputs *self = state;
#pragma omp parallel for schedule(static) num_threads(input->threads > 1 ? input->threads : 1)
    for (size_t first = 0; first < self->count; first += GRAIN) {
        const size_t count = self->count - first < GRAIN ? self->count - first : GRAIN;
        spoil_items(self, first, count);
        for (size_t i = first; i < first + count; i++) {
            make(state, input->seed, i);
        }
    }
}

void batch_destroy(void *state) {
    batch_outputs *self = state;
    free(self->memory.block);
    free(self);
}

size_t batch_items(const void *state) { return ((const batch_outputs *)state)->count; }

uint64_t batch_digest(const void *state) {
    const batch_outputs *self = state;
    uint64_t digest = DIGEST_START;
    for (size_t column = 0; column < self->column_count; column++) {
        digest = digest_add(digest, output_at(self, column, 0), self->count * self->item_bytes);
    }
    return digest;
}

void batch_spoil(void *state) { spoil_items(state, 0, batch_items(state)); }

size_t batch_figures(void *state, case_figure *figures) {
    const batch_outputs *self = state;
    const size_t inputs = self->memory.taken - self->column_count - self->spare_columns;
    const size_t bytes = inputs * sizeof(float) + self->column_count * self->item_bytes;
    figures[0] = (case_figure){BYTES_FIGURE, (double)bytes};
    return 1;
}

static void run_afresh(batch_outputs *self, const hit_tuning *tuning) {
    batch_spoil(self);
    self->subject->methods->run(self, tuning, NULL);
}

static bool differs_at(const batch_outputs *a, const batch_outputs *b, size_t index) {
    for (size_t column = 0; column < a->column_count; column++) {
        if (memcmp(output_at(a, column, index), output_at(b, column, index), a->item_bytes) != 0) {
            return true;
        }
    }
    return false;
}

static void print_outputs(FILE *to, const char *label, const batch_outputs *self, size_t index) {
    fprintf(to, "  %-9s", label);
    for (size_t column = 0; column < self->column_count; column++) {
        if (self->item_bytes == sizeof(float)) {
            fprintf(to, " %.9g", (double)column_at(&self->memory, column)[index]);
        } else {
            fprintf(to, " %d", *output_at(self, column, index));
        }
    }
    fputc('\n', to);
}

bool batch_show_difference(void *state, const hit_tuning *expected, const hit_tuning *found,
                           FILE *to, size_t *index) {
    batch_outputs *self = state;
    run_afresh(self, expected);
    batch_outputs right = *self;
    const size_t floats = self->column_count * self->memory.stride;
    right.memory.block = reallocate(NULL, floats, sizeof(float));
    memcpy(right.memory.block, self->memory.block, floats * sizeof(float));
    run_afresh(self, found);

    for (*index = 0; *index < self->count && !differs_at(&right, self, *index); ++*index) {
    }
    const bool differs = *index < self->count;
    if (differs) {
        fprintf(to, "item %zu is the first that differs\n", *index);
        print_outputs(to, "expected:", &right, *index);
        print_outputs(to, "found:", self, *index);
    } else {
        fputs("no item differs on a second run\n", to);
    }
    free(right.memory.block);
    return differs;
}
