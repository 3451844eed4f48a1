#include "bench/peers/peer_table.h"

#include <math.h>
#include <string.h>

#include "bench/peers/twins.h"
#include "bench/report/table.h"

enum { MAX_COLUMNS = 16 };

// The backends, or the peers, that were timed, in the order in which they first appear.
typedef struct columns {
    const char *names[MAX_COLUMNS];
    size_t count;
} columns;

static columns columns_of(const results *run, bool peers) {
    columns found = {0};
    for (size_t i = 0; i < run->row_count && found.count < MAX_COLUMNS; i++) {
        const result_row *row = &run->rows[i];
        bool wanted = row->peer == peers && row->sample_count > 0;
        for (size_t j = 0; wanted && j < found.count; j++) {
            wanted = strcmp(found.names[j], row->backend) != 0;
        }
        if (wanted) {
            found.names[found.count++] = row->backend;
        }
    }
    return found;
}

// The timed row of the same case, size and threads on another backend, or NULL.
static const result_row *beside(const results *run, const result_row *row, const char *backend) {
    result_row like = *row;
    snprintf(like.backend, sizeof like.backend, "%s", backend);
    const result_row *found = results_find(run, &like);
    return found && found->sample_count > 0 ? found : NULL;
}

// The fastest peer's row for the same case, size and threads, if this is the first peer's row for
// them, and otherwise NULL. That gives the tables one line for each, in the order of the run.
static const result_row *line_of(const results *run, const columns *peers, const result_row *row) {
    if (!row->peer || row->sample_count == 0) {
        return NULL;
    }
    const result_row *fastest = row;
    for (size_t i = 0; i < peers->count; i++) {
        const result_row *other = beside(run, row, peers->names[i]);
        if (other && other < row) {
            return NULL;
        }
        if (other && result_ns_per_item(other) < result_ns_per_item(fastest)) {
            fastest = other;
        }
    }
    return fastest;
}

static double figure(const result_row *row, const char *name) {
    const double *value = result_figure_value(row, name);
    return value ? *value : 0;
}

static bool is_pair_row(const result_row *row) {
    return result_figure_value(row, FIGURE_NORMALS_DISAGREE) != NULL;
}

static const char *work_mark(const result_row *row) {
    return figure(row, FIGURE_EXTRA_WORK) > 0 ? "*" : "";
}

// How many times faster the backend is than the peer; 0 if it was not timed.
static double ratio(const results *run, const result_row *peer, const char *backend) {
    const result_row *ours = beside(run, peer, backend);
    return ours ? result_ns_per_item(peer) / result_ns_per_item(ours) : 0;
}

static void ratio_cell(table *lines, double value) {
    table_cell(lines, "%s%s", value > 0 ? three_digits(value).text : "", value > 0 ? "×" : "-");
}

static void end_heading(table *lines, const columns *names) {
    for (size_t i = 0; i < names->count; i++) {
        table_cell(lines, "%s", names->names[i]);
    }
    table_end_row(lines);
}

static table *table_of_cases(const char *alignments) {
    table *lines = table_new(alignments);
    table_cell(lines, "case");
    table_cell(lines, "size");
    table_cell(lines, "threads");
    return lines;
}

static void case_cells(table *lines, const result_row *row) {
    table_cell(lines, "%s", row->case_name);
    table_cell(lines, "%s", with_commas(row->size).text);
    table_cell(lines, "%d", row->threads_asked);
}

// The geometric mean over the pair cases of this row's size, if it is the first of several.
static void add_mean(table *lines, const results *run, const columns *peers, const columns *ours,
                     const result_row *first) {
    double log_sums[MAX_COLUMNS] = {0};
    size_t count = 0;
    for (const result_row *row = run->rows; row < run->rows + run->row_count; row++) {
        const result_row *fastest = line_of(run, peers, row);
        if (!fastest || row->size != first->size || !is_pair_row(row)) {
            continue;
        }
        if (row < first) {
            return;
        }
        count++;
        for (size_t i = 0; i < ours->count; i++) {
            log_sums[i] += log(ratio(run, fastest, ours->names[i])); // a missing time spoils it
        }
    }
    if (count < 2) {
        return;
    }
    table_cell(lines, "geometric mean of %zu", count);
    table_cell(lines, "%s", with_commas(first->size).text);
    table_cell(lines, "%d", first->threads_asked);
    table_cell(lines, "%s", "");
    table_cell(lines, "%s", "");
    for (size_t i = 0; i < ours->count; i++) {
        ratio_cell(lines, exp(log_sums[i] / (double)count));
    }
    table_end_row(lines);
}

static void print_ratios(const results *run, const columns *peers, const columns *ours, FILE *to) {
    table *lines = table_of_cases("lrrlr");
    table_cell(lines, "fastest peer");
    table_cell(lines, "ns/item");
    end_heading(lines, ours);
    const result_row *end = run->rows + run->row_count;
    for (const result_row *row = run->rows; row < end; row++) {
        const result_row *fastest = line_of(run, peers, row);
        if (fastest) {
            case_cells(lines, row);
            table_cell(lines, "%s%s", fastest->backend, work_mark(fastest));
            table_cell(lines, "%s", three_digits(result_ns_per_item(fastest)).text);
            for (size_t i = 0; i < ours->count; i++) {
                ratio_cell(lines, ratio(run, fastest, ours->names[i]));
            }
            table_end_row(lines);
        }
    }
    for (const result_row *row = run->rows; row < end && ours->count > 0; row++) {
        if (is_pair_row(row) && line_of(run, peers, row)) {
            add_mean(lines, run, peers, ours, row);
        }
    }
    fputs(
        "\nHow many times faster than the fastest peer (* it does more work; see docs/peers.md)\n",
        to);
    table_print(lines, to);
    table_free(lines);
}

// A table of figures: a line a case, and a cell a column.
typedef struct check {
    const char *title;
    const char *figure; // the cases that have it are listed
    void (*cell)(table *lines, const result_row *row);
} check;

static void disagreement_cell(table *lines, const result_row *row) {
    size_t normals = (size_t)figure(row, FIGURE_NORMALS_DISAGREE);
    table_cell(lines, "%s%s%s%s", with_commas((size_t)figure(row, FIGURE_DISAGREE)).text,
               normals ? "+" : "", normals ? with_commas(normals).text : "", work_mark(row));
}

static void overlap_cell(table *lines, const result_row *row) {
    table_cell(lines, "%.1f / %.1f", figure(row, FIGURE_MEAN_OVERLAP_MM),
               figure(row, FIGURE_P99_OVERLAP_MM));
}

static void print_check(const results *run, const columns *peers, const columns *shown, check kind,
                        FILE *to) {
    table *lines = table_of_cases("lr");
    end_heading(lines, shown);
    bool any = false;
    for (const result_row *row = run->rows; row < run->rows + run->row_count; row++) {
        if (!result_figure_value(row, kind.figure) || !line_of(run, peers, row)) {
            continue;
        }
        any = true;
        case_cells(lines, row);
        for (size_t i = 0; i < shown->count; i++) {
            const result_row *other = beside(run, row, shown->names[i]);
            if (other) {
                kind.cell(lines, other);
            } else {
                table_cell(lines, "-");
            }
        }
        table_end_row(lines);
    }
    if (any) {
        fprintf(to, "\n%s\n", kind.title);
        table_print(lines, to);
    }
    table_free(lines);
}

// Those of the columns that have the figure in some row.
static columns having(const results *run, const columns *all, const char *name) {
    columns kept = {0};
    for (size_t i = 0; i < all->count; i++) {
        bool has = false;
        for (const result_row *row = run->rows; row < run->rows + run->row_count; row++) {
            has |= strcmp(row->backend, all->names[i]) == 0 && result_figure_value(row, name);
        }
        if (has) {
            kept.names[kept.count++] = all->names[i];
        }
    }
    return kept;
}

void print_peer_table(const results *run, FILE *to) {
    columns peers = columns_of(run, true);
    if (peers.count == 0) {
        return;
    }
    columns ours = columns_of(run, false);
    print_ratios(run, &peers, &ours, to);

    const check answers = {"Answers over 1 mm from ours, + other normals over 5 degrees from ours",
                           FIGURE_DISAGREE, disagreement_cell};
    print_check(run, &peers, &peers, answers, to);

    const check overlap = {"Overlap left after the last step, mm: mean / 99th percentile",
                           FIGURE_MEAN_OVERLAP_MM, overlap_cell};
    columns steppers = having(run, &peers, overlap.figure);
    if (ours.count > 0 && steppers.count < MAX_COLUMNS) {
        steppers.names[steppers.count++] = ours.names[ours.count - 1]; // ours all leave the same
    }
    print_check(run, &peers, &steppers, overlap, to);
}
