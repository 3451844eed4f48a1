// Result files in memory. On disk they are in Google Benchmark's JSON layout.
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "scenes/base/failure.h"

enum { RESULTS_VERSION = 1, MAX_RESULT_FIGURES = 12, MAX_SHARDS = 1024 };

typedef struct result_sample {
    int64_t iterations;
    double real_ns, cpu_ns; // of one iteration
} result_sample;

typedef struct result_figure {
    char name[48];
    double value;
} result_figure;

// Every repetition of one case, size, backend and thread count.
typedef struct result_row {
    char case_name[288];
    size_t size;
    char backend[32];  // ours, or a peer's name
    int threads_asked; // with the three above, what tells one row from another
    int threads;       // the team that really ran
    bool peer;
    char digest[33]; // hex; empty for a peer
    char error[256]; // empty, or why the row has no samples
    double items;    // in one iteration
    result_sample *samples;
    size_t sample_count;
    result_figure figures[MAX_RESULT_FIGURES];
    size_t figure_count;
} result_row;

// What `error` starts with in a row whose results were not the expected ones.
#define FAILED_VERIFICATION "failed verification"
bool result_failed_verification(const result_row *row);

// The texts point into `json`, and are "" where the file has none.
typedef struct result_context {
    json_t *json; // the file's whole "context"
    const char *date, *commit, *processor, *compiler;
    const char *machine; // the same for runs whose timings may be compared; no host name is in it
    int64_t commit_time; // seconds since 1970, or 0
    uint64_t seed;
    bool emulated;
    int shard, shard_count;
} result_context;

// All zero is an empty set.
typedef struct results {
    result_context context;
    result_row *rows;
    size_t row_count;
    json_t *places;     // from a row's name to its index
    int missing_shards; // of context.shard_count, after reading
    uint64_t shards_seen[MAX_SHARDS / 64];
} results;

void results_free(results *self);

// Takes over the reference to `context`.
void results_set_context(results *self, json_t *context);

// Appends a copy of a row, and takes over its samples. Earlier row pointers go stale.
result_row *results_add_row(results *self, const result_row *row);
void result_add_sample(result_row *row, result_sample sample);

// Keeps the first MAX_RESULT_FIGURES, and only finite values.
void result_add_figure(result_row *row, const char *name, double value);

// The row with the same case, size, backend and threads asked, or NULL.
const result_row *results_find(const results *self, const result_row *like);

// "contact/obb_obb/65536/avx2/threads:1"
typedef struct result_name {
    char text[384];
} result_name;
result_name result_row_name(const result_row *row);

// The median time of an item over the repetitions, and their noise: the median distance from the
// median, scaled to a standard deviation, as a share of it. Both are 0 without samples.
double result_ns_per_item(const result_row *row);
double result_noise(const result_row *row);

// The figure that says how many steps or updates one iteration takes.
#define FRAMES_FIGURE "frames"

// The named figure, or NULL.
const double *result_figure_value(const result_row *row, const char *name);

// Reads one file. The message says whether a bad one is empty, truncated, foreign or too new.
// On failure `self` is left empty.
bool results_read_file(const char *path, results *self, failure *why);

// Reads the shards of one run together. A path is a file, or a folder of .json files.
bool results_read(const char *const *paths, size_t count, results *self, failure *why);

// Whether `other` is a shard of the same run that `self` does not hold yet.
bool results_is_next_shard(const results *self, const results *other);

// Moves another shard's rows into `self`, and frees `other` either way.
bool results_merge(results *self, results *other, failure *why);

// Writes the file atomically.
bool results_write(const results *self, const char *path, failure *why);
