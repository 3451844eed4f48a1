// Tables for a terminal or for Markdown. A cell may hold a user's text: it stays text in both.
#pragma once

#include <stdio.h>

typedef struct table table;

// A letter a column: 'l' aligns left and 'r' right; 'n' is left and near, a single space after the
// column before, and 't' touches it. Columns past the last letter repeat it. The first row is the
// heading.
table *table_new(const char *alignments);
void table_free(table *self);

// Adds the row's next cell. A row may end before the last column.
__attribute__((format(printf, 2, 3))) void table_cell(table *self, const char *format, ...);

// Adds a cell for each of the texts, which end with NULL, and ends the row.
void table_row(table *self, const char *const *texts);
void table_end_row(table *self);

// An empty line between groups of rows. Markdown leaves it out.
void table_gap(table *self);

void table_print(const table *self, FILE *to);
void table_print_markdown(const table *self, FILE *to);

// Escapes what Markdown would take for markup within a line.
void print_as_markdown(const char *text, FILE *to);

typedef struct number_text {
    char text[32];
} number_text;

// Three significant digits, with no exponent: 0.0123, 1.20, 123, 12,300.
number_text three_digits(double value);

// 65,536.
number_text with_commas(size_t value);

// Three digits and a unit: 812 ns, 1.20 ms.
number_text duration_text(double seconds);
