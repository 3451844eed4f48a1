#include "bench/limits/peaks.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "bench/limits/peak_kernels.h"
#include "scenes/base/allocate.h"

enum { CACHE_LINE = 64, LEAST_TRIES = 3 };

static const double seconds_a_peak = 0.02, seconds_a_try = 0.0005;

// The best of many short tries, as noise only ever slows one.
static double best_rate(peak_kernel kernel, size_t count) {
    float *ones = allocated(aligned_alloc(CACHE_LINE, count * sizeof *ones));
    for (size_t i = 0; i < count; i++) {
        ones[i] = 1;
    }
    double best = 0;
    size_t rounds = 1;
    const double deadline = omp_get_wtime() + seconds_a_peak;
    for (int tries = 0; tries < LEAST_TRIES || omp_get_wtime() < deadline; tries++) {
        const double start = omp_get_wtime();
        const size_t done = kernel(ones, count, rounds);
        const double seconds = omp_get_wtime() - start;
        if (seconds < seconds_a_try) {
            rounds *= 2;
            tries--;
        } else {
            best = fmax(best, (double)done / seconds);
        }
    }
    free(ones);
    return best;
}

arithmetic_peak measure_arithmetic_peak(const hit_backend *backend) {
    const peak_kernels *kernels = peak_kernels_of(backend);
    const double operations = best_rate(kernels->add_and_multiply, READ_GRAIN);
    const double divisions = best_rate(kernels->divide, READ_GRAIN);
    return (arithmetic_peak){operations, divisions, best_rate(kernels->root, READ_GRAIN)};
}

double measure_bandwidth(const hit_backend *backend, size_t bytes) {
    // An odd number of grains keeps the streams out of each other's cache sets.
    const size_t grains = bytes / sizeof(float) / READ_GRAIN | 1U;
    const peak_kernels *kernels = peak_kernels_of(backend);
    const double in_one_array = best_rate(kernels->read_one_array, grains * READ_GRAIN);
    return fmax(in_one_array, best_rate(kernels->read_many_arrays, grains * READ_GRAIN)) *
           sizeof(float);
}
