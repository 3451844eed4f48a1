// The options that choose what to verify, time or profile.
#pragma once

#include <popt.h>
#include <regex.h>

#include "bench/cases/plan.h"

// As typed: NULL or zero where not given. A list option may be repeated, so it is a NULL-ended
// array of comma-separated lists.
typedef struct selectors {
    char *filter, *scene, *pairs, *seed, *shard, *tuning, *placement;
    char **backends, **sizes, **threads;
    int full;

    // Not in the table below: a command sets these for itself.
    int peers;         // every peer that was built
    bool allow_peers;  // --backend may name them
    bool widest_only;  // by default, only the widest backend
    bool job_per_team; // each thread count makes, and so first touches, its own state
    bool verifying;    // by default, the sizes that have golden digests, on 1, 2, 3 and 8 threads
} selectors;

// Put SELECTOR_OPTIONS in a command's table, and they arrive in `given_selectors`.
extern selectors given_selectors;
extern const struct poptOption selector_options[];
#define SELECTOR_OPTIONS                                                                           \
    { NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)selector_options, 0, "Selectors:", NULL }

// Checks the selectors, reads the files that they name, and expands them. Free with plan_destroy.
plan *plan_from_selectors(const selectors *chosen, failure *why);

// One selector each, for a command that has no plan. Free the filter with regfree.
bool selectors_filter(const selectors *chosen, regex_t *filter, failure *why);
bool selectors_shard(const selectors *chosen, int *part, int *parts, failure *why);

// Whether an option's file can be written, and is none of those that the selectors read.
bool check_output_path(const selectors *chosen, const char *option, const char *path, failure *why);
