// What a command works through: cases at sizes, each under several tunings.
#pragma once

#include "bench/cases/catalogue.h"
#include "bench/measure/placement.h"

enum { DEFAULT_SEED = 1, MAX_PLAN_PEERS = 16 };

// One case at one size. One state, made from `input`, serves all its tunings.
typedef struct plan_job {
    const bench_case *subject;
    case_input input;
    hit_tuning *tunings; // each backend, narrowest first, at each thread count, fewest first
    size_t tuning_count;
} plan_job;

typedef struct plan {
    plan_job *jobs; // at least one; in the catalogue's order, then smallest first
    size_t job_count;
    uint64_t seed;
    placement placement;
    int shard, shard_count; // from 1; 1 of 1 when the catalogue is not split
    const char *peers[MAX_PLAN_PEERS];
    size_t peer_count;
    bool peers_only;       // --backend named peers and none of ours; tunings give only the threads
    hit_tuning base;       // from --tuning, or all zero
    user_cases *own_cases; // from --scene and --pairs, or NULL
} plan;

void plan_destroy(plan *self); // takes NULL too
int plan_most_threads(const plan *self);
bool plan_has_peer(const plan *self, const char *name);

// Binds the team for one of a job's tunings, and returns how many threads will really run.
int place_job_team(const plan *self, const plan_job *job, const hit_tuning *tuning);

// The name of the backend on which a case runs under a tuning.
const char *case_backend_name(const bench_case *subject, const hit_tuning *tuning);

// Does nothing for a case that needs no rewinding.
bool case_rewind(const bench_case *subject, void *state, const hit_tuning *tuning, failure *why);

// Whether the status is HIT_OK; if not, its message is the failure.
bool case_status(hit_status status, failure *why);

// Rewinds, if the case needs it, and runs once.
bool case_run_once(const bench_case *subject, void *state, const hit_tuning *tuning,
                   hit_profile *profile, failure *why);
