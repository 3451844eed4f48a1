#include "bench/profile/stages.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"
#include "scenes/characters/troupe.h"

// A span's beginning or end.
typedef struct edge {
    double time;
    size_t stage;
    int change; // in the number of threads at that stage
} edge;

static int by_time(const void *left, const void *right) {
    const edge *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

// Stages past the last that fits are counted with it.
static size_t stage_index(stage_totals *self, const char *name) {
    for (size_t i = 0; i < self->stage_count; i++) {
        if (strcmp(self->stages[i].name, name) == 0) {
            return i;
        }
    }
    if (self->stage_count < MAX_STAGES) {
        self->stages[self->stage_count++].name = name;
    }
    return self->stage_count - 1;
}

static bool is_waiting(const char *stage) { return strcmp(stage, HIT_STAGE_WAITING) == 0; }

// Gives out the frame's time, a stretch between two edges at a time.
static void share_out(stage_totals *self, frame_record frame, edge *edges, double library_begins) {
    const size_t count = 2 * frame.span_count;
    qsort(edges, count, sizeof *edges, by_time);
    int threads_at[MAX_STAGES] = {0}, working = 0, waiting = 0;
    double now = frame.begin;
    for (const edge *next = edges; next < edges + count; next++) {
        const double stretch = next->time - now;
        const bool is_callers = working + waiting == 0 && now < library_begins;
        self->stages[0].seconds += is_callers ? stretch : 0;
        self->serial += is_callers || working == 1 ? stretch : 0;
        for (size_t i = 0; i < self->stage_count; i++) {
            if (threads_at[i] > 0 && is_waiting(self->stages[i].name) == (working == 0)) {
                self->stages[i].seconds += stretch * threads_at[i] / (working ? working : waiting);
            }
        }
        now = next->time;
        threads_at[next->stage] += next->change;
        *(is_waiting(self->stages[next->stage].name) ? &waiting : &working) += next->change;
    }
    self->stages[0].seconds += frame.end - now;
    self->serial += frame.end - now;
}

static void add_balance(const double *busy, int threads, double *mean, double *most) {
    double busiest = 0;
    for (int i = 0; i < threads; i++) {
        *mean += busy[i] / threads;
        busiest = fmax(busiest, busy[i]);
    }
    *most += busiest;
}

void stages_add_frame(stage_totals *self, frame_record frame, int threads) {
    stage_index(self, STAGE_CALLER);
    if (threads > 1) {
        stage_index(self, HIT_STAGE_WAITING);
    }
    self->frames++;
    self->whole += frame.end - frame.begin;
    edge *edges = allocate(2 * frame.span_count, sizeof *edges);
    const size_t team = (size_t)threads;
    double *busy = allocate((MAX_STAGES + 1) * team, sizeof *busy);
    double *busy_in_all = busy + MAX_STAGES * team, library_begins = frame.end;
    for (size_t i = 0; i < frame.span_count; i++) {
        const hit_span *span = &frame.spans[i];
        const size_t stage = stage_index(self, span->stage), thread = (size_t)span->thread % team;
        edges[2 * i] = (edge){span->begin, stage, 1};
        edges[2 * i + 1] = (edge){span->end, stage, -1};
        self->stages[stage].lanes_used += (double)span->lanes_used;
        self->stages[stage].lanes_offered += (double)span->lanes_offered;
        if (!is_waiting(span->stage)) {
            busy[stage * team + thread] += span->end - span->begin;
            busy_in_all[thread] += span->end - span->begin;
        }
        if (strcmp(span->stage, STAGE_ANIMATE) != 0) {
            library_begins = fmin(library_begins, span->begin);
        }
    }
    share_out(self, frame, edges, library_begins);
    for (size_t i = 0; i < self->stage_count; i++) {
        add_balance(busy + i * team, threads, &self->stages[i].busy, &self->stages[i].busiest);
    }
    add_balance(busy_in_all, threads, &self->busy, &self->busiest);
    free(edges);
    free(busy);
}

double stages_sum(const stage_totals *self) {
    double sum = 0;
    for (size_t i = 0; i < self->stage_count; i++) {
        sum += self->stages[i].seconds;
    }
    return sum;
}
