// Running work on OpenMP threads, each under the default floating-point mode.
#pragma once

#include <hitbench/profile.h>
#include <hitbench/tuning.h>

typedef struct item_range {
    size_t begin, end;
} item_range;

// Threads split items at multiples of this: whole vectors, and whole cache lines of byte flags.
enum { SHARE_GRAIN = 64 };

// One thread's place in a team.
typedef struct worker {
    int index, team_size; // the team that OpenMP really gave
    hit_profile *profile; // NULL unless profiling
    double lap;           // when its last stage or wait ended, which is when the next begins
    hit_span span;        // the stage under way
} worker;

// Runs `work` once on each of up to `threads` threads. One thread makes no call into OpenMP.
void hit_team_run(int threads, hit_profile *profile, void (*work)(worker *self, void *job),
                  void *job);

// Waits until the whole team has got here.
void hit_team_wait(worker *self);

// This worker's even share of `count` items, split at multiples of `grain`.
item_range hit_team_share(const worker *self, size_t count, size_t grain);

void hit_stage_record(worker *self);

// Brackets a worker's part of a stage. Between them it may add to self->span's lane counts.
static inline void hit_stage_begin(worker *self, const char *stage) {
    if (self->profile) {
        self->span = (hit_span){.stage = stage, .thread = self->index, .begin = self->lap};
    }
}

static inline void hit_stage_end(worker *self) {
    if (self->profile) {
        hit_stage_record(self);
    }
}

// Runs a kernel over items [0, count), threaded and chunked as the tuning says.
typedef void (*range_kernel)(const void *job, size_t begin, size_t end);
void hit_run_batch(const hit_tuning *tuning, hit_family family, range_kernel kernel,
                   const void *job, size_t count);
