#include "bench/compare/output.h"

#include <math.h>
#include <string.h>

static const char *const verdict_names[ROW_VERDICTS] = {[ROW_DIFFERS] = "differs",
                                                        [ROW_SLOWER] = "slower",
                                                        [ROW_FAILED] = "failed",
                                                        [ROW_MISSING] = "missing",
                                                        [ROW_UNDECIDED] = "undecided",
                                                        [ROW_NOT_MEASURED] = "not measured",
                                                        [ROW_DECLARED] = "declared",
                                                        [ROW_NEW] = "new",
                                                        [ROW_NOT_JUDGED] = "not judged",
                                                        [ROW_FASTER] = "faster",
                                                        [ROW_FINE] = "ok"};

static const char *const outcomes[] = {[EXIT_FINE] = "no regression",
                                       [EXIT_REGRESSION] = "regression",
                                       [EXIT_DIFFERENT] = "results differ",
                                       [EXIT_UNDECIDED] = "cannot tell"};

static const char *outcome_of(const comparison *self, exit_code code) {
    return self->side_by_side && code == EXIT_FINE ? "not judged" : outcomes[code];
}

static bool has_ratio(const compared_row *row) {
    return row->cost[BASE] > 0 && row->cost[HEAD] > 0;
}

static bool has_interval(const compared_row *row) {
    return has_ratio(row) && row->change.margin < log(1e6);
}

static const char *unit_of(const comparison *self) {
    return self->method == INSTRUCTIONS ? "instructions" : "ns";
}

static void add_row(table *rows, const comparison *self, const compared_row *row) {
    const estimate change = row->change;
    table_cell(rows, "%s", row->key.case_name);
    table_cell(rows, "%s", with_commas(row->key.size).text);
    table_cell(rows, "%s", row->key.backend);
    table_cell(rows, "%d", row->key.threads_asked);
    for (pair_side side = BASE; side < SIDES; side++) {
        table_cell(rows, "%s", row->cost[side] > 0 ? three_digits(row->cost[side]).text : "");
    }
    if (has_ratio(row)) {
        table_cell(rows, "%.3f", row->cost[HEAD] / row->cost[BASE]);
    } else {
        table_cell(rows, "%s", "");
    }
    if (self->method != INSTRUCTIONS && has_interval(row)) {
        table_cell(rows, "%.3f to %.3f", exp(change.centre - change.margin),
                   exp(change.centre + change.margin));
    } else if (self->method != INSTRUCTIONS) {
        table_cell(rows, "%s", "");
    }
    if (self->method == PAIRED_TIMES) {
        table_cell(rows, "%zu", row->launches);
    }
    table_cell(rows, "%s%s%s", verdict_names[row->verdict], row->note ? ": " : "",
               row->note ? row->note : "");
    table_end_row(rows);
}

static bool is_notable(const compared_row *row) {
    return row->verdict != ROW_FINE && row->verdict != ROW_NOT_MEASURED;
}

static void print_rows(const comparison *self, bool notable_only, output_format format, FILE *to) {
    static const char *const alignments[] = {
        [PAIRED_TIMES] = "lrlrrrrrrl", [UNPAIRED_TIMES] = "lrlrrrrrl", [INSTRUCTIONS] = "lrlrrrrl"};
    table *rows = table_new(alignments[self->method]);
    const char *const headings[] = {"case",
                                    "size",
                                    "backend",
                                    "threads",
                                    "BASE",
                                    "HEAD",
                                    "ratio",
                                    self->method != INSTRUCTIONS ? "interval" : NULL,
                                    self->method == PAIRED_TIMES ? "launches" : NULL};
    for (size_t i = 0; i < sizeof headings / sizeof *headings && headings[i]; i++) {
        table_cell(rows, "%s", headings[i]);
    }
    table_row(rows, (const char *[]){"verdict", NULL});
    size_t shown = 0;
    for (size_t i = 0; i < self->row_count; i++) {
        if (!notable_only || is_notable(&self->rows[i])) {
            add_row(rows, self, &self->rows[i]);
            shown++;
        }
    }
    if (shown > 0) {
        print_and_free_table(rows, format, to);
    } else {
        table_free(rows);
    }
}

// Between like runs, only a team's row has a ratio and yet no verdict.
static bool has_unjudged_team(const comparison *self) {
    for (const compared_row *row = self->rows; row < self->rows + self->row_count; row++) {
        if (row->verdict == ROW_NOT_JUDGED && has_ratio(row)) {
            return true;
        }
    }
    return false;
}

static void print_method(const comparison *self, output_format format, FILE *to) {
    for (pair_side side = BASE; side < SIDES; side++) {
        const char *commit = self->sides[side].context.commit;
        print_sentence(format, to, "%s: %s%s%s", side_name(side), self->paths[side],
                       commit && commit[0] ? ", commit " : "", commit ? commit : "");
    }
    print_sentence(format, to, "Figures are %s an item; the threshold is %g%%.", unit_of(self),
                   100 * self->threshold);
    if (self->method == PAIRED_TIMES) {
        print_sentence(format, to, "Timed in turn for %s. The intervals hold together at %g%%.",
                       duration_text(self->seconds).text, 100 * (1 - TABLE_RISK));
    } else if (self->method == UNPAIRED_TIMES && !self->side_by_side) {
        print_sentence(format, to,
                       "Separate runs show only gross changes: a slowdown below %g%% can pass%s. "
                       "Compare the executables to see small ones.",
                       100 * comparison_resolution(self),
                       has_unjudged_team(self) ? ", as can a larger one in a row that is not judged"
                                               : "");
    }
}

// Each different reason once.
static void print_unmeasured(const comparison *self, output_format format, FILE *to) {
    json_t *said = json_object();
    for (const compared_row *row = self->rows; row < self->rows + self->row_count; row++) {
        if (row->verdict == ROW_NOT_MEASURED && !json_object_get(said, row->note)) {
            json_object_set_new_nocheck(said, row->note, json_null());
            print_sentence(format, to, "Not measured: %s.", row->note);
        }
    }
    json_decref(said);
}

static void print_outcome(const comparison *self, exit_code code, output_format format, FILE *to) {
    size_t counts[ROW_VERDICTS] = {0};
    for (size_t i = 0; i < self->row_count; i++) {
        counts[self->rows[i].verdict]++;
    }
    fprintf(to, format == FORMAT_MARKDOWN ? "### hitbench: %s" : "Result: %s",
            outcome_of(self, code));
    const char *separator = " (";
    for (row_verdict each = 0; each < ROW_VERDICTS; each++) {
        if (counts[each] > 0) {
            fprintf(to, "%s%zu %s", separator, counts[each], verdict_names[each]);
            separator = ", ";
        }
    }
    fprintf(to, "%s\n%s", self->row_count ? ")" : "", format == FORMAT_MARKDOWN ? "\n" : "");
    if (self->obstacle.message[0]) {
        print_sentence(format, to, "Cannot tell: %s.", self->obstacle.message);
    }
    print_unmeasured(self, format, to);
}

static json_t *number_if(bool known, double value) {
    return known ? json_real(value) : json_null();
}

static json_t *side_json(const compared_row *row, pair_side side) {
    if (!row->present[side]) {
        return json_null();
    }
    return json_pack("{so so?}", "per_item", number_if(row->cost[side] > 0, row->cost[side]),
                     "digest", row->digest[side][0] ? json_of_text(row->digest[side]) : NULL);
}

static json_t *row_json(const compared_row *row) {
    const estimate change = row->change;
    return json_pack("{so so sI so si so so so so so sI ss so?}", "name",
                     json_of_text(result_row_name(&row->key).text), "case",
                     json_of_text(row->key.case_name), "size", (json_int_t)row->key.size, "backend",
                     json_of_text(row->key.backend), "threads", row->key.threads_asked, "base",
                     side_json(row, BASE), "head", side_json(row, HEAD), "ratio",
                     number_if(has_ratio(row), row->cost[HEAD] / row->cost[BASE]), "low",
                     number_if(has_interval(row), exp(change.centre - change.margin)), "high",
                     number_if(has_interval(row), exp(change.centre + change.margin)), "launches",
                     (json_int_t)row->launches, "verdict", verdict_names[row->verdict], "reason",
                     row->note ? json_of_text(row->note) : NULL);
}

static json_t *source_json(const comparison *self, pair_side side) {
    return json_pack("{so sO?}", "path", json_of_text(self->paths[side]), "context",
                     self->sides[side].context.json);
}

static json_t *comparison_json(const comparison *self, exit_code code) {
    static const char *const methods[] = {
        [PAIRED_TIMES] = "paired", [UNPAIRED_TIMES] = "unpaired", [INSTRUCTIONS] = "instructions"};
    json_t *rows = json_array();
    for (size_t i = 0; i < self->row_count; i++) {
        json_array_append_new(rows, row_json(&self->rows[i]));
    }
    failure reason = {""};
    explain_comparison(self, &reason);
    return json_pack("{si ss si so? ss ss sf sf sf so so so}", "hitbench_comparison", 1, "outcome",
                     outcome_of(self, code), "exit_code", code, "reason",
                     reason.message[0] ? json_of_text(reason.message) : NULL, "method",
                     methods[self->method], "unit", unit_of(self), "threshold", self->threshold,
                     "resolution", comparison_resolution(self), "seconds", self->seconds, "base",
                     source_json(self, BASE), "head", source_json(self, HEAD), "rows", rows);
}

void print_comparison(const comparison *self, exit_code code, output_format format, FILE *to) {
    if (format == FORMAT_JSON) {
        print_and_free_json(comparison_json(self, code), to);
    } else if (format == FORMAT_MARKDOWN) {
        print_outcome(self, code, format, to);
        print_rows(self, true, format, to);
        fputs("<details><summary>All rows, and the method</summary>\n\n", to);
        print_rows(self, false, format, to);
        print_method(self, format, to);
        fputs("</details>\n\n", to);
    } else {
        print_rows(self, false, format, to);
        print_method(self, format, to);
        print_outcome(self, code, format, to);
    }
}

void explain_comparison(const comparison *self, failure *why) {
    const compared_row *worst = NULL;
    size_t alike = 0;
    for (const compared_row *row = self->rows; row < self->rows + self->row_count; row++) {
        if (!worst || row->verdict < worst->verdict) {
            worst = row;
            alike = 0;
        } else if (row->verdict == worst->verdict) {
            worst = row->change.centre > worst->change.centre ? row : worst;
            alike++;
        }
    }
    if (!worst || worst->verdict > ROW_UNDECIDED ||
        (worst->verdict > ROW_SLOWER && self->obstacle.message[0])) {
        *why = self->obstacle;
        return;
    }
    char others[48] = "";
    if (alike > 0) {
        snprintf(others, sizeof others, " (and %zu more)", alike);
    }
    fail(why, "%s: %s%s: %s", verdict_names[worst->verdict], result_row_name(&worst->key).text,
         others,
         worst->verdict == ROW_SLOWER ? change_text(exp(worst->change.centre)).text : worst->note);
}
