#pragma once

#include <hitbench/queries.h>

#include "kernels/kernel_set.h"

// `first` and `second` are a and b in the order of their kinds; only their positions go unread.
typedef struct pair_job {
    hit_vec3_in position_a, position_b, motion;
    const hit_shapes *first, *second;
    uint8_t *overlap;
    float *measure; // the separation or the time
    hit_vec3_out normal;
} pair_job;

// Does items [begin, end) of a pair_job.
typedef void (*pair_kernel)(const void *job, size_t begin, size_t end);

// By the first kind and the second.
typedef struct pair_kernels {
    pair_kernel overlap[HIT_NO_SHAPE][HIT_NO_SHAPE];
    pair_kernel contact[HIT_NO_SHAPE][HIT_NO_SHAPE];
    pair_kernel sweep[HIT_NO_SHAPE][HIT_NO_SHAPE];
} pair_kernels;

DECLARE_KERNEL_SET(pair_kernels)
