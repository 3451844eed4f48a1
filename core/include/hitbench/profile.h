// Where the time of a world's step or a crowd's update goes.
#ifndef HITBENCH_PROFILE_H
#define HITBENCH_PROFILE_H

#include <hitbench/base.h>

// The stage of a span in which a thread of a team waits for the others.
#define HIT_STAGE_WAITING "waiting"

// One thread's work on one stage, without its wait for the others.
typedef struct hit_span {
    const char *stage; // in static storage
    int thread;
    double begin, end;      // seconds on OpenMP's clock, omp_get_wtime
    uint64_t lanes_used;    // lanes that held an item, over the stage's vector passes
    uint64_t lanes_offered; // all lanes of those passes; zero for a stage that has none
} hit_span;

// Spans are appended to the caller's array. `count` goes on rising once that is full, so a count
// above `capacity` tells how much room was needed. Set it to zero to start again.
typedef struct hit_profile {
    hit_span *spans;
    size_t capacity;
    size_t count;
} hit_profile;

// Appends a span, such as one of the host's own. Several threads may call it at once.
HIT_API void hit_profile_add(hit_profile *profile, hit_span span);

#endif
