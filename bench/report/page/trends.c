#include <stdlib.h>
#include <string.h>

#include "bench/report/page/sections.h"
#include "scenes/base/allocate.h"

// For a machine; the table of change points has them all.
enum { MAX_STEPPED_CHARTS = 24 };

static const result_context *context_at(const history_series *series, size_t index) {
    return &series->runs[index]->results.context;
}

static number_text change_text(const change_point *step) {
    number_text written;
    snprintf(written.text, sizeof written.text, "%+.0f%%", 100 * (step->after / step->before - 1));
    return written;
}

static void write_steps(section *part, const history_machine *machine) {
    size_t rows = 0;
    for (size_t i = 0; i < machine->series_count; i++) {
        const history_series *series = &machine->series[i];
        for (size_t j = 0; j < series->step_count; j++) {
            const change_point *step = &series->steps[j];
            if (rows++ == 0) {
                figure_open(part, (figure){"table", "Change points",
                                           machine_name(context_at(series, 0)), "Benchmark"});
                figure_column(part, "First seen at");
                figure_column(part, "Before");
                figure_column(part, "After");
                figure_column(part, "Change in time");
            }
            figure_row(part, result_row_name(series->row).text, NULL);
            figure_text_cell(part, short_commit(context_at(series, step->index)).text);
            figure_text_cell(part, ns_text(step->before).text);
            figure_text_cell(part, ns_text(step->after).text);
            figure_text_cell(part, change_text(step).text);
        }
    }
    if (rows > 0) {
        figure_close(part, NULL, 0);
    }
}

static void write_series(section *part, const history_series *series, bool name_machine) {
    const result_row *row = series->row;
    char *detail = format_text("%s%s%s", setting_text(row->size, row->threads_asked).text,
                               name_machine ? " · " : "",
                               name_machine ? machine_name(context_at(series, 0)) : "");
    figure_open(part, (figure){"history", row->case_name, detail, "Commit"});
    free(detail);
    figure_column(part, row->backend);
    for (size_t i = 0; i < series->count; i++) {
        const result_context *context = context_at(series, i);
        figure_row_at(part, short_commit(context).text, context->date, (double)i);
        figure_cell(part, series->times[i], ns_text(series->times[i]).text, NULL);
    }
    figure_mark *marks = allocate(series->step_count, sizeof *marks);
    for (size_t i = 0; i < series->step_count; i++) {
        marks[i] = (figure_mark){change_text(&series->steps[i]), (double)series->steps[i].index};
    }
    figure_close(part, marks, series->step_count);
    free(marks);
}

static bool is_headline(const survey *newest, const result_row *row) {
    const survey_case *subject = survey_find(newest, row->case_name);
    return subject && newest->backend_count > 0 && subject->headline->size == row->size &&
           subject->headline->threads == row->threads_asked &&
           strcmp(newest->backends[newest->fastest], row->backend) == 0;
}

static void write_machine(section *part, const history_machine *machine, bool name_machine) {
    write_steps(part, machine);
    const history_series *end = machine->series + machine->series_count;
    size_t stepped = 0;
    for (const history_series *series = machine->series; series < end; series++) {
        if (series->step_count > 0 && stepped++ < MAX_STEPPED_CHARTS) {
            write_series(part, series, name_machine);
        }
    }
    survey newest = survey_create(machine->runs, machine->run_count);
    for (const history_series *series = machine->series; series < end; series++) {
        if (series->step_count == 0 && series->count > 1 && is_headline(&newest, series->row)) {
            write_series(part, series, name_machine);
        }
    }
    survey_free(&newest);
}

void write_history(FILE *to, const history *all) {
    section part = {
        to, "history", "History",
        "Nanoseconds an item in each run, oldest first. The times that stepped come first, "
        "with a dashed line at each change point; then the fastest backend's steady ones.",
        0};
    for (size_t i = 0; i < all->machine_count; i++) {
        if (all->machines[i].run_count > 1) {
            write_machine(&part, &all->machines[i], all->machine_count > 1);
        }
    }
    section_close(&part);
}
