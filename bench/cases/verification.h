// Checking a case's results against those of the scalar backend on one thread.
#pragma once

#include "bench/cases/case.h"

// From best to worst.
typedef enum verdict { VERDICT_SAME, VERDICT_UNKNOWN, VERDICT_DIFFERENT } verdict;

static inline verdict worse_verdict(verdict a, verdict b) { return a > b ? a : b; }

typedef struct check {
    const bench_case *subject;
    case_input input;
    size_t frames; // to take before the digest; 0 for one run
    void *state;
    uint64_t expected; // scalar's digest
    bool explained;    // only the first difference is described in full
} check;

// Makes the case's state and runs it on scalar. After a failure there is nothing to end.
bool check_begin(check *self, const bench_case *subject, case_input input, size_t frames,
                 failure *why);
void check_end(check *self);

// Whatever is not the same is described on stderr. A run that fails where scalar's did not differs.
verdict check_tuning(check *self, const hit_tuning *tuning);

// The same for the outputs that the state holds now, from a run under this tuning.
verdict check_outputs(check *self, const hit_tuning *tuning);

// Scalar's digest at the case's golden size and seed, which `self` need not have.
bool check_golden_digest(const check *self, uint64_t *digest, failure *why);

// Holds that digest against the golden one. A user's own case has none, and passes.
verdict check_golden(const check *self);
