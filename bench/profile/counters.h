// The kernel's performance counters, summed over an OpenMP team, in user mode only.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "scenes/base/failure.h"

// The type and config of perf_event_open(2).
typedef struct counter_kind {
    const char *name;
    uint32_t type;
    uint64_t config;
} counter_kind;

enum { CYCLES, INSTRUCTIONS, BRANCH_MISSES, CACHE_MISSES, HARDWARE_COUNTERS };
extern const counter_kind hardware_counters[HARDWARE_COUNTERS];

typedef struct counters counters;

// They start stopped. Returns NULL, with the reason, if the kernel offers none of the kinds.
counters *counters_open(const counter_kind *kinds, size_t count, int threads, failure *why);

// Both take NULL too, and are for the thread that opened the counters.
void counters_run(counters *self, bool running);
void counters_close(counters *self);

// NAN for a kind that was not counted.
double counters_total(const counters *self, size_t kind);
