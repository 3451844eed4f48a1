// What an object of a troupe gathers, in the cast's own terms.
#pragma once

#include "scenes/characters/troupe.h"

// Start from all zero. One gathering may be used again and again; then free its candidates.
typedef struct gathering {
    hit_candidate *candidates;
    size_t count, capacity;
} gathering;

// See hit_object_gather.
bool gather_for(const troupe *players, hit_object object, const hit_group *groups,
                size_t group_count, gathering *found, failure *why);

const cast_shape *candidate_shape(const troupe *players, const cast *description,
                                  const hit_candidate *candidate);
