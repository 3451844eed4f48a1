// Reading files, pipes and standard input, which is named "-".
#pragma once

#include <stdio.h>

#include "scenes/base/failure.h"

#define MEBIBYTES(count) ((size_t)(count) << 20)

typedef struct file_bytes {
    char *bytes; // followed by a NUL; the caller frees it
    size_t size;
} file_bytes;

// Refuses more than `limit` bytes. The message starts with the file's name.
bool read_file(const char *path, size_t limit, file_bytes *file, failure *why);

// For reading a piece at a time. Close it with fclose.
FILE *input_open(const char *path, failure *why);

// What to call the file in a message.
const char *input_name(const char *path);
