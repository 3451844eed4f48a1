// Typed readers of JSON values, whose errors say where, what was found and what would be right:
// "town.json: bodies[12].radius is -0.5; it must be 0 or more".
//
// A reader given an absent field succeeds and leaves its output alone, so set the default first,
// or call `require`.
#pragma once

#include <hitbench/base.h>

#include <jansson.h>

#include "scenes/base/failure.h"

// A value and the way to it. It points at its parent, which must outlive it.
typedef struct field {
    json_t *value; // NULL if absent
    const struct field *parent;
    const char *key; // NULL for an element; for a root, the file's name or NULL
    size_t index;
} field;

field root_field(json_t *value, const char *file_name);
field member(const field *object, const char *key);
field element(const field *array, size_t index);

// Fails with the field's place, a space and the text.
__attribute__((format(printf, 3, 4))) bool fail_field(field at, failure *why, const char *format,
                                                      ...);

// Fails with "<place> is <value>; it must be <text>".
__attribute__((format(printf, 3, 4))) bool must_be(field at, failure *why, const char *format, ...);

// Fails if the field is absent.
bool require(field at, failure *why);

// `names` ends with NULL.
bool is_among(const char *key, const char *const *names);

// An object with no keys but `known`, which ends with NULL. A NULL list allows any keys.
bool read_object(field at, const char *const *known, failure *why);

// An array of at most `limit` elements. An absent one has none.
bool read_array(field at, size_t limit, size_t *count, failure *why);

bool read_bool(field at, bool *value, failure *why);

// The string belongs to the JSON value.
bool read_string(field at, const char **value, failure *why);

// The index of a string among `names`, in any letter case. The list ends with NULL.
bool read_choice(field at, const char *const *names, int *index, failure *why);

// Bounds are inclusive; a `low` of FLT_MIN or DBL_MIN reads as "more than 0". 3.0 is an integer.
bool read_integer(field at, int64_t low, int64_t high, int64_t *value, failure *why);
bool read_double(field at, double low, double high, double *value, failure *why);
bool read_float(field at, float low, float high, float *value, failure *why);

// An array of exactly `count` numbers.
bool read_floats(field at, size_t count, float low, float high, float *values, failure *why);

// A format version from 1 to `newest`. A later one is refused with advice to upgrade.
bool read_version(field at, int newest, int *version, failure *why);
