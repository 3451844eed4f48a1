// Binary glTF: a header, a chunk of JSON and perhaps a chunk of data.
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "scenes/base/failure.h"

// Whether the bytes start as binary glTF does, however soon they end.
bool is_glb(const char *bytes, size_t size);

// The JSON of a whole file, binary or text, for the caller to release. Every number is a real.
json_t *gltf_parse(const char *name, const char *bytes, size_t size, failure *why);

// `data_size` is a multiple of 4, and may be 0.
void glb_write(FILE *to, const char *json, const char *data, size_t data_size);
