#include "bench/measure/paired.h"

#include <math.h>
#include <omp.h>
#include <sys/resource.h>
#include <time.h>

#include "bench/cases/plan.h"
#include "bench/measure/statistics.h"

// A slice is far shorter than the scheduler's, so that most run undisturbed.
static const double SLICE_SECONDS = 150e-6;
static const double SAMPLE_SECONDS = 3e-3;   // what a side's rounds add up to, within the limits
static const double WARM_UP_BELOW = 1e-3;    // a longer run refills the caches in no time
enum { FEWEST_ROUNDS = 2, MOST_ROUNDS = 8 }; // even, so that each side goes first equally often

typedef struct clocks {
    double wall, processor;
    long sleeps;
} clocks;

static clocks read_clocks(void) {
    struct rusage usage;
    struct timespec processor;
    getrusage(RUSAGE_THREAD, &usage);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &processor);
    return (clocks){omp_get_wtime(), (double)processor.tv_sec + (double)processor.tv_nsec * 1e-9,
                    usage.ru_nvcsw};
}

// The time that other programs took from a lone thread is not the code's fault. Sleeping and
// waiting for a team are.
static double seconds_since(clocks start, bool alone) {
    const clocks end = read_clocks();
    const double wall = end.wall - start.wall, processor = end.processor - start.processor;
    return alone && end.sleeps == start.sleeps && processor > 0 ? fmin(wall, processor) : wall;
}

static bool time_runs(const bench_case *subject, void *state, const hit_tuning *tuning, size_t runs,
                      double *seconds, failure *why) {
    const case_methods *methods = subject->methods;
    const size_t in_a_row = methods->rewind ? 1 : runs;
    *seconds = 0;
    for (size_t done = 0; done < runs; done += in_a_row) {
        if (!case_rewind(subject, state, tuning, why)) {
            return false;
        }
        hit_status status = HIT_OK;
        const clocks start = read_clocks();
        for (size_t run = 0; run < in_a_row && status == HIT_OK; run++) {
            status = methods->run(state, tuning, NULL);
        }
        *seconds += seconds_since(start, tuning->threads <= 1) / (double)runs;
        if (!case_status(status, why)) {
            return false;
        }
    }
    return true;
}

bool time_case_slice(const bench_case *subject, void *state, const hit_tuning *tuning,
                     time_slice slice, double *seconds, failure *why) {
    return (!slice.warm_up || time_runs(subject, state, tuning, 1, seconds, why)) &&
           time_runs(subject, state, tuning, slice.runs, seconds, why);
}

// A first guess at a run's length. A short run is mostly the clock and cold caches, so it is
// repeated until the slice has a fair length.
static bool guess_seconds(const pairing *sides, paired_sample *sample, failure *why) {
    for (pair_side side = BASE; side < SIDES; side++) {
        double *seconds = &sample->seconds[side];
        time_slice slice = {.runs = 1};
        do {
            if (!sides->time(sides->owner, side, slice, seconds, why)) {
                return false;
            }
            slice.runs *= 4;
        } while (*seconds * (double)slice.runs < SLICE_SECONDS);
    }
    return true;
}

bool take_paired_sample(const pairing *sides, paired_sample *sample, failure *why) {
    if (sample->seconds[BASE] == 0 && !guess_seconds(sides, sample, why)) {
        return false;
    }
    const double run = (sample->seconds[BASE] + sample->seconds[HEAD]) / 2;
    const time_slice slice = {(size_t)ceil(SLICE_SECONDS / run), run < WARM_UP_BELOW};
    const double affordable = SAMPLE_SECONDS / (run * (double)slice.runs);
    const size_t rounds = (size_t)fmin(fmax(affordable, FEWEST_ROUNDS), MOST_ROUNDS) / 2 * 2;

    double seconds[SIDES][MOST_ROUNDS], log_ratios[MOST_ROUNDS];
    uint32_t first = 0;
    for (size_t round = 0; round < rounds; round++) {
        first = round % 2 ? !first : random_below(sides->order, SIDES);
        for (uint32_t turn = 0; turn < SIDES; turn++) {
            const pair_side side = (pair_side)(first ^ turn);
            if (!sides->time(sides->owner, side, slice, &seconds[side][round], why)) {
                return false;
            }
        }
        log_ratios[round] = log(seconds[HEAD][round] / seconds[BASE][round]);
    }
    *sample = (paired_sample){median_of(log_ratios, rounds),
                              {median_of(seconds[BASE], rounds), median_of(seconds[HEAD], rounds)}};
    return true;
}
