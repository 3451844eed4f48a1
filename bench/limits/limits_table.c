#include "bench/limits/limits_table.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "bench/limits/peaks.h"
#include "bench/limits/work.h"
#include "bench/measure/topology.h"
#include "bench/report/table.h"
#include "kernels/kernel_set.h"
#include "scenes/base/allocate.h"

enum { MAX_LEVELS = 6, LEAST_RUNS = 3, LEAST_MEMORY_BYTES = 256 << 20 };

static const double seconds_a_kernel = 0.02, giga = 1e9;

// A working set for each cache of the first thread's processor, and then for main memory.
static size_t working_sets(placement policy, size_t bytes[MAX_LEVELS]) {
    const processor_order order = topology_order(this_topology(), policy);
    size_t count = 0;
    for (hwloc_obj_t at = order.processors[0]; at && count + 1 < MAX_LEVELS; at = at->parent) {
        if (hwloc_obj_type_is_dcache(at->type) && at->attr->cache.size > 0) {
            bytes[count++] = (size_t)at->attr->cache.size / 2;
        }
    }
    free(order.processors);
    const size_t beyond = count ? 8 * bytes[count - 1] : 0;
    bytes[count] = beyond > LEAST_MEMORY_BYTES ? beyond : LEAST_MEMORY_BYTES;
    return count + 1;
}

static void print_peaks(const arithmetic_peak *peaks, placement policy, FILE *to) {
    size_t bytes[MAX_LEVELS];
    const size_t levels = working_sets(policy, bytes);
    table *rows = table_new("lr");
    table_cell(rows, "backend");
    table_cell(rows, "Gop/s");
    table_cell(rows, "Gdiv/s");
    table_cell(rows, "Gsqrt/s");
    for (size_t level = 1; level < levels; level++) {
        table_cell(rows, "L%zu GB/s", level);
    }
    table_row(rows, (const char *[]){"memory GB/s", NULL});
    for (size_t i = 0; i < hit_backend_count(); i++) {
        if (peaks[i].operations == 0) {
            continue;
        }
        table_cell(rows, "%s", hit_backend_name(hit_backend_at(i)));
        table_cell(rows, "%s", three_digits(peaks[i].operations / giga).text);
        table_cell(rows, "%s", three_digits(peaks[i].divisions / giga).text);
        table_cell(rows, "%s", three_digits(peaks[i].roots / giga).text);
        for (size_t level = 0; level < levels; level++) {
            const double bandwidth = measure_bandwidth(hit_backend_at(i), bytes[level]);
            table_cell(rows, "%s", three_digits(bandwidth / giga).text);
        }
        table_end_row(rows);
    }
    fputs("\nThe peaks of one core: unfused additions and multiplications, and reading\n\n", to);
    table_print(rows, to);
    table_free(rows);
}

// The best time, as the peaks are the best too. Zero if a run fails.
static double best_seconds(const bench_case *subject, void *state, const hit_tuning *tuning,
                           failure *why) {
    double best = INFINITY;
    const double deadline = omp_get_wtime() + seconds_a_kernel;
    for (int runs = 0; runs < LEAST_RUNS || omp_get_wtime() < deadline; runs++) {
        const double start = omp_get_wtime();
        if (!case_run_once(subject, state, tuning, NULL, why)) {
            return 0;
        }
        best = fmin(best, omp_get_wtime() - start);
    }
    return best;
}

// The least time that an item could take, and what sets it.
typedef struct limit {
    double seconds;
    const char *name;
} limit;

static limit binding_limit(work item, arithmetic_peak peak, double bandwidth) {
    const limit limits[] = {
        {(item.operations + item.divisions + item.roots) / peak.operations, "arithmetic"},
        {item.divisions / peak.divisions + item.roots / peak.roots, "divider"},
        // Writes may travel beside the reads, so only the reads set a sure limit.
        {item.bytes_read / bandwidth, "bandwidth"},
    };
    limit binding = limits[0];
    for (size_t i = 1; i < sizeof limits / sizeof *limits; i++) {
        binding = limits[i].seconds > binding.seconds ? limits[i] : binding;
    }
    return binding;
}

static bool add_job(table *rows, const plan_job *job, arithmetic_peak *peaks, failure *why) {
    const bench_case *subject = job->subject;
    work item;
    void *state = count_work(subject, &job->input, &item, why)
                      ? subject->methods->create(subject, &job->input, why)
                      : NULL;
    if (!state) {
        return false;
    }
    const double items = (double)subject->methods->items(state);
    const hit_backend *backend = NULL;
    double seconds = 1;
    for (size_t i = 0; i < job->tuning_count && seconds > 0; i++) {
        if (backend == hit_tuning_backend(&job->tunings[i], subject->family)) {
            continue;
        }
        backend = hit_tuning_backend(&job->tunings[i], subject->family);
        arithmetic_peak *peak = &peaks[backend->slot];
        if (peak->operations == 0) {
            *peak = measure_arithmetic_peak(backend);
        }
        const hit_tuning alone = hit_tuning_with(backend, 1);
        seconds = best_seconds(subject, state, &alone, why) / items;
        const double bytes = item.bytes_read + item.bytes_written;
        const double bandwidth = measure_bandwidth(backend, (size_t)(bytes * items));
        const limit binding = binding_limit(item, *peak, bandwidth);
        table_cell(rows, "%s", subject->name);
        table_cell(rows, "%s", hit_backend_name(backend));
        table_cell(rows, "%s", with_commas(job->input.size).text);
        table_cell(rows, "%.0f", item.operations);
        table_cell(rows, "%.1f", item.divisions + item.roots);
        table_cell(rows, "%.0f", item.bytes_read);
        table_cell(rows, "%s", three_digits(seconds * giga).text);
        table_cell(rows, "%.0f%%", 100 * binding.seconds / seconds);
        table_row(rows, (const char *[]){binding.name, NULL});
    }
    subject->methods->destroy(state);
    return seconds > 0;
}

bool print_limits(const plan *chosen, FILE *to, failure *why) {
    arithmetic_peak *peaks = allocate(hit_backend_count(), sizeof *peaks);
    table *rows = table_new("llrrrrrrl");
    table_row(rows, (const char *[]){"case", "backend", "size", "ops", "div+sqrt", "bytes read",
                                     "ns", "share", "of the limit", NULL});
    bind_team(chosen->placement, 1);
    bool fine = true, any_counted = false;
    for (size_t i = 0; i < chosen->job_count && fine; i++) {
        if (work_is_counted(chosen->jobs[i].subject)) {
            any_counted = true;
            fine = add_job(rows, &chosen->jobs[i], peaks, why);
        }
    }
    if (fine && any_counted) {
        print_peaks(peaks, chosen->placement, to);
        fputs("\nEach kernel's work an item, and its best time on one thread\n\n", to);
        table_print(rows, to);
    }
    table_free(rows);
    free(peaks);
    return fine;
}
