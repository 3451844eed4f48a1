// JSON text into Jansson's values. A byte-order mark is skipped, and a repeated key is an error.
// Release what these return with json_decref.
#pragma once

#include <jansson.h>

#include "scenes/failure.h"

// Errors read "name:line:column: cause".
json_t *parse_json(const char *name, const char *text, size_t size, failure *why);

// The same for a file of at most `limit` bytes, or for standard input as "-".
json_t *load_json(const char *path, size_t limit, failure *why);

// How many bytes of byte-order mark the text starts with.
size_t byte_order_mark_size(const char *text, size_t size);

// Jansson's complaint about `text` in plainer words, without its place.
bool fail_json(const char *text, size_t size, const json_error_t *error, failure *why);
