#include "backend/team.h"

#include <omp.h>

#include "lanes/float_mode.h"

// Returns the worker's last lap.
static double run_worker(worker self, void (*work)(worker *self, void *job), void *job) {
    const float_mode host = enter_float_mode();
    work(&self, job);
    leave_float_mode(host);
    return self.lap;
}

static double profile_clock(const hit_profile *profile) { return profile ? omp_get_wtime() : 0; }

// Records a wait that ends now, and returns that time.
static double end_wait(hit_profile *profile, int thread, double begin) {
    const double end = profile_clock(profile);
    hit_profile_add(profile, (hit_span){HIT_STAGE_WAITING, thread, begin, .end = end});
    return end;
}

void hit_team_run(int threads, hit_profile *profile, void (*work)(worker *self, void *job),
                  void *job) {
    double callers_lap = profile_clock(profile);
    if (threads <= 1) {
        run_worker((worker){.team_size = 1, .profile = profile, .lap = callers_lap}, work, job);
        return;
    }
#pragma omp parallel num_threads(threads)
    {
        worker self = {
            .index = omp_get_thread_num(), .team_size = omp_get_num_threads(), .profile = profile};
        // The caller waits for the team to start, and then for it to finish.
        self.lap = self.index == 0 ? end_wait(profile, 0, callers_lap) : profile_clock(profile);
        const double last_lap = run_worker(self, work, job);
        if (self.index == 0 && profile) {
            callers_lap = last_lap;
        }
    }
    end_wait(profile, 0, callers_lap);
}

void hit_team_wait(worker *self) {
    // A lone worker may be inside a parallel region of the host's, whose barrier this is not.
    if (self->team_size > 1) {
        const double begin = self->span.stage ? profile_clock(self->profile) : self->lap;
#pragma omp barrier
        self->lap = end_wait(self->profile, self->index, begin);
    }
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

item_range hit_team_share(const worker *self, size_t count, size_t grain) {
    const size_t grains = (count + grain - 1) / grain;
    const size_t index = (size_t)self->index, team_size = (size_t)self->team_size;
    return (item_range){smaller(grains * index / team_size * grain, count),
                        smaller(grains * (index + 1) / team_size * grain, count)};
}

void hit_stage_record(worker *self) {
    self->lap = self->span.end = omp_get_wtime();
    hit_profile_add(self->profile, self->span);
    self->span.stage = NULL;
}

void hit_profile_add(hit_profile *profile, hit_span span) {
    if (!profile) {
        return;
    }
    const size_t slot = __atomic_fetch_add(&profile->count, 1, __ATOMIC_RELAXED);
    if (slot < profile->capacity) {
        profile->spans[slot] = span;
    }
}

typedef struct batch {
    range_kernel kernel;
    const void *job;
    size_t count, chunk;
    size_t next; // the first item that no thread has taken
} batch;

static void run_even_share(worker *self, void *job) {
    const batch *work = job;
    const item_range share = hit_team_share(self, work->count, SHARE_GRAIN);
    work->kernel(work->job, share.begin, share.end);
}

static void run_chunks(worker *self, void *job) {
    (void)self;
    batch *work = job;
    size_t begin = 0;
    while ((begin = __atomic_fetch_add(&work->next, work->chunk, __ATOMIC_RELAXED)) < work->count) {
        work->kernel(work->job, begin, smaller(begin + work->chunk, work->count));
    }
}

void hit_run_batch(const hit_tuning *tuning, hit_family family, range_kernel kernel,
                   const void *job, size_t count) {
    const int threads = hit_tuning_threads(tuning, family, count);
    if (threads == 1) {
        const float_mode host = enter_float_mode();
        kernel(job, 0, count);
        leave_float_mode(host);
        return;
    }
    batch work = {kernel, job, count, smaller(tuning->chunk, count), 0};
    hit_team_run(threads, NULL, work.chunk ? run_chunks : run_even_share, &work);
}
