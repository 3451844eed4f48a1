#pragma once

#include <hitbench/response.h>

#include "kernels/kernel_set.h"

typedef struct slide_job {
    hit_slides in;
    hit_vec3_out velocity;
} slide_job;

typedef struct escape_job {
    hit_escapes in;
    hit_vec3_out position_a, position_b;
} escape_job;

// Each does items [begin, end) of its job.
typedef struct response_kernels {
    void (*slide)(const void *job, size_t begin, size_t end);
    void (*escape)(const void *job, size_t begin, size_t end);
} response_kernels;

DECLARE_KERNEL_SET(response_kernels)
