#include <stdlib.h>

#include "bench/cases/verification.h"
#include "bench/cli/command.h"
#include "bench/cli/selectors.h"
#include "bench/limits/limits_table.h"
#include "bench/profile/profile_report.h"
#include "bench/report/progress.h"
#include "bench/report/run_context.h"
#include "scenes/base/allocate.h"
#include "scenes/files/output_file.h"

static char *trace_path, *frames_text;
static int as_json;

static const struct poptOption options[] = {
    {"trace", 0, POPT_ARG_STRING, &trace_path, 0, "Write a timeline that Perfetto opens", "FILE"},
    {"frames", 0, POPT_ARG_STRING, &frames_text, 0,
     "Take this many frames in a row (default: those that run times, repeated)", "N"},
    {"json", 0, POPT_ARG_NONE, &as_json, 0, "Print JSON, without the machine's limits", NULL},
    SELECTOR_OPTIONS,
    POPT_TABLEEND};

typedef struct profiling_run {
    const plan *work;
    uint64_t frames;
    timeline trace;
    case_profile *profiles;
    size_t count;
} profiling_run;

static exit_code profile_job(profiling_run *self, const plan_job *job, failure *why) {
    check verified;
    bind_team(self->work->placement, job->input.threads);
    if (!check_begin(&verified, job->subject, job->input, 0, why)) {
        return EXIT_BAD_INPUT;
    }
    exit_code code = EXIT_FINE;
    for (size_t i = 0; code == EXIT_FINE && i < job->tuning_count; i++) {
        const hit_tuning *tuning = &job->tunings[i];
        const int team = place_job_team(self->work, job, tuning);
        const profile_request request = {job,  verified.state, tuning,
                                         team, self->frames,   &self->trace};
        if (i > 0 && tuning->threads > tuning[-1].threads &&
            team == self->profiles[self->count - 1].threads) {
            continue; // no more threads ran than in the profile before
        }
        if (check_tuning(&verified, tuning) != VERDICT_SAME) {
            code = EXIT_DIFFERENT;
        } else if (!profile_case(request, &self->profiles[self->count++], why)) {
            code = EXIT_BAD_INPUT;
        }
    }
    check_end(&verified);
    return code;
}

static bool report(const profiling_run *self, failure *why) {
    json_t *context = run_context_json(self->work);
    bool fine = true;
    if (as_json) {
        json_t *json = json_pack("{sO so}", "context", context, "profiles",
                                 profiles_json(self->profiles, self->count));
        json_dumpf(json, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        putchar('\n');
        json_decref(json);
    } else {
        print_profiles(self->profiles, self->count, stdout);
        fflush(stdout);
        fine = print_limits(self->work, stdout, why);
    }
    print_context_warnings(context);
    json_decref(context);
    return fine;
}

static exit_code profile_plan(profiling_run *self, failure *why) {
    output_file *file = trace_path ? output_open(trace_path, why) : NULL;
    if (trace_path && !file) {
        return EXIT_BAD_INPUT;
    }
    self->trace.to = file ? output_stream(file) : NULL;
    exit_code code = EXIT_FINE;
    for (size_t i = 0; code == EXIT_FINE && i < self->work->job_count; i++) {
        progress_show("profiling", self->work, i);
        code = profile_job(self, &self->work->jobs[i], why);
    }
    progress_clear();
    if (code != EXIT_FINE) {
        output_discard(file);
        return code;
    }
    timeline_finish(&self->trace);
    const bool trace_took_stdout = is_standard_output(trace_path);
    return (!file || output_commit(file, why)) && (trace_took_stdout || report(self, why))
               ? EXIT_FINE
               : EXIT_BAD_INPUT;
}

static exit_code profile(operands given, failure *why) {
    if (given.count > 0 && given_selectors.scene) {
        fail(why, "the scene is given twice: as an operand and with --scene");
        return EXIT_BAD_INPUT;
    }
    given_selectors.scene = given.count > 0 ? (char *)given.words[0] : given_selectors.scene;
    given_selectors.widest_only = true;
    given_selectors.job_per_team = spans_numa_nodes();
    profiling_run self = {0};
    plan *work = NULL;
    if (!option_whole("--frames", frames_text, 1, 10000000, &self.frames, why) ||
        !check_output_path(&given_selectors, "--trace", trace_path, why) ||
        !(work = plan_from_selectors(&given_selectors, why))) {
        return EXIT_BAD_INPUT;
    }
    self.work = work;
    self.profiles = allocate(work->job_count * work->jobs->tuning_count, sizeof *self.profiles);
    const exit_code code = profile_plan(&self, why);
    free(self.profiles);
    plan_destroy(work);
    return code;
}

const command profile_command = {
    .name = "profile",
    .summary = "Show where the time goes, and how near each kernel is to the machine's limits",
    .usage = "[SCENE]",
    .details = "A scene gets each stage's share, lane occupancy, load balance and the serial\n"
               "fraction. Every case gets frame times, and hardware counters where there are any.\n"
               "By default only the widest backend runs, on one thread and on every core.",
    .example = "hitbench profile --filter step/pile --size 10000 --trace pile.json\n"
               "hitbench profile my_level.json --frames 600\n"
               "hitbench profile --filter 'contact/' --size 65536 --threads 1",
    .max_operands = 1,
    .options = options,
    .run = profile,
};
