// Timing one job of a plan: its backends, thread counts and peers, verified and then in turns.
#pragma once

#include "bench/cases/plan.h"
#include "bench/cases/verification.h"
#include "bench/report/results.h"

typedef struct timing_effort {
    double repetition_seconds; // the least that a repetition lasts
    size_t fewest_repetitions, most_repetitions;
    double job_seconds; // past this, a job's rounds stop as soon as they are the fewest
} timing_effort;

// Adds a row for each tuning and peer; those that could not be timed say why. `golden` is the
// case's verdict, which is found if this is the plan's first job of that case. Returns false if not
// even scalar can run it.
bool time_job(const plan *work, size_t job, timing_effort effort, verdict *golden, results *into,
              failure *why);
