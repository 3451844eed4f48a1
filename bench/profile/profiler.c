#include "bench/profile/profiler.h"

#include <omp.h>
#include <stdlib.h>

#include "bench/measure/statistics.h"
#include "scenes/base/allocate.h"

enum {
    FEWEST_FRAMES = 100, // for a 99th percentile that is not the worst
    MOST_FRAMES = 20000,
    TRACED_EVENTS = 5000,
    TRACED_CALLS = 100,
};
static const double SCENE_SECONDS = 0.3, KERNEL_SECONDS = 0.05, PATIENCE_SECONDS = 2;

frame_times frame_times_of(double *seconds, size_t count) {
    frame_times times = {.median = median_of(seconds, count)};
    times.percentile_99 = seconds[(99 * count + 99) / 100 - 1];
    times.worst = seconds[count - 1];
    for (size_t i = 0; i < count; i++) {
        times.mean += seconds[i] / (double)count;
    }
    return times;
}

// A stretch is the frames from one rewind to the next.
typedef struct profiler {
    profile_request request;
    const bench_case *subject;
    size_t stretch;
    counters *counters;
    double *seconds;
    size_t frames, capacity;
} profiler;

static bool take_frame(const profiler *self, hit_profile *spans, frame_record *frame,
                       failure *why) {
    const case_methods *methods = self->subject->methods;
    frame->begin = omp_get_wtime();
    const hit_status status = (methods->frame ? methods->frame : methods->run)(
        self->request.state, self->request.tuning, spans);
    frame->end = omp_get_wtime();
    return case_status(status, why);
}

static bool start_stretch(const profiler *self, failure *why) {
    return case_rewind(self->subject, self->request.state, self->request.tuning, why);
}

static bool time_stretch(profiler *self, failure *why) {
    self->seconds =
        reserve(self->seconds, &self->capacity, self->frames + self->stretch, sizeof(double));
    const size_t first = self->frames;
    bool fine = start_stretch(self, why);
    counters_run(self->counters, true);
    for (; fine && self->frames < first + self->stretch; self->frames++) {
        frame_record frame = {0};
        fine = take_frame(self, NULL, &frame, why);
        self->seconds[self->frames] = frame.end - frame.begin;
    }
    counters_run(self->counters, false);
    return fine;
}

static void digest_frames(const profiler *self, const frame_record *frames, size_t count,
                          case_profile *result) {
    const bool staged = self->subject->methods->frame != NULL;
    for (size_t i = 0; i < count; i++) {
        if (staged) {
            stages_add_frame(&result->stages, frames[i], self->request.team);
        }
        timeline_add_frame(self->request.trace, staged ? "frame" : "call", frames[i],
                           staged ? TRACED_EVENTS : TRACED_CALLS);
    }
}

// Spans are digested in batches, as doing so between frames would cool the caches and let the team
// fall asleep.
static bool record_stretch(const profiler *self, hit_profile *spans, case_profile *result,
                           failure *why) {
    frame_record *frames = allocate(self->stretch, sizeof *frames);
    bool fine = start_stretch(self, why);
    size_t batch = 0;
    for (size_t i = 0; fine && i < self->stretch; i++) {
        const size_t first = spans->count;
        frame_record *frame = &frames[batch++];
        fine = take_frame(self, spans, frame, why) &&
               (spans->count <= spans->capacity ||
                fail(why, "a frame has more than %zu spans", spans->capacity / 2));
        frame->spans = spans->spans + first;
        frame->span_count = spans->count - first;
        if (fine && (i + 1 == self->stretch || spans->count > spans->capacity / 2)) {
            digest_frames(self, frames, batch, result);
            batch = spans->count = 0;
        }
    }
    free(frames);
    return fine;
}

static bool has_enough(const profiler *self, double elapsed) {
    const double wanted = self->subject->methods->frame ? SCENE_SECONDS : KERNEL_SECONDS;
    if (self->request.frames) {
        return self->frames >= self->request.frames;
    }
    return self->frames >= MOST_FRAMES || elapsed > PATIENCE_SECONDS ||
           (self->frames >= FEWEST_FRAMES && elapsed > wanted);
}

bool profile_case(profile_request request, case_profile *result, failure *why) {
    const bench_case *subject = request.job->subject;
    const case_methods *methods = subject->methods;
    const size_t frames_per_run = methods->frame ? methods->frames_per_run : 1;
    *result = (case_profile){subject, request.job->input.size,
                             case_backend_name(subject, request.tuning), .threads = request.team};
    result->items = (double)methods->items(request.state) / (double)frames_per_run;
    profiler self = {request, subject, .stretch = frames_per_run};
    self.stretch = request.frames && methods->frame ? request.frames : frames_per_run;
    self.counters =
        counters_open(hardware_counters, HARDWARE_COUNTERS, request.team, &result->no_counters);
    if (self.counters) {
        result->no_counters.message[0] = '\0';
    }
    char *name = format_text("%s/%zu/%s/threads:%d", subject->name, result->size, result->backend,
                             request.team);
    timeline_begin_group(request.trace, name, request.team);
    free(name);

    hit_profile spans = {.capacity = methods->frame ? (size_t)request.team << 15 : 0};
    spans.spans = allocate(spans.capacity, sizeof *spans.spans);
    for (size_t i = 0; i < spans.capacity; i++) {
        spans.spans[i].stage = ""; // takes the page faults before any frame does
    }
    // Stretches with and without instrumentation take turns, so that their times can be compared.
    const double start = omp_get_wtime();
    bool fine = true;
    do {
        fine = time_stretch(&self, why) && record_stretch(&self, &spans, result, why);
    } while (fine && !has_enough(&self, omp_get_wtime() - start));

    if (fine) {
        result->frames = self.frames;
        result->times = frame_times_of(self.seconds, self.frames);
        for (size_t kind = 0; kind < HARDWARE_COUNTERS; kind++) {
            result->counted[kind] =
                counters_total(self.counters, kind) / (result->items * (double)self.frames);
        }
    }
    counters_close(self.counters);
    free(spans.spans);
    free(self.seconds);
    return fine;
}
