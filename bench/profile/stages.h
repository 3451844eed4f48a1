// Where the time of a series of frames went, worked out from their spans.
#pragma once

#include <hitbench/profile.h>

enum { MAX_STAGES = 32 };

// The calling thread's time before the library's first stage and after its last: the scene's
// forces, steering and equipment, and the call itself.
#define STAGE_CALLER "caller"

typedef struct stage_total {
    const char *name;
    double seconds;       // of the frames' time; stages that overlap share it
    double busy, busiest; // the time of the mean and of the busiest thread, summed over frames
    double lanes_used, lanes_offered;
} stage_total;

// All zero is no frames yet.
typedef struct stage_totals {
    stage_total stages[MAX_STAGES]; // in order of first appearance
    size_t stage_count, frames;
    double whole;         // the frames' time, measured around them
    double serial;        // while exactly one thread worked
    double busy, busiest; // as in a stage, over all stages
} stage_totals;

typedef struct frame_record {
    double begin, end;
    const hit_span *spans;
    size_t span_count;
} frame_record;

// Waiting counts as a stage only while no thread works.
void stages_add_frame(stage_totals *self, frame_record frame, int threads);

// The time in all stages. What is left of the whole lies between spans.
double stages_sum(const stage_totals *self);
