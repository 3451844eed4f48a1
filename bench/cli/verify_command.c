#include <inttypes.h>
#include <stdlib.h>

#include "bench/cases/golden.h"
#include "bench/cases/verification.h"
#include "bench/cli/command.h"
#include "bench/cli/selectors.h"
#include "bench/report/progress.h"
#include "bench/report/table.h"
#include "scenes/base/allocate.h"

static char *golden_path;

static const struct poptOption options[] = {
    {"update-golden", 0, POPT_ARG_STRING, &golden_path, 0,
     "If all backends agree, write the selected cases' digests into this file", "FILE"},
    SELECTOR_OPTIONS,
    POPT_TABLEEND};

// Placement changes no result, and teams here may outnumber the processors.
static const placement ANYWHERE = {.unbound = true};

static const char *const verdict_words[] = {"same", "unknown", "DIFFERS"};

typedef struct verification {
    table *report;
    verdict worst;
    verdict golden[2];   // of the case under way: of its run, and after its frames
    golden_row *updates; // room for two a job
    size_t update_count, runs;
    bool team_ran[HIT_MAX_THREADS + 1];
} verification;

static bool ends_backend(const plan_job *job, size_t index) {
    const hit_family family = job->subject->family;
    return index + 1 == job->tuning_count ||
           job->tunings[index + 1].backend[family] != job->tunings[index].backend[family];
}

static void add_heading(table *report, const plan_job *job) {
    table_cell(report, "case");
    table_cell(report, "size");
    table_cell(report, "frames");
    for (size_t i = 0; i < job->tuning_count; i++) {
        if (ends_backend(job, i)) {
            const bool per_family = given_selectors.tuning && !given_selectors.backends;
            table_cell(report, "%s",
                       per_family ? "tuned" : case_backend_name(job->subject, &job->tunings[i]));
        }
    }
    table_row(report, (const char *[]){"golden", "digest", NULL});
}

static void check_backends(verification *self, const plan_job *job, check *subject) {
    verdict backend = VERDICT_SAME;
    for (size_t i = 0; i < job->tuning_count; i++) {
        self->team_ran[bind_team(ANYWHERE, job->tunings[i].threads)] = true;
        backend = worse_verdict(backend, check_tuning(subject, &job->tunings[i]));
        self->runs++;
        if (ends_backend(job, i)) {
            table_cell(self->report, "%s", verdict_words[backend]);
            self->worst = worse_verdict(self->worst, backend);
            backend = VERDICT_SAME;
        }
    }
}

static bool verify_job(verification *self, const plan_job *job, bool new_case, size_t frames,
                       failure *why) {
    const bench_case *subject = job->subject;
    check one;
    if (!check_begin(&one, subject, job->input, frames, why)) {
        return false;
    }
    table_cell(self->report, "%s", subject->name);
    table_cell(self->report, "%s", with_commas(job->input.size).text);
    const size_t frames_run = frames ? frames : subject->methods->frames_per_run;
    table_cell(self->report, "%s", frames_run ? with_commas(frames_run).text : "");
    check_backends(self, job, &one);

    bool fine = true;
    verdict *golden = &self->golden[frames > 0];
    if (new_case && golden_path && golden_covers(subject)) {
        golden_row *row = &self->updates[self->update_count++];
        *row = (golden_row){subject->name, subject->verify_size, frames, 0};
        fine = check_golden_digest(&one, &row->digest, why);
    } else if (new_case) {
        *golden = check_golden(&one);
        self->worst = worse_verdict(self->worst, *golden);
    }
    table_cell(self->report, "%s",
               golden_path || !golden_covers(subject) ? "-" : verdict_words[*golden]);
    table_cell(self->report, "%016" PRIx64, one.expected);
    table_end_row(self->report);
    check_end(&one);
    return fine;
}

static bool verify_plan(verification *self, const plan *work, failure *why) {
    add_heading(self->report, work->jobs);
    bool fine = true;
    for (size_t i = 0; fine && i < work->job_count; i++) {
        const plan_job *job = &work->jobs[i];
        const bool new_case = i == 0 || job[-1].subject != job->subject;
        const size_t frames = job->subject->verify_frames;
        progress_show("verifying", work, i);
        // The long check is made once, at the case's smallest size.
        fine = verify_job(self, job, new_case, 0, why) &&
               (!new_case || frames == 0 || verify_job(self, job, true, frames, why));
    }
    progress_clear();
    return fine;
}

static exit_code conclude(const verification *self, failure *why) {
    table_print(self->report, stdout);
    if (self->worst == VERDICT_DIFFERENT) {
        fail(why, "results differ%s", golden_path ? ", so no golden digest was written" : "");
        return EXIT_DIFFERENT;
    }
    printf("\nAll %zu runs gave scalar's bits. Threads:", self->runs);
    for (int team = 1, listed = 0; team <= HIT_MAX_THREADS; team++) {
        if (self->team_ran[team]) {
            printf("%s %d", listed++ ? "," : "", team);
        }
    }
    puts(".");
    if (self->worst == VERDICT_UNKNOWN) {
        fail(why, "not every golden digest could be checked");
        return EXIT_UNDECIDED;
    }
    if (golden_path) {
        if (!golden_update(golden_path, self->updates, self->update_count, why)) {
            return EXIT_BAD_INPUT;
        }
        printf("Golden digests written: %zu. They take effect at the next build.\n",
               self->update_count);
    }
    return EXIT_FINE;
}

static exit_code verify(operands given, failure *why) {
    (void)given;
    if (golden_path && (given_selectors.scene || given_selectors.pairs)) {
        fail(why, "--update-golden takes neither --scene nor --pairs; choose cases with --filter");
        return EXIT_BAD_INPUT;
    }
    given_selectors.verifying = true;
    plan *work = plan_from_selectors(&given_selectors, why);
    exit_code code = EXIT_BAD_INPUT;
    if (work && (!golden_path || golden_update(golden_path, NULL, 0, why))) {
        verification self = {.report = table_new("lrrl"),
                             .updates = allocate(2 * work->job_count, sizeof(golden_row))};
        code = verify_plan(&self, work, why) ? conclude(&self, why) : EXIT_BAD_INPUT;
        table_free(self.report);
        free(self.updates);
    }
    plan_destroy(work);
    return code;
}

const command verify_command = {
    .name = "verify",
    .summary = "Check every backend and thread count against scalar and the golden digests",
    .details =
        "By default each case runs at its golden size on 1, 2, 3 and 8 threads, and scenes\n"
        "are also checked after many frames. A difference exits with 3, and names the case,\n"
        "backend, seed and item; a pair is printed as input for query.\n\n"
        "After changing a result on purpose, use --update-golden and build again.",
    .example = "hitbench verify\n"
               "hitbench verify --filter sweep/ --seed 7 --size 1000000\n"
               "hitbench verify --filter step/ --update-golden results/golden_digests.txt",
    .options = options,
    .run = verify,
};
