#include "bench/measure/job_timing.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "bench/measure/timing.h"
#include "bench/peers/peers.h"
#include "scenes/base/allocate.h"

// What becomes one row.
typedef struct contender {
    const bench_case *subject; // ours, or a peer's twin of it
    void *state;
    hit_tuning tuning;
    result_row row;
    double run_seconds; // the latest estimate of one run
    failure why;
} contender;

typedef struct contest {
    const plan *work;
    const plan_job *job;
    timing_effort effort;
    check ours;
    peer_case peers[PEER_COUNT];
    void *peer_states[PEER_COUNT];
    contender *contenders;
    size_t count;
} contest;

static bool rewind_contender(void *owner) {
    contender *self = owner;
    return case_rewind(self->subject, self->state, &self->tuning, &self->why);
}

static bool run_contender(void *owner) {
    contender *self = owner;
    const hit_status status = self->subject->methods->run(self->state, &self->tuning, NULL);
    return status == HIT_OK || case_status(status, &self->why);
}

static void disqualify(contender *self, const char *reason) {
    snprintf(self->row.error, sizeof self->row.error, "%.255s", reason);
    free(self->row.samples);
    self->row.samples = NULL;
    self->row.sample_count = 0;
}

static int place_team(const contest *self, const contender *next) {
    return bind_team(self->work->placement, next->tuning.threads);
}

static contender *enter(contest *self, const bench_case *subject, void *state,
                        const hit_tuning *tuning, const char *backend) {
    contender *added = &self->contenders[self->count++];
    *added = (contender){.subject = subject, .state = state, .tuning = *tuning};
    result_row *row = &added->row;
    snprintf(row->case_name, sizeof row->case_name, "%s", self->job->subject->name);
    snprintf(row->backend, sizeof row->backend, "%s", backend);
    row->size = self->job->input.size;
    row->threads = row->threads_asked = tuning->threads;
    row->peer = subject != self->job->subject;
    return added;
}

// Notes what the run that has just ended did.
static void describe_run(contender *self) {
    const case_methods *methods = self->subject->methods;
    self->row.items = fmax(1, (double)methods->items(self->state));
    if (methods->frames_per_run) {
        result_add_figure(&self->row, FRAMES_FIGURE, (double)methods->frames_per_run);
    }
    case_figure figures[MAX_CASE_FIGURES];
    const size_t count = methods->figures ? methods->figures(self->state, figures) : 0;
    for (size_t i = 0; i < count; i++) {
        result_add_figure(&self->row, figures[i].name, figures[i].value);
    }
}

static void enter_ours(contest *self, const hit_tuning *tuning, verdict golden) {
    const bench_case *subject = self->job->subject;
    contender *added =
        enter(self, subject, self->ours.state, tuning, case_backend_name(subject, tuning));
    if (golden == VERDICT_DIFFERENT) {
        disqualify(added, FAILED_VERIFICATION ": scalar differs from the golden digest");
        return;
    }
    added->row.threads = place_job_team(self->work, self->job, tuning);
    const double start = omp_get_wtime();
    if (check_tuning(&self->ours, tuning) != VERDICT_SAME) {
        disqualify(added, FAILED_VERIFICATION ": it differs from scalar");
        return;
    }
    added->run_seconds = omp_get_wtime() - start;
    snprintf(added->row.digest, sizeof added->row.digest, "%016" PRIx64, self->ours.expected);
    describe_run(added);
}

static void enter_peer(contest *self, size_t peer) {
    const plan_job *job = self->job;
    const bench_case *twin = &self->peers[peer].twin;
    failure why;
    bind_team(self->work->placement, job->input.threads);
    self->peer_states[peer] = twin->methods->create(twin, &job->input, &why);
    // The first backend's tunings hold each thread count once.
    int threads = 0;
    for (size_t i = 0; i < job->tuning_count && job->tunings[i].threads > threads; i++) {
        threads = job->tunings[i].threads;
        if (threads > 1 && !self->peers[peer].threaded) {
            break;
        }
        contender *added =
            enter(self, twin, self->peer_states[peer], &job->tunings[i], peer_names[peer]);
        added->row.threads = place_team(self, added);
        const double start = omp_get_wtime();
        if (added->state && case_run_once(twin, added->state, &added->tuning, NULL, &why)) {
            added->run_seconds = omp_get_wtime() - start;
            describe_run(added);
        } else {
            disqualify(added, why.message);
        }
    }
}

static bool time_runs(contender *self, double seconds, result_sample *sample) {
    const timed_work work = {self->subject->methods->rewind ? rewind_contender : NULL,
                             run_contender, self, self->row.threads > 1};
    sample->iterations = (int64_t)fmax(1, ceil(seconds / fmax(self->run_seconds, 1e-9)));
    const double start = omp_get_wtime();
    const bool fine = time_iterations(&work, sample->iterations, &sample->real_ns, &sample->cpu_ns);
    sample->real_ns = fmax(sample->real_ns, 1); // a run may be shorter than the clock's tick
    // Rewinding takes time too, and may take far more than the run.
    const double spent = (omp_get_wtime() - start) / (double)sample->iterations;
    self->run_seconds = fmax(sample->real_ns * 1e-9, work.prepare ? spent / 2 : 0);
    return fine;
}

static void take_turn(contest *self, contender *next) {
    const double seconds = self->effort.repetition_seconds;
    place_team(self, next);
    // A short lead-in wakes the team and the vector units, and brings the data to its cores.
    result_sample sample;
    const bool warm = next->run_seconds > 2 * seconds || time_runs(next, seconds / 8, &sample);
    if (warm && time_runs(next, seconds, &sample)) {
        result_add_sample(&next->row, sample);
    } else {
        disqualify(next, next->why.message);
    }
    // A race that the first run escaped may show after thousands.
    if (!next->row.peer && next->row.sample_count == 1 &&
        check_outputs(&self->ours, &next->tuning) != VERDICT_SAME) {
        disqualify(next, FAILED_VERIFICATION ": it differed from scalar while being timed");
    }
}

// Idle workers spin for a while, so small teams should follow large ones as seldom as can be.
static int by_team(const void *left, const void *right) {
    const contender *a = *(contender *const *)left, *b = *(contender *const *)right;
    return a->row.threads != b->row.threads ? a->row.threads - b->row.threads : (a > b) - (a < b);
}

// Each round gives everybody one repetition, so that a slow spell of the machine hits all alike.
static void run_rounds(contest *self) {
    const timing_effort effort = self->effort;
    contender **order = allocate(self->count, sizeof(contender *));
    for (size_t i = 0; i < self->count; i++) {
        order[i] = &self->contenders[i];
    }
    qsort(order, self->count, sizeof(contender *), by_team);
    const double start = omp_get_wtime();
    for (size_t round = 0; round < effort.most_repetitions; round++) {
        if (round >= effort.fewest_repetitions && omp_get_wtime() - start > effort.job_seconds) {
            break;
        }
        for (size_t i = 0; i < self->count; i++) {
            contender *next = order[round % 2 ? self->count - 1 - i : i];
            if (!next->row.error[0]) {
                take_turn(self, next);
            }
        }
    }
    free(order);
}

bool time_job(const plan *work, size_t job, timing_effort effort, verdict *golden, results *into,
              failure *why) {
    contest self = {.work = work, .job = &work->jobs[job], .effort = effort};
    const bench_case *subject = self.job->subject;
    if (!work->peers_only) {
        bind_team(work->placement, self.job->input.threads); // it touches the memory first
        if (!check_begin(&self.ours, subject, self.job->input, 0, why)) {
            return false;
        }
        if (job == 0 || self.job[-1].subject != subject) {
            *golden = check_golden(&self.ours);
        }
    }
    self.contenders = allocate(self.job->tuning_count * (1 + work->peer_count), sizeof(contender));
    for (size_t i = 0; !work->peers_only && i < self.job->tuning_count; i++) {
        enter_ours(&self, &self.job->tunings[i], *golden);
    }
    for (size_t peer = 0; peer < PEER_COUNT; peer++) {
        if (plan_has_peer(work, peer_names[peer]) &&
            peer_case_find(peer, subject, &self.peers[peer]) &&
            self.job->input.size <= self.peers[peer].twin.largest_size) {
            enter_peer(&self, peer);
        }
    }
    run_rounds(&self);

    for (size_t i = 0; i < self.count; i++) {
        results_add_row(into, &self.contenders[i].row);
    }
    for (size_t peer = 0; peer < PEER_COUNT; peer++) {
        if (self.peer_states[peer]) {
            self.peers[peer].twin.methods->destroy(self.peer_states[peer]);
        }
    }
    free(self.contenders);
    check_end(&self.ours);
    return true;
}
