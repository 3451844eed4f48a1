#include "bench/profile/timeline.h"

#include <jansson.h>
#include <math.h>
#include <omp.h>

static void add_event(timeline *self, json_t *event) {
    fputs(self->events++ ? ",\n" : "{\"displayTimeUnit\": \"ns\", \"traceEvents\": [\n", self->to);
    json_dumpf(event, self->to, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(event);
    self->process_events++;
}

static void add_name(timeline *self, const char *of, int thread, json_t *name) {
    add_event(self, json_pack("{ss ss si si s{so}}", "ph", "M", "name", of, "pid", self->process,
                              "tid", thread, "args", "name", name));
}

// Viewers take a thread's number to be unique across processes.
static int thread_number(const timeline *self, int thread) {
    return self->process * 10000 + thread;
}

void timeline_begin_group(timeline *self, const char *name, int threads) {
    if (!self->to) {
        return;
    }
    self->origin = self->process++ ? self->origin : omp_get_wtime();
    add_name(self, "process_name", thread_number(self, 0), json_string(name));
    for (int i = 0; i < threads; i++) {
        add_name(self, "thread_name", thread_number(self, i), json_sprintf("thread %d", i));
    }
    self->process_events = 0;
}

static void add_slice(timeline *self, hit_span span) {
    // Viewers drop a slice that partly overlaps another. Stages abut, so each ends a nanosecond
    // early, in case a viewer rounds the next one's start down.
    const double begin = round((span.begin - self->origin) * 1e9);
    const double end = fmax(begin, round((span.end - self->origin) * 1e9) - 1);
    json_t *lanes = span.lanes_offered
                        ? json_pack("{sI sI}", "lanes_used", (json_int_t)span.lanes_used,
                                    "lanes_offered", (json_int_t)span.lanes_offered)
                        : NULL;
    add_event(self, json_pack("{ss ss si si sf sf so*}", "ph", "X", "name", span.stage, "pid",
                              self->process, "tid", thread_number(self, span.thread), "ts",
                              begin / 1000, "dur", (end - begin) / 1000, "args", lanes));
}

void timeline_add_frame(timeline *self, const char *name, frame_record frame, size_t most_events) {
    if (self->to && self->process_events < most_events) {
        add_slice(self, (hit_span){name, 0, frame.begin, .end = frame.end});
        for (size_t i = 0; i < frame.span_count; i++) {
            add_slice(self, frame.spans[i]);
        }
    }
}

void timeline_finish(timeline *self) {
    if (self->to) {
        fputs(self->events ? "\n]}\n" : "{\"traceEvents\": []}\n", self->to);
    }
}
