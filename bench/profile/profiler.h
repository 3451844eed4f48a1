// Profiling one case at one size under one tuning. A kernel's frame is one call.
#pragma once

#include "bench/cases/plan.h"
#include "bench/profile/counters.h"
#include "bench/profile/stages.h"
#include "bench/profile/timeline.h"

typedef struct frame_times {
    double median, percentile_99, worst, mean;
} frame_times;

// Sorts the times. There must be at least one.
frame_times frame_times_of(double *seconds, size_t count);

typedef struct case_profile {
    const bench_case *subject;
    size_t size;
    const char *backend;
    int threads; // the team that really ran

    // From frames without instrumentation.
    size_t frames;
    double items; // in a frame
    frame_times times;
    double counted[HARDWARE_COUNTERS]; // for an item; NAN if not offered
    failure no_counters;               // the reason, or empty

    stage_totals stages; // from as many frames with it; none for a kernel
} case_profile;

typedef struct profile_request {
    const plan_job *job;
    void *state;
    const hit_tuning *tuning;
    int team;
    size_t frames; // in a row; or 0 for those that `run` times, over and over for a moment
    timeline *trace;
} profile_request;

bool profile_case(profile_request request, case_profile *result, failure *why);
