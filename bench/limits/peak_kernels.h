// Loops that do one kind of work as fast as a backend can.
#pragma once

#include "kernels/kernel_set.h"

// The read loop takes a multiple of this many floats.
enum { READ_GRAIN = 256 };

// Each returns how many single-float operations it did, and leaves a result in `data` so that the
// compiler must do them. `data` holds at least READ_GRAIN ones.
typedef size_t (*peak_kernel)(float *data, size_t count, size_t rounds);

typedef struct peak_kernels {
    peak_kernel add_and_multiply, divide, root, read_one_array, read_many_arrays;
} peak_kernels;

DECLARE_KERNEL_SET(peak_kernels)
