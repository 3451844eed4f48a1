// A timeline in the Trace Event JSON format, which Perfetto opens.
#pragma once

#include <stdio.h>

#include "bench/profile/stages.h"

// Start with only `to` set. If that is NULL, every call does nothing.
typedef struct timeline {
    FILE *to;
    double origin;
    int process;
    size_t events, process_events;
} timeline;

// The frames that follow are shown together, as a process with this name.
void timeline_begin_group(timeline *self, const char *name, int threads);

// A group keeps its first frames only, up to about `most_events`, so that the file stays small.
void timeline_add_frame(timeline *self, const char *name, frame_record frame, size_t most_events);

void timeline_finish(timeline *self);
