#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "bench/cli/command.h"
#include "bench/cli/selectors.h"
#include "bench/measure/job_timing.h"
#include "bench/peers/peer_table.h"
#include "bench/report/format.h"
#include "bench/report/progress.h"
#include "bench/report/run_context.h"
#include "bench/report/run_table.h"
#include "bench/tune/tuning_file.h"
#include "scenes/files/output_file.h"

#define DEFAULT_OUT "hitbench-results.json"

static char *out_path, *repetitions, *min_time;

static const struct poptOption options[] = {
    {"out", 'o', POPT_ARG_STRING, &out_path, 0,
     "The result file, or - for standard output (default: " DEFAULT_OUT ")", "FILE"},
    {"peers", 0, POPT_ARG_NONE, &given_selectors.peers, 0,
     "Also time the other engines whose adapters were built", NULL},
    {"repetitions", 0, POPT_ARG_STRING, &repetitions, 0,
     "Of each timing (default: 9, or as few as 3 of a slow case)", "N"},
    {"min-time", 0, POPT_ARG_STRING, &min_time, 0, "How long a repetition lasts (default: 0.004)",
     "SECONDS"},
    SELECTOR_OPTIONS,
    POPT_TABLEEND};

static bool read_effort(timing_effort *effort, failure *why) {
    *effort = (timing_effort){.repetition_seconds = 0.004, .job_seconds = 1};
    uint64_t count = 0;
    if (!option_whole("--repetitions", repetitions, 1, 10000, &count, why) ||
        !option_number("--min-time", min_time, 0, 60, &effort->repetition_seconds, why)) {
        return false;
    }
    effort->fewest_repetitions = count ? count : 3;
    effort->most_repetitions = count ? count : 9;
    return true;
}

static json_t *lists_json(char *const *lists) {
    json_t *json = lists ? json_array() : NULL;
    for (; lists && *lists; lists++) {
        json_array_append_new(json, json_string(*lists));
    }
    return json;
}

// The shards of one run must agree on this. A path that is not UTF-8 is left out.
static json_t *selection_json(const selectors *chosen) {
    return json_pack("{so* so* so* so* so* so* sb}", "filter", json_string(chosen->filter), "scene",
                     json_string(chosen->scene), "pairs", json_string(chosen->pairs), "backend",
                     lists_json(chosen->backends), "size", lists_json(chosen->sizes), "threads",
                     lists_json(chosen->threads), "full", chosen->full);
}

static void start_results(const plan *work, results *run) {
    json_t *context = run_context_json(work);
    json_object_set_new(context, "selection", selection_json(&given_selectors));
    if (given_selectors.tuning) {
        const tuning_file tuned = {work->base, work->placement};
        json_object_set_new(context, "tuning",
                            tuning_file_json(&tuned, this_topology()->processor));
    }
    results_set_context(run, context);
}

// A lone thread whose CPU time falls short of its real time was kept waiting for its processor.
static void note_interference(results *run) {
    double share = 0, count = 0;
    for (const result_row *row = run->rows; row < run->rows + run->row_count; row++) {
        for (size_t i = 0; row->threads == 1 && i < row->sample_count; i++) {
            share += row->samples[i].cpu_ns < 0.9 * row->samples[i].real_ns;
            count++;
        }
    }
    if (share > 0.2 * count) {
        json_array_append_new(
            json_object_get(run->context.json, "warnings"),
            json_sprintf("other work took the processor during %.0f%% of the repetitions",
                         100 * share / count));
    }
}

// Tells of the rows without a time, and of what may have spoilt the others.
static exit_code judge(const results *run, failure *why) {
    print_context_warnings(run->context.json);
    size_t different = 0, failed = 0;
    for (const result_row *row = run->rows; row < run->rows + run->row_count; row++) {
        if (result_failed_verification(row)) {
            different++;
        } else if (row->error[0]) {
            failed++;
            warn_user("%s: %s", result_row_name(row).text, row->error);
        }
    }
    if (different + failed > 0) {
        fail(why, "%zu of %zu rows %s and were not timed", different ? different : failed,
             run->row_count, different ? FAILED_VERIFICATION : "failed");
    }
    return different ? EXIT_DIFFERENT : failed ? EXIT_UNDECIDED : EXIT_FINE;
}

// Nobody named the default file, so nobody asked for it to be replaced.
static bool keep_older_results(failure *why) {
    for (int number = 1; access(DEFAULT_OUT, F_OK) == 0; number++) {
        char backup[64];
        snprintf(backup, sizeof backup, DEFAULT_OUT ".~%d~", number);
        if (access(backup, F_OK) != 0) {
            if (rename(DEFAULT_OUT, backup) != 0) {
                return fail(why, "cannot keep " DEFAULT_OUT " as %s: %s", backup, strerror(errno));
            }
            fprintf(stderr, "Kept the older results as %s\n", backup);
        }
    }
    return true;
}

static exit_code finish(results *run, const char *path, failure *why) {
    note_interference(run);
    const bool piped = is_standard_output(path);
    FILE *to = piped ? stderr : stdout;
    // The file comes first: a reader such as head may end the program while it prints.
    const bool written = (out_path || keep_older_results(why)) && results_write(run, path, why);
    print_run_table(run, to);
    print_peer_table(run, to);
    fflush(to);
    if (written && !piped) {
        print_sentence(FORMAT_TABLE, stderr, "Wrote %s", path);
    }
    return written ? judge(run, why) : EXIT_BAD_INPUT;
}

// A job that cannot run costs only its own rows.
static void add_failed_job(const plan_job *job, const failure *cause, results *run) {
    for (size_t i = 0; i < job->tuning_count; i++) {
        const int threads = job->tunings[i].threads;
        result_row row = {.size = job->input.size, .threads_asked = threads, .threads = threads};
        snprintf(row.case_name, sizeof row.case_name, "%s", job->subject->name);
        snprintf(row.backend, sizeof row.backend, "%s",
                 case_backend_name(job->subject, &job->tunings[i]));
        snprintf(row.error, sizeof row.error, "%.255s", cause->message);
        results_add_row(run, &row);
    }
}

static bool time_plan(const plan *work, timing_effort effort, results *run, failure *why) {
    verdict golden = VERDICT_SAME;
    for (size_t i = 0; i < work->job_count; i++) {
        failure cause;
        progress_show("verifying and timing", work, i);
        if (!time_job(work, i, effort, &golden, run, &cause)) {
            if (run->row_count == 0) {
                *why = cause;
                return false;
            }
            add_failed_job(&work->jobs[i], &cause, run);
        }
    }
    return run->row_count > 0 ||
           fail(why, "--backend names only peers, and none of them runs these cases and threads");
}

static void note_idle_peers(const plan *work, const results *run) {
    bool timed = false;
    for (size_t i = 0; i < run->row_count; i++) {
        timed |= run->rows[i].peer;
    }
    if (work->peer_count > 0 && !timed) {
        warn_user("no peer runs these cases, sizes and threads; docs/peers.md lists what they run");
    }
}

static exit_code run(operands given, failure *why) {
    (void)given;
    const char *path = out_path ? out_path : DEFAULT_OUT;
    timing_effort effort;
    given_selectors.allow_peers = true;
    given_selectors.job_per_team = spans_numa_nodes();
    plan *work =
        read_effort(&effort, why) && check_output_path(&given_selectors, "--out", path, why)
            ? plan_from_selectors(&given_selectors, why)
            : NULL;
    if (!work) {
        return EXIT_BAD_INPUT;
    }
    results timed = {0};
    start_results(work, &timed);
    const bool fine = time_plan(work, effort, &timed, why);
    progress_clear();
    if (fine) {
        note_idle_peers(work, &timed);
    }
    const exit_code code = fine ? finish(&timed, path, why) : EXIT_BAD_INPUT;
    results_free(&timed);
    plan_destroy(work);
    return code;
}

const command run_command = {
    .name = "run",
    .summary = "Verify the cases, then time them; print a table and write a result file",
    .details =
        "What differs from scalar or from the golden digests is not timed, and the exit code\n"
        "is then 3. With no selectors it takes about a minute.",
    .example = "hitbench run\n"
               "hitbench run --filter 'sweep/.*obb' --size 65536 --threads 1 --out sweeps.json\n"
               "hitbench run --pairs my_pairs.jsonl --backend scalar,avx2\n"
               "hitbench run --shard 2/4 --out shard2.json",
    .options = options,
    .run = run,
};
