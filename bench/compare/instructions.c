// Counts each row's instructions under Callgrind, which adds to its output file whenever the
// counted function returns. That file is in memory, so that no ending can leave it behind.
#include <errno.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench/compare/executables.h"
#include "bench/compare/protocol.h"
#include "scenes/base/allocate.h"
#include "scenes/files/input_file.h"

typedef struct counter {
    pair_side side;
    const char **words;
    const char *counts_path;
    double deadline;

    remote *launch;
    results usable; // what it lists under Callgrind, whose processor lacks some instruction sets
} counter;

static bool start(counter *self, failure *why) {
    results_free(&self->usable);
    self->launch = remote_start(self->words, self->deadline, why);
    return self->launch && ask_for_rows(self->launch, &self->usable, why);
}

static void stop(counter *self) {
    remote_stop(self->launch);
    self->launch = NULL;
}

static bool count_one_run(counter *self, const compared_row *row, double *count, failure *why) {
    static const char label[] = "\nsummary: ";
    if (truncate(self->counts_path, 0) != 0) {
        return fail(why, "cannot empty Callgrind's counts: %s", strerror(errno));
    }
    if (!remote_ask(self->launch, "count", row_request(row), why)) {
        return false;
    }
    file_bytes file = {0};
    const char *line =
        read_file(self->counts_path, MEBIBYTES(64), &file, why) ? strstr(file.bytes, label) : NULL;
    *count = line ? strtod(line + strlen(label), NULL) : 0;
    free(file.bytes);
    return *count > 0 || fail(why, "Callgrind counted nothing in " COUNTED_FUNCTION);
}

static bool count_row(counter *self, compared_row *row, bool *opened, failure *why) {
    if (!self->launch && !start(self, why)) {
        return false;
    }
    if (!results_find(&self->usable, &row->key)) {
        row_mark(row, ROW_NOT_MEASURED, "Callgrind cannot run the %s backend", row->key.backend);
        return true;
    }
    double count = 0, items = 0;
    *opened = *opened || remote_ask(self->launch, "open", row_request(row), why);
    if (!*opened || !count_one_run(self, row, &count, why) ||
        !finish_row(self->launch, self->side, row, &items, why)) {
        return false;
    }
    row->cost[self->side] = count / items;
    return true;
}

static void count_job(counter *self, compared_row *first, const compared_row *end) {
    bool opened = false;
    for (compared_row *row = first; row < end && omp_get_wtime() < self->deadline; row++) {
        failure why;
        if (row_is_measurable(row) && row->key.threads_asked > 1) {
            row_mark(row, ROW_NOT_MEASURED, "instructions are counted on one thread only");
        }
        if (row_is_measurable(row) && !count_row(self, row, &opened, &why)) {
            if (omp_get_wtime() < self->deadline) {
                row_mark(row, ROW_FAILED, "in %s: %s", side_name(self->side), why.message);
            }
            stop(self);
            opened = false;
        }
        if (row->cost[BASE] > 0 && row->cost[HEAD] > 0) {
            row->change = (estimate){log(row->cost[HEAD] / row->cost[BASE]), 0};
        }
    }
}

static bool count_side(comparison *self, pair_side side, const selectors *chosen,
                       const char *counts_path, failure *why) {
    char *output_option = format_text("--callgrind-out-file=%s", counts_path);
    const char *const callgrind[] = {"valgrind",
                                     "--tool=callgrind",
                                     "--quiet",
                                     "--vgdb=no",
                                     "--trace-children=yes", // through a wrapper script
                                     ("--toggle-collect=" COUNTED_FUNCTION),
                                     ("--dump-after=" COUNTED_FUNCTION),
                                     "--combine-dumps=yes",
                                     output_option,
                                     NULL};
    // Every backend is asked for, as naming one that Callgrind lacks would be refused.
    selectors any_backend = *chosen;
    any_backend.backends = NULL;
    counter counting = {.side = side,
                        .words = serve_words(callgrind, self->paths[side], &any_backend),
                        .counts_path = counts_path,
                        .deadline = omp_get_wtime() + self->budget / SIDES};
    const bool started = start(&counting, why) || omp_get_wtime() >= counting.deadline ||
                         fail_at(why, "%s under Callgrind (package valgrind)", self->paths[side]);
    for (size_t first = 0, end = 0; started && first < self->row_count; first = end) {
        end = comparison_job_end(self, first);
        count_job(&counting, self->rows + first, self->rows + end);
    }
    stop(&counting);
    results_free(&counting.usable);
    free(counting.words);
    free(output_option);
    return started;
}

bool count_instructions(comparison *self, const selectors *chosen, failure *why) {
    self->method = INSTRUCTIONS;
    const int counts = memfd_create("counts", MFD_CLOEXEC);
    if (counts < 0) {
        return fail(why, "cannot make a file for Callgrind's counts: %s", strerror(errno));
    }
    char *path = format_text("/proc/%d/fd/%d", (int)getpid(), counts);
    const bool fine =
        count_side(self, BASE, chosen, path, why) && count_side(self, HEAD, chosen, path, why);
    free(path);
    close(counts);
    return fine;
}
