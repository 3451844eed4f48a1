// Files that appear whole or not at all. An error, a full disk or Ctrl-C leaves any older file as
// it was. A symbolic link is followed; a pipe, a device or "-" (standard output) is written in
// place. Call these from one thread.
#pragma once

#include <stdio.h>

#include "scenes/base/failure.h"

typedef struct output_file output_file;

// Whether output_open would succeed, to be asked before long work. It changes nothing.
bool output_check(const char *path, failure *why);

output_file *output_open(const char *path, failure *why);

// Writes need no checks: output_commit reports any that failed.
FILE *output_stream(const output_file *file);

// Each frees the file. output_discard takes NULL too.
bool output_commit(output_file *file, failure *why);
void output_discard(output_file *file);

// Whether both paths name one existing regular file, so that writing one would destroy the other.
bool is_same_file(const char *path, const char *other);

// Whether two outputs would land in one place, whether or not it exists yet. Either may be NULL.
bool is_same_output(const char *path, const char *other);

// Whether the path, which may be NULL, is "-" or another name for standard output.
bool is_standard_output(const char *path);
