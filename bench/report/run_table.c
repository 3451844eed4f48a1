#include "bench/report/run_table.h"

#include <hitbench/tuning.h>

#include <math.h>
#include <string.h>

#include "bench/report/table.h"

enum { MAX_BACKENDS = 24, MAX_THREAD_COLUMNS = 3, PAIR_KERNELS = 18 };
static const double NOISY = 0.05;

typedef struct layout {
    const char *backends[MAX_BACKENDS]; // ours, narrowest first, then the peers
    size_t backend_count, our_count;
    int threads[HIT_MAX_THREADS]; // fewest first
    size_t thread_count;
    bool line_per_team; // otherwise further teams are columns, for the widest backend alone
    bool has_scalar, has_noise, has_small_team;
    table *cells;
} layout;

// The rows of one case and size.
typedef struct group {
    const result_row *begin, *end;
} group;

static group group_at(const results *run, const result_row *begin) {
    group found = {begin, begin};
    while (found.end < run->rows + run->row_count && found.end->size == begin->size &&
           strcmp(found.end->case_name, begin->case_name) == 0) {
        found.end++;
    }
    return found;
}

static const result_row *find_row(group rows, const char *backend, int threads) {
    for (const result_row *row = rows.begin; row < rows.end; row++) {
        if (row->threads_asked == threads && strcmp(row->backend, backend) == 0) {
            return row;
        }
    }
    return NULL;
}

static void add_backend(layout *self, const results *run, const char *name) {
    bool listed = false, present = false;
    for (size_t i = 0; i < self->backend_count; i++) {
        listed |= strcmp(self->backends[i], name) == 0;
    }
    for (size_t i = 0; !listed && !present && i < run->row_count; i++) {
        present = strcmp(run->rows[i].backend, name) == 0;
    }
    if (present && self->backend_count < MAX_BACKENDS) {
        self->backends[self->backend_count++] = name;
    }
}

static void lay_out(layout *self, const results *run) {
    for (size_t i = 0; i < hit_backend_count(); i++) {
        add_backend(self, run, hit_backend_name(hit_backend_at(i)));
    }
    self->our_count = self->backend_count;
    self->has_scalar = self->our_count > 1 && strcmp(self->backends[0], "scalar") == 0;
    bool asked[HIT_MAX_THREADS + 1] = {false};
    for (size_t i = 0; i < run->row_count; i++) {
        add_backend(self, run, run->rows[i].backend);
        asked[run->rows[i].threads_asked] = true;
    }
    for (int threads = 1; threads <= HIT_MAX_THREADS; threads++) {
        if (asked[threads]) {
            self->threads[self->thread_count++] = threads;
        }
    }
    self->line_per_team = self->thread_count > 1 + MAX_THREAD_COLUMNS ||
                          (self->thread_count > 1 && self->backend_count > self->our_count);
}

static bool shows_speed_up(const layout *self, size_t backend) {
    return self->has_scalar && backend > 0 && backend < self->our_count;
}

// A time takes three columns: the figure, its mark for noise, and a ratio.
static void add_time_heading(table *cells, const char *heading) {
    table_cell(cells, "%s", heading);
    table_cell(cells, "%s", "");
    table_cell(cells, "%s", "");
}

static void add_heading(layout *self) {
    const size_t times = self->backend_count + (self->line_per_team ? 0 : self->thread_count - 1);
    char alignments[8 + 3 * (MAX_BACKENDS + MAX_THREAD_COLUMNS)];
    char *end = stpcpy(alignments, self->line_per_team ? "lrr" : "lr");
    for (size_t i = 0; i < times; i++) {
        end = stpcpy(end, "rtn");
    }
    stpcpy(end, self->line_per_team ? "rl" : "l");
    self->cells = table_new(alignments);
    table_cell(self->cells, "case");
    table_cell(self->cells, "size");
    if (self->line_per_team) {
        table_cell(self->cells, "threads");
    }
    for (size_t i = 0; i < self->backend_count; i++) {
        add_time_heading(self->cells, self->backends[i]);
    }
    for (size_t i = 1; !self->line_per_team && i < self->thread_count; i++) {
        char heading[24];
        snprintf(heading, sizeof heading, "%d threads", self->threads[i]);
        add_time_heading(self->cells, heading);
    }
    table_row(self->cells, (const char *[]){self->line_per_team ? "scaling" : NULL, NULL});
}

// How many times faster `row` is than `base`, or 0 if either has no time.
static double gain(const result_row *base, const result_row *row) {
    return base && row && row->sample_count ? result_ns_per_item(base) / result_ns_per_item(row)
                                            : 0;
}

static void add_ratio(table *cells, double ratio) {
    if (ratio > 0) {
        table_cell(cells, "%4.*f×", ratio < 9.995 ? 2 : 1, ratio);
    } else {
        table_cell(cells, "%s", "");
    }
}

static void add_time(layout *self, const result_row *row, double ratio) {
    const bool noisy = row && result_noise(row) > NOISY;
    const bool small_team = row && row->threads < row->threads_asked;
    self->has_noise |= noisy;
    self->has_small_team |= small_team;
    table_cell(self->cells, "%s",
               !row                ? "-"
               : row->sample_count ? three_digits(result_ns_per_item(row)).text
                                   : "FAILED");
    table_cell(self->cells, "%s%s", noisy ? "~" : "", small_team ? "*" : "");
    add_ratio(self->cells, ratio);
}

// The time of a whole frame, for a scene.
static void add_remark(table *cells, const result_row *row) {
    const double *frames =
        row && row->sample_count ? result_figure_value(row, FRAMES_FIGURE) : NULL;
    if (!frames) {
        return;
    }
    const number_text frame = duration_text(result_ns_per_item(row) * row->items / *frames * 1e-9);
    const double *contacts = result_figure_value(row, "contacts_per_body");
    if (contacts) {
        table_cell(cells, "%s a step, %.2f contacts a body", frame.text, *contacts);
    } else {
        table_cell(cells, "%s a frame", frame.text);
    }
}

static const char *widest_in(group rows) {
    const char *widest = rows.begin->backend;
    for (const result_row *row = rows.begin; row < rows.end && !row->peer; row++) {
        widest = row->backend;
    }
    return widest;
}

static void add_line(layout *self, group rows, size_t team) {
    const int threads = self->threads[team];
    table_cell(self->cells, "%s", team == 0 ? rows.begin->case_name : "");
    table_cell(self->cells, "%s", team == 0 ? with_commas(rows.begin->size).text : "");
    if (self->line_per_team) {
        table_cell(self->cells, "%d", threads);
    }
    const result_row *scalar = find_row(rows, "scalar", threads);
    for (size_t i = 0; i < self->backend_count; i++) {
        const result_row *row = find_row(rows, self->backends[i], threads);
        add_time(self, row, shows_speed_up(self, i) ? gain(scalar, row) : 0);
    }
    const char *widest = widest_in(rows);
    const result_row *fewest = find_row(rows, widest, self->threads[0]);
    for (size_t i = 1; !self->line_per_team && i < self->thread_count; i++) {
        const result_row *row = find_row(rows, widest, self->threads[i]);
        add_time(self, row, gain(fewest, row));
    }
    const result_row *shown = find_row(rows, widest, threads);
    if (self->line_per_team) {
        add_ratio(self->cells, team > 0 ? gain(fewest, shown) : 0);
    }
    add_remark(self->cells, shown);
    table_end_row(self->cells);
}

static bool is_pair_kernel(const char *name) {
    for (hit_family family = HIT_FAMILY_OVERLAP; family <= HIT_FAMILY_SWEEP; family++) {
        if (strncmp(name, hit_family_name(family), strcspn(name, "/")) == 0) {
            return true;
        }
    }
    return false;
}

// The geometric mean speed-up over scalar, or 0 unless every pair kernel has one at this size.
static double mean_gain(const results *run, size_t size, const char *backend, int threads) {
    double sum = 0;
    size_t count = 0;
    for (group rows = {NULL, run->rows}; rows.end < run->rows + run->row_count;) {
        rows = group_at(run, rows.end);
        if (rows.begin->size == size && is_pair_kernel(rows.begin->case_name)) {
            const double ratio =
                gain(find_row(rows, "scalar", threads), find_row(rows, backend, threads));
            sum += ratio > 0 ? log(ratio) : 0;
            count += ratio > 0;
        }
    }
    return count == PAIR_KERNELS ? exp(sum / PAIR_KERNELS) : 0;
}

static void print_means(const layout *self, const results *run, FILE *to) {
    const int threads = self->threads[0];
    bool first = true;
    for (group rows = {NULL, run->rows}; self->has_scalar &&
                                         rows.end < run->rows + run->row_count &&
                                         strcmp(rows.end->case_name, run->rows->case_name) == 0;) {
        rows = group_at(run, rows.end);
        const size_t size = rows.begin->size;
        if (mean_gain(run, size, self->backends[1], threads) == 0) {
            continue;
        }
        if (first) {
            fprintf(to, "\nSpeed-up over scalar, geometric mean of the %d pair kernels:\n",
                    PAIR_KERNELS);
        }
        first = false;
        fprintf(to, "%11s pairs", with_commas(size).text);
        for (size_t i = 1; i < self->our_count; i++) {
            fprintf(to, "   %s %4.1f×", self->backends[i],
                    mean_gain(run, size, self->backends[i], threads));
        }
        fputc('\n', to);
    }
}

static void print_legend(const layout *self, const results *run, FILE *to) {
    fprintf(to, "%s, %s\nMedian ns an item", run->context.processor, run->context.compiler);
    if (!self->line_per_team) {
        fprintf(to, " on %d thread%s", self->threads[0], self->threads[0] == 1 ? "" : "s");
    }
    fputs(self->has_scalar ? ", and speed-up over scalar." : ".", to);
    if (self->thread_count > 1) {
        fprintf(to, "\n%s the widest backend's%s gain over %d thread%s.",
                self->line_per_team ? "Scaling is" : "A column of threads has",
                self->line_per_team ? "" : " time and", self->threads[0],
                self->threads[0] == 1 ? "" : "s");
    }
    if (self->thread_count > 1 && !json_object_get(run->context.json, "tuning")) {
        fputs("\nKernels get their threads at every size, to show where they start to pay.", to);
    }
    fputs("\n\n", to);
}

static bool same_family(const char *a, const char *b) {
    return strchr(a, '/') ? strncmp(a, b, strcspn(a, "/") + 1) == 0 : !strchr(b, '/');
}

void print_run_table(const results *run, FILE *to) {
    layout self = {0};
    lay_out(&self, run);
    add_heading(&self);
    for (group rows = {NULL, run->rows}; rows.end < run->rows + run->row_count;) {
        const char *before = rows.begin ? rows.begin->case_name : NULL;
        rows = group_at(run, rows.end);
        if (before && !same_family(before, rows.begin->case_name)) {
            table_gap(self.cells);
        }
        for (size_t team = 0; team < (self.line_per_team ? self.thread_count : 1); team++) {
            add_line(&self, rows, team);
        }
    }
    print_legend(&self, run, to);
    table_print(self.cells, to);
    table_free(self.cells);
    fputs(self.has_noise || self.has_small_team ? "\n" : "", to);
    if (self.has_small_team) {
        fputs("* fewer threads ran: the library keeps so small a job on one, or OpenMP gave no "
              "more\n",
              to);
    }
    if (self.has_noise) {
        fprintf(to, "~ noisy: its repetitions vary by more than %.0f%%\n", 100 * NOISY);
    }
    print_means(&self, run, to);
}
