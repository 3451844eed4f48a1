// A case is set-up, run and digest. Every command reads the same cases, so what is timed is what
// was checked.
#pragma once

#include <hitbench/profile.h>
#include <hitbench/tuning.h>

#include <stdio.h>

#include "scenes/base/failure.h"

typedef struct bench_case bench_case;

typedef struct case_input {
    size_t size; // pairs, bodies or characters
    uint64_t seed;
    int threads; // the largest team that will run it, which should be the first to touch its memory
} case_input;

// A figure that belongs beside the time, such as "contacts_per_body".
typedef struct case_figure {
    const char *name;
    double value;
} case_figure;

enum { MAX_CASE_FIGURES = 8, MAX_CASE_SIZES = 12 };

// What to do with a case's state. Those marked optional may be NULL.
typedef struct case_methods {
    // Builds the input, untimed. One state serves every backend and thread count in turn.
    void *(*create)(const bench_case *self, const case_input *input, failure *why);
    void (*destroy)(void *state);

    // Optional, untimed: restores the starting state, for a case whose run changes it. Where it
    // exists, it is called before every run.
    bool (*rewind)(void *state, const hit_tuning *tuning, failure *why);

    // The timed work. `profile` is NULL except under `hitbench profile`.
    hit_status (*run)(void *state, const hit_tuning *tuning, hit_profile *profile);

    // The items in one run: for a step, bodies times steps.
    size_t (*items)(const void *state);

    // A hash of everything that the last run wrote.
    uint64_t (*digest)(const void *state);

    // Optional: overwrites the outputs, so that a run that writes nothing cannot pass as right.
    void (*spoil)(void *state);

    // Optional: runs under both tunings and describes the first item on which they differ.
    void (*explain)(void *state, const hit_tuning *expected, const hit_tuning *found, FILE *to);

    // Optional, untimed: fills in up to MAX_CASE_FIGURES about the last run; returns how many.
    size_t (*figures)(void *state, case_figure *figures);

    // Optional: one step or update from wherever the state is, for frame times and long checks.
    // A run is `frames_per_run` of these.
    hit_status (*frame)(void *state, const hit_tuning *tuning, hit_profile *profile);
    size_t frames_per_run;
} case_methods;

struct bench_case {
    const char *name;
    hit_family family;
    const case_methods *methods;
    const void *variant; // what tells this case from the others with the same methods

    // Lists end at the first zero.
    size_t sizes[MAX_CASE_SIZES];      // for a default run
    size_t full_sizes[MAX_CASE_SIZES]; // for --full
    size_t largest_size;               // larger ones are refused

    size_t verify_size;   // the size that has a golden digest
    size_t verify_frames; // if not zero, `verify` also checks the digest after this many frames
};

typedef struct case_list {
    const bench_case *cases;
    size_t count;
} case_list;
