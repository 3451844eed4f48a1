// The most that one core of this machine does in a second, on one backend.
#pragma once

#include <hitbench/tuning.h>

// In single-float operations. Additions and multiplications are separate, as the kernels fuse none.
typedef struct arithmetic_peak {
    double operations, divisions, roots;
} arithmetic_peak;

arithmetic_peak measure_arithmetic_peak(const hit_backend *backend);

// Bytes a second, reading a working set of this size over and over: as one array, or as
// several at once as the kernels do, whichever is faster.
double measure_bandwidth(const hit_backend *backend, size_t bytes);
