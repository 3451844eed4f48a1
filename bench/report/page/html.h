// Writes HTML. A figure is a table, which page.js also draws as a chart.
#pragma once

#include <stdio.h>

#include "bench/report/table.h"

// Writes `markup` with each {} replaced by the next text, which stays text wherever it lands.
#define html(to, markup, ...) html_fill(to, markup, (const char *const[]){__VA_ARGS__, NULL})
void html_fill(FILE *to, const char *markup, const char *const *texts);

// "9.81×"; and "1 case" or "2 cases".
number_text times_text(double ratio);
number_text count_text(size_t count, const char *noun);

// A section's heading appears with its first figure, so one that has no data leaves no trace.
typedef struct section {
    FILE *to;
    const char *id, *title;
    const char *introduction;
    size_t figure_count;
} section;

void section_close(section *self);

typedef struct figure {
    const char *kind; // "bars", "scaling", "sizes" or "history"; or "table" for no chart
    const char *title;
    const char *detail;    // optional
    const char *row_title; // what a row is
} figure;

// In this order: open, the columns, each row and its cells, close.
void figure_open(section *self, figure description);
void figure_column(section *self, const char *name);
void figure_row(section *self, const char *label, const char *note);
void figure_row_at(section *self, const char *label, const char *note, double x);
void figure_cell(section *self, double value, const char *text, const char *note);
void figure_text_cell(section *self, const char *text);
void figure_empty_cell(section *self);

// A labelled upright line in the chart.
typedef struct figure_mark {
    number_text label;
    double x;
} figure_mark;

void figure_close(section *self, const figure_mark *marks, size_t mark_count);
