// Paired timing: two sides take turns at short slices of the same work, so that whatever disturbs
// the machine disturbs both.
#pragma once

#include "bench/cases/case.h"
#include "scenes/base/random.h"

typedef enum pair_side { BASE, HEAD, SIDES } pair_side;

typedef struct time_slice {
    size_t runs;
    bool warm_up; // one untimed run first, as the other side has had the caches
} time_slice;

// Times a slice in this process, whose team is already bound, and gives the seconds of one run.
typedef bool slice_timer(const bench_case *subject, void *state, const hit_tuning *tuning,
                         time_slice slice, double *seconds, failure *why);
slice_timer time_case_slice;

typedef struct pairing {
    bool (*time)(void *owner, pair_side side, time_slice slice, double *seconds, failure *why);
    void *owner;
    random_stream *order;
} pairing;

typedef struct paired_sample {
    double log_ratio;      // of HEAD's time to BASE's
    double seconds[SIDES]; // of one run
} paired_sample;

// One sample: the median of a few rounds, in each of which both sides time a slice. On entry
// `sample` is the last one of the same work, which sizes the slices, or all zero.
bool take_paired_sample(const pairing *sides, paired_sample *sample, failure *why);
