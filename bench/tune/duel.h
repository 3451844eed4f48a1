// Two settings timed in turn on the same cases, in this process.
#pragma once

#include "bench/measure/paired.h"
#include "bench/measure/statistics.h"
#include "bench/tune/tuning_file.h"

// The least change that tuning cares about, as a fraction.
#define TUNING_MATTERS 0.03

typedef struct trial {
    const bench_case *subject;
    size_t size;
} trial;

// Keeps each trial's input from one duel to the next.
typedef struct arena arena;
arena *arena_new(slice_timer *timer);
void arena_free(arena *self);

// Empty, or the first case that failed or whose digest a setting changed. No duel runs after it.
const failure *arena_problem(const arena *self);
bool arena_saw_difference(const arena *self);
bool arena_saw_bad_input(const arena *self); // a case that not even scalar could run

typedef struct duel {
    const trial *trials;
    size_t trial_count;
    uint64_t seed;
    tuning_file holder, challenger;
    double deadline; // on omp_get_wtime's clock
} duel;

// Logarithms of the challenger's time over the holder's. Margins are infinite if time ran out.
typedef struct duel_result {
    estimate overall; // the mean over the trials
    estimate worst;   // of the trial that fares worst, one that is significantly slower first
    size_t worst_trial;
} duel_result;

// Times until the result is clear, and checks both sides' digests against scalar on one thread.
duel_result run_duel(arena *self, const duel *bout);

// Both significant and large enough to matter.
bool is_gain(estimate change);

// Significantly slower on some trial; significantly faster overall, and slower on none.
bool challenger_loses(duel_result result);
bool challenger_wins(duel_result result);
