// Files of pairs, one a line, as `query` and --pairs read them. They are never held whole.
#pragma once

#include "scenes/files/input_file.h"
#include "scenes/pairs/pair_json.h"

#define MAX_PAIR_LINE_BYTES MEBIBYTES(4)
enum { MAX_PAIR_LINES = 1 << 25 };

typedef void pair_sink(void *context, const shape_pair *pair);

// Hands each pair to `sink`, in order, up to the first error. The path "-" is standard input.
bool read_pair_file(const char *path, pair_sink *sink, void *context, failure *why);
bool read_pair_stream(FILE *stream, const char *name, pair_sink *sink, void *context, failure *why);
