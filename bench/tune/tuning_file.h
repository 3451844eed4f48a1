// The file that `hitbench tune` writes and `--tuning` reads. docs/tuning.md has the format.
#pragma once

#include <hitbench/tuning.h>

#include <jansson.h>

#include "bench/measure/placement.h"

// A `threads_from` that no job reaches.
#define THREADS_NEVER ((size_t)1 << 31)

typedef struct tuning_file {
    hit_tuning tuning;
    placement placement;
} tuning_file;

// Warns on stderr if the file was not made on `this_processor`. A backend that cannot run here
// also gets a warning, and gives way to the default.
bool read_tuning_file(const char *path, const char *this_processor, tuning_file *file,
                      failure *why);

// The file's contents, with every default spelled out.
json_t *tuning_file_json(const tuning_file *file, const char *processor);
