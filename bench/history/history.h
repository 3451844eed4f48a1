// Many runs, sorted into machines and into a series of times for each row.
#pragma once

#include "bench/measure/change_points.h"
#include "bench/report/results.h"

typedef struct history_run {
    results results; // all its shards together
    char *path;      // of the first shard
} history_run;

// One case, size, backend and thread count over the runs that timed it, oldest first.
typedef struct history_series {
    const result_row *row; // from the first of those runs
    const history_run **runs;
    double *times; // ns an item
    size_t count;
    change_point *steps;
    size_t step_count;
} history_series;

typedef struct history_machine {
    const history_run *runs; // oldest first
    size_t run_count;
    history_series *series;
    size_t series_count;
} history_machine;

typedef struct history {
    history_run *runs; // by machine, then by commit time, date and path
    size_t run_count;
    history_machine *machines; // emulated runs belong to none
    size_t machine_count, emulated_count;
} history;

// A path is a result file, or a folder that is searched for .json files at any depth. Steps below
// `smallest_step`, a fraction, are left out. On failure `self` is left empty.
bool history_read(const char *const *paths, size_t count, double smallest_step, history *self,
                  failure *why);
void history_free(history *self);
