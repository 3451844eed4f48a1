#include "bench/report/table.h"

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"
#include "scenes/base/text.h"

typedef struct cell {
    char *text; // NULL ends a row
    size_t column;
} cell;

struct table {
    char *alignments;
    cell *cells;
    size_t count, capacity;
    size_t next_column, columns;
};

table *table_new(const char *alignments) {
    table *self = allocate(1, sizeof *self);
    self->alignments = allocated(strdup(alignments));
    return self;
}

void table_free(table *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->cells[i].text);
    }
    free(self->cells);
    free(self->alignments);
    free(self);
}

static void append(table *self, cell added) {
    self->cells = reserve(self->cells, &self->capacity, self->count + 1, sizeof *self->cells);
    self->cells[self->count++] = added;
}

void table_cell(table *self, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    append(self, (cell){safe_text(allocated(length < 0 ? NULL : text)), self->next_column++});
    free(text);
    self->columns = self->next_column > self->columns ? self->next_column : self->columns;
}

void table_end_row(table *self) {
    append(self, (cell){NULL, self->next_column});
    self->next_column = 0;
}

void table_row(table *self, const char *const *texts) {
    for (; *texts; texts++) {
        table_cell(self, "%s", *texts);
    }
    table_end_row(self);
}

void table_gap(table *self) { table_end_row(self); }

static char alignment(const table *self, size_t column) {
    const size_t last = strlen(self->alignments) - 1;
    return self->alignments[column < last ? column : last];
}

static int characters(const char *text) {
    int count = 0;
    for (; *text; text++) {
        count += ((unsigned char)*text & 0xC0) != 0x80;
    }
    return count;
}

void table_print(const table *self, FILE *to) {
    int *widths = allocate(self->columns, sizeof *widths);
    const cell *end = self->cells + self->count;
    for (const cell *each = self->cells; each < end; each++) {
        if (each->text && characters(each->text) > widths[each->column]) {
            widths[each->column] = characters(each->text);
        }
    }
    int owed = 0; // spaces wait for more text, so that no line ends with them
    for (const cell *each = self->cells; each < end; each++) {
        if (!each->text) {
            fputc('\n', to);
            owed = 0;
        } else if (widths[each->column] > 0) {
            const char align = alignment(self, each->column);
            const int padding = widths[each->column] - characters(each->text);
            owed += each->column == 0 || align == 't' ? 0 : align == 'n' ? 1 : 2;
            owed += align == 'r' ? padding : 0;
            if (each->text[0]) {
                fprintf(to, "%*s%s", owed, "", each->text);
                owed = 0;
            }
            owed += align == 'r' ? 0 : padding;
        }
    }
    free(widths);
}

void print_as_markdown(const char *text, FILE *to) {
    for (; *text; text++) {
        if (*text == '@') {
            fputs("@&#8203;", to); // keeps a pull request from notifying whoever has that name
        } else {
            fprintf(to, "%s%c", strchr("\\`*_[]<>|&~$", *text) ? "\\" : "", *text);
        }
    }
}

static void print_markdown_cell(const char *text, FILE *to) {
    fputs("| ", to);
    print_as_markdown(text, to);
    fputc(' ', to);
}

void table_print_markdown(const table *self, FILE *to) {
    bool heading = true;
    for (const cell *each = self->cells; each < self->cells + self->count; each++) {
        if (each->text) {
            print_markdown_cell(each->text, to);
        } else if (each->column > 0) {
            for (size_t column = each->column; column < self->columns; column++) {
                print_markdown_cell("", to);
            }
            fputs("|\n", to);
            for (size_t column = 0; heading && column < self->columns; column++) {
                fputs(alignment(self, column) == 'r' ? "|--:" : "|---", to);
            }
            fputs(heading ? "|\n" : "", to);
            heading = false;
        }
    }
}

number_text with_commas(size_t value) {
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%zu", value);
    number_text result = {""};
    for (int i = 0, at = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            result.text[at++] = ',';
        }
        result.text[at++] = digits[i];
    }
    return result;
}

number_text three_digits(double value) {
    number_text result;
    snprintf(result.text, sizeof result.text, "%.2e", value);
    const double rounded = strtod(result.text, NULL), size = fabs(rounded);
    if (rounded >= 1000 && rounded < 1e15) {
        return with_commas((size_t)rounded);
    }
    if (size == 0 || (size >= 1e-9 && size < 1e15)) {
        const int decimals = size == 0 ? 0 : 2 - (int)floor(log10(size));
        snprintf(result.text, sizeof result.text, "%.*f", decimals > 0 ? decimals : 0, rounded);
    }
    return result;
}

number_text duration_text(double seconds) {
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    double value = seconds * 1e9;
    size_t unit = 0;
    for (; unit < 3 && fabs(value) >= 999.5; unit++) {
        value /= 1000;
    }
    number_text result;
    snprintf(result.text, sizeof result.text, "%.24s %s", three_digits(value).text, units[unit]);
    return result;
}
