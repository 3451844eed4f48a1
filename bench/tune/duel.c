#include "bench/tune/duel.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "bench/cases/plan.h"
#include "bench/measure/paired.h"
#include "scenes/allocate.h"

static const double DUEL_RISK = 0.05;
enum { MOST_SAMPLES = 24 };

typedef struct prepared {
    trial of;
    uint64_t seed, digest;
    void *state;
} prepared;

struct arena {
    slice_timer *timer;
    prepared *inputs;
    size_t count, capacity;
    random_stream order;
    failure problem;
    bool saw_difference;
};

arena *arena_new(slice_timer *timer) {
    arena *self = allocate(1, sizeof *self);
    self->timer = timer;
    self->order = random_start(0, 0, 0);
    return self;
}

void arena_free(arena *self) {
    for (size_t i = 0; i < self->count; i++) {
        self->inputs[i].of.subject->methods->destroy(self->inputs[i].state);
    }
    free(self->inputs);
    free(self);
}

const failure *arena_problem(const arena *self) { return &self->problem; }
bool arena_saw_difference(const arena *self) { return self->saw_difference; }

static bool digest_under(const prepared *input, const hit_tuning *tuning, uint64_t *digest,
                         failure *why) {
    const bench_case *subject = input->of.subject;
    if (subject->methods->spoil) {
        subject->methods->spoil(input->state);
    }
    if (!case_run_once(subject, input->state, tuning, NULL, why)) {
        return false;
    }
    *digest = subject->methods->digest(input->state);
    return true;
}

static bool prepare(arena *self, trial wanted, const duel *bout, prepared *input) {
    for (size_t i = 0; i < self->count; i++) {
        *input = self->inputs[i];
        if (input->of.subject == wanted.subject && input->of.size == wanted.size &&
            input->seed == bout->seed) {
            return true;
        }
    }
    const int threads = bout->challenger.tuning.threads;
    const case_input request = {wanted.size, bout->seed, threads > 1 ? threads : 1};
    bind_team(bout->challenger.placement, request.threads);
    *input = (prepared){.of = wanted, .seed = bout->seed};
    input->state = wanted.subject->methods->create(wanted.subject, &request, &self->problem);
    if (!input->state) {
        return false;
    }
    const hit_tuning reference = hit_tuning_with(hit_backend_at(0), 1);
    const bool ran = digest_under(input, &reference, &input->digest, &self->problem);
    self->inputs = reserve(self->inputs, &self->capacity, self->count + 1, sizeof *self->inputs);
    self->inputs[self->count++] = *input;
    return ran;
}

typedef struct contest {
    slice_timer *timer;
    const tuning_file *settings[SIDES];
    prepared input;
    paired_sample last;
    double log_ratios[MOST_SAMPLES];
} contest;

static const hit_tuning *bind_side(const contest *self, pair_side side) {
    const tuning_file *settings = self->settings[side];
    bind_team(settings->placement, settings->tuning.threads > 1 ? settings->tuning.threads : 1);
    return &settings->tuning;
}

static bool time_side(void *owner, pair_side side, time_slice slice, double *seconds,
                      failure *why) {
    const contest *self = owner;
    return self->timer(self->input.of.subject, self->input.state, bind_side(self, side), slice,
                       seconds, why);
}

static bool verify(arena *self, const contest *entry) {
    for (pair_side side = BASE; side < SIDES; side++) {
        const hit_tuning *tuning = bind_side(entry, side);
        uint64_t digest = 0;
        if (!digest_under(&entry->input, tuning, &digest, &self->problem)) {
            return false;
        }
        if (digest != entry->input.digest) {
            self->saw_difference = true;
            return fail(&self->problem, "its results on %s with %d threads are not scalar's",
                        case_backend_name(entry->input.of.subject, tuning), tuning->threads);
        }
    }
    return true;
}

// Takes the trial's sample number `index`, unless the time is up.
static bool sample_trial(arena *self, const duel *bout, trial of, contest *entry, size_t index) {
    if (self->problem.message[0] || omp_get_wtime() >= bout->deadline) {
        return false;
    }
    entry->timer = self->timer;
    entry->settings[BASE] = &bout->holder;
    entry->settings[HEAD] = &bout->challenger;
    const bool ready = index > 0 || (prepare(self, of, bout, &entry->input) && verify(self, entry));
    if (!ready || !take_paired_sample(&(pairing){time_side, entry, &self->order}, &entry->last,
                                      &self->problem)) {
        return fail_at(&self->problem, "%s at size %zu", of.subject->name, of.size);
    }
    entry->log_ratios[index] = entry->last.log_ratio;
    return true;
}

bool is_gain(estimate change) {
    return -change.centre > fmax(change.margin, log1p(TUNING_MATTERS));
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
