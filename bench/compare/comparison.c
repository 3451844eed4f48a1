#include "bench/compare/comparison.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "scenes/base/allocate.h"

const char *side_name(pair_side side) { return side == BASE ? "BASE" : "HEAD"; }

void comparison_free(comparison *self) {
    for (size_t i = 0; i < self->row_count; i++) {
        free(self->rows[i].note);
    }
    free(self->rows);
    results_free(&self->sides[BASE]);
    results_free(&self->sides[HEAD]);
}

bool same_job(const result_row *a, const result_row *b) {
    return a->size == b->size && strcmp(a->case_name, b->case_name) == 0;
}

size_t comparison_job_end(const comparison *self, size_t first) {
    size_t end = first + 1;
    while (end < self->row_count && same_job(&self->rows[first].key, &self->rows[end].key)) {
        end++;
    }
    return end;
}

// Puts the row after the last of its job, or at the end.
static void insert_row(comparison *self, size_t *capacity, const result_row *key) {
    size_t place = self->row_count;
    while (place > 0 && !same_job(&self->rows[place - 1].key, key)) {
        place--;
    }
    place = place ? place : self->row_count;
    self->rows = reserve(self->rows, capacity, self->row_count + 1, sizeof *self->rows);
    compared_row *row = &self->rows[place];
    memmove(row + 1, row, (self->row_count++ - place) * sizeof *row);
    *row = (compared_row){.key = *key,
                          .present = {results_find(&self->sides[BASE], key) != NULL,
                                      results_find(&self->sides[HEAD], key) != NULL},
                          .change = {0, INFINITY},
                          .verdict = ROW_FINE};
}

// The sides' catalogues may differ, so it is their union that is dealt out.
static void keep_shard(comparison *self, int shard, int shard_count) {
    size_t kept = 0, job = 0;
    for (size_t first = 0, end = 0; first < self->row_count; first = end, job++) {
        end = comparison_job_end(self, first);
        if (job % (size_t)shard_count == (size_t)shard - 1) {
            memmove(self->rows + kept, self->rows + first, (end - first) * sizeof *self->rows);
            kept += end - first;
        }
    }
    self->row_count = kept;
}

bool comparison_match_rows(comparison *self, const selectors *chosen, failure *why) {
    row_filter *filter = row_filter_new(chosen, why);
    if (!filter) {
        return false;
    }
    size_t capacity = 0;
    for (pair_side side = BASE; side < SIDES; side++) {
        for (size_t i = 0; i < self->sides[side].row_count; i++) {
            const result_row *row = &self->sides[side].rows[i];
            if (!row->peer && row_filter_passes(filter, row) &&
                (side == BASE || !results_find(&self->sides[BASE], row))) {
                insert_row(self, &capacity, row);
            }
        }
    }
    row_filter_free(filter);
    int shard = 1, shard_count = 1;
    if (!selectors_shard(chosen, &shard, &shard_count, why)) {
        return false;
    }
    const size_t selected = self->row_count;
    keep_shard(self, shard, shard_count);
    return self->row_count > 0 || selected == 0 ||
           fail(why, "--shard %s is empty: too few cases and sizes are selected", chosen->shard);
}

bool row_is_measurable(const compared_row *row) {
    return row->present[BASE] && row->present[HEAD] && row->verdict == ROW_FINE;
}

void row_mark(compared_row *row, row_verdict found, const char *format, ...) {
    char note[sizeof(failure)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    free(row->note);
    row->note = allocated(strdup(note));
    row->verdict = found;
}

void row_withhold_costs(compared_row *row) {
    row->verdict = row_is_measurable(row) ? ROW_NOT_JUDGED : row->verdict;
    row->cost[BASE] = row->cost[HEAD] = 0;
}

// How far above the threshold a slowdown may lie and still go unseen.
static double leeway(double threshold) { return fmax(threshold, 0.01); }

bool change_is_settled(estimate change, double threshold) {
    const double bar = log1p(threshold), slack = log1p(threshold + leeway(threshold)) - bar;
    const bool surely_slower = change.centre - change.margin > bar;
    const bool easily_passes =
        change.centre < bar - slack / 2 && change.centre + change.margin < bar + slack;
    return surely_slower || easily_passes || change.margin < slack / 2;
}

double comparison_resolution(const comparison *self) {
    const double paired = self->threshold + leeway(self->threshold);
    return self->method == UNPAIRED_TIMES ? fmax(paired, 1) : paired;
}

bool change_rules_out_slowdown(const comparison *self, estimate change) {
    return change.centre + change.margin < log1p(comparison_resolution(self));
}

static void judge_cost(const comparison *self, compared_row *row) {
    const estimate change = row->change;
    if (self->side_by_side) {
        row->verdict = ROW_NOT_JUDGED;
    } else if (change_matters(change, self->threshold)) {
        row->verdict = change.centre > 0 ? ROW_SLOWER : ROW_FASTER;
    } else if (isinf(change.margin)) {
        row_mark(row, ROW_UNDECIDED, "the budget ran out before it was measured enough");
    } else if (!change_rules_out_slowdown(self, change)) {
        row_mark(row, ROW_UNDECIDED, "too noisy to rule out a slowdown of %g%%",
                 100 * comparison_resolution(self));
    }
    if (row->verdict == ROW_SLOWER && list_has(self->slowdowns_declared, row->key.case_name)) {
        row_mark(row, ROW_DECLARED, "slower, as declared");
    }
}

static bool digests_differ(const char *a, const char *b) {
    return a[0] && b[0] && strcasecmp(a, b) != 0;
}

// `first` is the job's first row that HEAD computed. No declaration excuses disagreeing with it.
static void judge_digests(const comparison *self, compared_row *row, const compared_row *first) {
    if (digests_differ(row->digest[HEAD], first->digest[HEAD])) {
        row_mark(row, ROW_DIFFERS, "in HEAD its results are not those of %s, threads: %d",
                 first->key.backend, first->key.threads_asked);
    } else if (digests_differ(row->digest[BASE], row->digest[HEAD])) {
        if (!list_has(self->changes_declared, row->key.case_name)) {
            row_mark(row, ROW_DIFFERS, "the digest changed from %s to %s", row->digest[BASE],
                     row->digest[HEAD]);
        } else if (!row->note) {
            row_mark(row, row->verdict, "the digest changed, as declared");
        }
    }
}

static bool has_case(const results *side, const char *name) {
    for (size_t i = 0; i < side->row_count; i++) {
        if (strcmp(side->rows[i].case_name, name) == 0) {
            return true;
        }
    }
    return false;
}

static void judge_row(const comparison *self, compared_row *row) {
    if (row_is_measurable(row)) {
        judge_cost(self, row);
    } else if (row->verdict != ROW_FINE) {
        return;
    } else if (!row->present[BASE]) {
        row_mark(row, ROW_NEW, "not in BASE");
    } else if (list_has(self->changes_declared, row->key.case_name) &&
               !has_case(&self->sides[HEAD], row->key.case_name)) {
        row_mark(row, ROW_DECLARED, "removed, as declared");
    } else {
        row_mark(row, self->side_by_side ? ROW_NOT_JUDGED : ROW_MISSING, "not in HEAD");
    }
}

exit_code comparison_judge(comparison *self) {
    row_verdict worst = ROW_FINE;
    bool any_in_common = false;
    const compared_row *first = NULL;
    for (compared_row *row = self->rows; row < self->rows + self->row_count; row++) {
        if (!first || !same_job(&first->key, &row->key) || !first->digest[HEAD][0]) {
            first = row;
        }
        any_in_common |=
            row->present[BASE] && row->present[HEAD] && row->verdict != ROW_NOT_MEASURED;
        judge_row(self, row);
        judge_digests(self, row, first);
        worst = row->verdict < worst ? row->verdict : worst;
    }
    if (!any_in_common && !self->obstacle.message[0]) {
        fail(&self->obstacle, "BASE and HEAD have nothing in common that could be measured");
    }
    if (worst <= ROW_SLOWER) {
        return worst == ROW_DIFFERS ? EXIT_DIFFERENT : EXIT_REGRESSION;
    }
    return worst <= ROW_UNDECIDED || self->obstacle.message[0] ? EXIT_UNDECIDED : EXIT_FINE;
}
