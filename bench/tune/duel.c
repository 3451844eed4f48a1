#include "bench/tune/duel.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "bench/cases/verification.h"
#include "scenes/base/allocate.h"

static const double DUEL_RISK = 0.05;
enum { MOST_SAMPLES = 24 };

struct arena {
    slice_timer *timer;
    check *inputs;
    size_t count, capacity;
    random_stream order;
    failure problem;
    bool saw_difference, saw_bad_input;
};

arena *arena_new(slice_timer *timer) {
    arena *self = allocate(1, sizeof *self);
    self->timer = timer;
    self->order = random_start(0, 0, 0);
    return self;
}

void arena_free(arena *self) {
    for (size_t i = 0; i < self->count; i++) {
        check_end(&self->inputs[i]);
    }
    free(self->inputs);
    free(self);
}

const failure *arena_problem(const arena *self) { return &self->problem; }
bool arena_saw_difference(const arena *self) { return self->saw_difference; }
bool arena_saw_bad_input(const arena *self) { return self->saw_bad_input; }

static bool prepare(arena *self, trial wanted, const duel *bout, check *input) {
    for (size_t i = 0; i < self->count; i++) {
        *input = self->inputs[i];
        if (input->subject == wanted.subject && input->input.size == wanted.size &&
            input->input.seed == bout->seed) {
            return true;
        }
    }
    const int threads = bout->challenger.tuning.threads;
    bind_team(bout->challenger.placement, threads);
    if (!check_begin(input, wanted.subject, (case_input){wanted.size, bout->seed, threads}, 0,
                     &self->problem)) {
        self->saw_bad_input = true;
        return false;
    }
    self->inputs = reserve(self->inputs, &self->capacity, self->count + 1, sizeof *self->inputs);
    self->inputs[self->count++] = *input;
    return true;
}

typedef struct contest {
    slice_timer *timer;
    const tuning_file *settings[SIDES];
    check input;
    paired_sample last;
    double log_ratios[MOST_SAMPLES];
} contest;

static const hit_tuning *bind_side(const contest *self, pair_side side) {
    const tuning_file *settings = self->settings[side];
    bind_team(settings->placement, settings->tuning.threads);
    return &settings->tuning;
}

static bool time_side(void *owner, pair_side side, time_slice slice, double *seconds,
                      failure *why) {
    const contest *self = owner;
    return self->timer(self->input.subject, self->input.state, bind_side(self, side), slice,
                       seconds, why);
}

static bool verify(arena *self, contest *entry) {
    for (pair_side side = BASE; side < SIDES && !self->saw_difference; side++) {
        self->saw_difference = check_tuning(&entry->input, bind_side(entry, side)) != VERDICT_SAME;
    }
    return !self->saw_difference || fail(&self->problem, "a setting changed its results");
}

// Takes the trial's sample number `index`, unless the time is up.
static bool sample_trial(arena *self, const duel *bout, trial of, contest *entry, size_t index) {
    if (self->problem.message[0] || omp_get_wtime() >= bout->deadline) {
        return false;
    }
    entry->timer = self->timer;
    entry->settings[BASE] = &bout->holder;
    entry->settings[HEAD] = &bout->challenger;
    if (index == 0 && !prepare(self, of, bout, &entry->input)) {
        return false;
    }
    const bool ready = index > 0 || verify(self, entry);
    if (!ready || !take_paired_sample(&(pairing){time_side, entry, &self->order}, &entry->last,
                                      &self->problem)) {
        return fail_at(&self->problem, "%s at size %zu", of.subject->name, of.size);
    }
    entry->log_ratios[index] = entry->last.log_ratio;
    return true;
}

bool is_gain(estimate change) {
    return change.centre < 0 && change_matters(change, TUNING_MATTERS);
}
static bool is_loss(estimate change) { return is_gain((estimate){-change.centre, change.margin}); }

bool challenger_loses(duel_result result) { return is_loss(result.worst); }
bool challenger_wins(duel_result result) {
    return is_gain(result.overall) && !is_loss(result.worst);
}

static bool is_worse(estimate a, estimate b) {
    return is_loss(a) == is_loss(b) ? a.centre > b.centre : is_loss(a);
}

static bool is_clear(duel_result result) {
    const double matters = log1p(TUNING_MATTERS);
    const bool overall_clear = fabs(result.overall.centre + matters) > result.overall.margin;
    return overall_clear && (is_loss(result.worst) || result.worst.centre < matters);
}

// Takes sample number `index` of every trial, and only then updates the result.
static bool sample_trials(arena *self, const duel *bout, contest *entries, double *means,
                          size_t index, duel_result *result) {
    const double trials = (double)bout->trial_count;
    duel_result next = {0};
    for (size_t i = 0; i < bout->trial_count; i++) {
        if (!sample_trial(self, bout, bout->trials[i], &entries[i], index)) {
            return false;
        }
        means[index] += entries[i].last.log_ratio / trials;
        const estimate own =
            sequential_estimate(entries[i].log_ratios, index + 1, DUEL_RISK / trials);
        if (i == 0 || is_worse(own, next.worst)) {
            next.worst = own;
            next.worst_trial = i;
        }
    }
    next.overall = sequential_estimate(means, index + 1, DUEL_RISK);
    *result = next;
    return true;
}

duel_result run_duel(arena *self, const duel *bout) {
    duel_result result = {{0, INFINITY}, {0, INFINITY}, 0};
    contest *entries = allocate(bout->trial_count, sizeof *entries);
    double means[MOST_SAMPLES] = {0};
    bool going = bout->trial_count > 0;
    for (size_t index = 0; going && index < MOST_SAMPLES; index++) {
        going = sample_trials(self, bout, entries, means, index, &result) && !is_clear(result);
    }
    free(entries);
    return result;
}
