// Pairs of one kind as the library's batch calls take them, with room for the answers.
#pragma once

#include <hitbench/queries.h>

#include "scenes/base/columns.h"
#include "scenes/pairs/shape_pair.h"

// Those that the kind of shape does not use are NULL.
typedef struct shape_columns {
    hit_vec3_out position, rotation_xyz, half_extents;
    float *rotation_w, *radius, *half_length;
} shape_columns;

enum { PAIR_ANSWER_COLUMNS = 4 };

typedef struct pair_batch {
    hit_pairs pairs; // the count starts at the capacity, and may be lowered

    // The last query's answers, in the first columns. `overlap` and `value` share their memory.
    uint8_t *overlap;
    float *value; // a separation or a time
    hit_vec3_out normal;

    shape_columns a, b;
    hit_vec3_out motion;
    columns memory;
} pair_batch;

pair_batch pair_batch_create(pair_kind kind, size_t capacity);
void pair_batch_free(pair_batch *self); // takes an all-zero batch too

void pair_batch_set(const pair_batch *self, size_t index, const shape_pair *pair);

// `query` is the family of overlap, contact or sweep.
hit_status pair_batch_run(const pair_batch *self, hit_family query, const hit_tuning *tuning);
