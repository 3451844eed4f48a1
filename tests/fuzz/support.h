// What the fuzz targets share.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "scenes/base/failure.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Aborts, which libFuzzer takes for a finding, unless the claim holds.
#define insist(claim) ((claim) ? (void)0 : abort_with(#claim, __FILE__, __LINE__))
_Noreturn void abort_with(const char *claim, const char *file, int line);

// The input with a NUL after it, for the caller to free.
char *input_as_text(const uint8_t *data, size_t size);

// The path of a file that holds the input until the next call.
const char *input_as_file(const uint8_t *data, size_t size);

// A refusal must start with the file's name, and hold nothing that could steer a terminal.
void check_refusal(const failure *why, const char *name);

// Reads a scene or an avatar. One that is accepted must start, and a small one must stay finite.
void check_scene(const char *name, const char *text, size_t size);
