// JSON text into Jansson's values. A byte-order mark is skipped, and a repeated key is an error.
// Release what these return with json_decref.
#pragma once

#include <jansson.h>

#include "scenes/base/failure.h"

enum { MAX_JSON_CONTAINERS = 1 << 22, MAX_JSON_VALUES = 1 << 24 };

// Jansson spends up to 70 bytes of memory on a byte of text, so every parser here first holds the
// text's first value to those limits.
bool check_json_parts(const char *text, size_t size, failure *why);

// Errors read "name:line:column: cause".
json_t *parse_json(const char *name, const char *text, size_t size, failure *why);

// The same with Jansson's own flags, for a format with other rules.
json_t *parse_json_with(size_t flags, const char *name, const char *text, size_t size,
                        failure *why);

// The same for a file of at most `limit` bytes, or for standard input as "-".
json_t *load_json(const char *path, size_t limit, failure *why);

// For a reader that takes its text a piece at a time. Reads one value, whatever follows it, and
// makes every number a real. `used` is how far it got. An error's message has no place.
json_t *parse_json_piece(const char *text, size_t size, size_t *used, failure *why);

// Puts "name:line:column" of `at` in front of the message. `text` starts line `first_line`.
bool fail_at_byte(const char *name, size_t first_line, const char *text, const char *at,
                  failure *why);

// How many bytes of byte-order mark the text starts with.
size_t byte_order_mark_size(const char *text, size_t size);

// Whether there is a NUL among the first bytes, as in UTF-16 and UTF-32.
bool looks_like_utf16(const char *text, size_t size);
