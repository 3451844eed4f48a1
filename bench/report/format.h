// The forms in which `compare` and `history` print what they found.
#pragma once

#include <jansson.h>

#include "bench/report/table.h"
#include "scenes/base/failure.h"

typedef enum output_format { FORMAT_TABLE, FORMAT_MARKDOWN, FORMAT_JSON } output_format;

// Reads --format. NULL leaves `format` alone.
bool option_format(const char *text, output_format *format, failure *why);

// Reads a number of percent, with or without its sign, as a fraction. NULL leaves it alone.
bool option_percent(const char *option, const char *text, double *fraction, failure *why);

// Prints the table for a terminal or as Markdown, and frees it.
void print_and_free_table(table *rows, output_format format, FILE *to);

// A line, or in Markdown a paragraph, in which a user's text stays text.
__attribute__((format(printf, 3, 4))) void print_sentence(output_format format, FILE *to,
                                                          const char *text_format, ...);

// A JSON string of any bytes, such as a path.
json_t *json_of_text(const char *text);

// Prints the value and releases it.
void print_and_free_json(json_t *value, FILE *to);

// A ratio as a change: +5.2%.
number_text change_text(double ratio);
