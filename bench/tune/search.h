// The search for this machine's best settings, one setting at a time.
#pragma once

#include "bench/cases/plan.h"
#include "bench/tune/duel.h"

typedef struct tuning_found {
    tuning_file settings;
    // The logarithm of the tuned time over the default's, on a fresh seed. The margin is infinite
    // for a family that was not measured.
    estimate change[HIT_FAMILY_COUNT];
    bool cut_short; // by the budget, so that some settings were not tried
} tuning_found;

// Tunes the plan's cases, with at most `most_threads`. Any problem is left in the arena.
tuning_found search_settings(arena *ring, const plan *work, int most_threads, double budget);
