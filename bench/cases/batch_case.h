// What the cases that time one batch call share.
#pragma once

#include "bench/cases/case.h"
#include "scenes/base/columns.h"

// The default sizes fit the first cache, fit the second, and are too many for a branch predictor to
// learn. The golden size leaves a partial vector on every backend.
#define BATCH_CASE_SIZES                                                                           \
    .sizes = {256, 4096, 65536},                                                                   \
    .full_sizes = {256, 1024, 4096, 16384, 65536, 262144, 1048576, 4194304},                       \
    .largest_size = 1U << 25, .verify_size = 4111

// The figure that says how much of its arrays an item takes up.
#define BYTES_FIGURE "bytes_per_item"

// The first member of such a case's state. The outputs are the first columns of `memory`.
typedef struct batch_outputs {
    const bench_case *subject;
    columns memory;
    size_t count;
    size_t column_count;
    size_t item_bytes;    // of a float, or of a flag
    size_t spare_columns; // of `memory`, that this case neither reads nor writes
} batch_outputs;

// Calls `make` for every item. Each thread makes, and so first touches, the share that it will run.
void batch_fill(void *state, const case_input *input,
                void (*make)(void *state, uint64_t seed, size_t index));

void batch_destroy(void *state);
size_t batch_items(const void *state);
uint64_t batch_digest(const void *state);
void batch_spoil(void *state);
size_t batch_figures(void *state, case_figure *figures);

#define BATCH_CASE_METHODS                                                                         \
    .destroy = batch_destroy, .items = batch_items, .digest = batch_digest, .spoil = batch_spoil,  \
    .figures = batch_figures

// Prints the first item whose outputs differ under the two tunings, and those outputs. Returns
// false if there is none.
bool batch_show_difference(void *state, const hit_tuning *expected, const hit_tuning *found,
                           FILE *to, size_t *index);
