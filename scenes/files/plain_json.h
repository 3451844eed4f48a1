// A quick way through JSON that is valid and plainly written. It builds no values and gives no
// reasons. Whatever it declines, a reader hands to Jansson and fields.h, which define what is
// valid.
//
// Each function skips white space and moves `*at` past what it takes. The text ends with a NUL.
#pragma once

#include <hitbench/shapes.h>

#include <string.h>

typedef struct text_span {
    const char *start;
    size_t length;
} text_span;

static inline bool span_is(text_span span, const char *word) {
    return span.length == strlen(word) && memcmp(span.start, word, strlen(word)) == 0;
}

static inline const char *after_space(const char *text) {
    while (*text == ' ' || *text == '\n' || *text == '\t' || *text == '\r') {
        text++;
    }
    return text;
}

static inline bool take_byte(const char **at, char byte) {
    const char *next = after_space(*at);
    *at = next + (*next == byte);
    return *next == byte;
}

// The span is what lies between the quotes. text_of_string undoes its escapes, in a new string.
bool take_string(const char **at, text_span *string);
char *text_of_string(text_span string);

bool take_bool(const char **at, bool *value);
bool take_float(const char **at, float *value);
bool take_vec3(const char **at, hit_vec3 *vector); // within the range of coordinates

// Passes over a value of any type.
bool take_anything(const char **at);

// Calls `take_member` with `*at` on each member's value.
typedef bool member_taker(const char **at, text_span key, void *context);
bool take_object(const char **at, member_taker *take_member, void *context);

// A shape that is being read a member at a time. Start from plain_shape_start.
typedef struct plain_shape {
    hit_shape read;
    bool has_kind;
} plain_shape;

plain_shape plain_shape_start(void);
bool take_shape_member(const char **at, text_span key, void *shape);

// False if the shape is incomplete or invalid.
bool plain_shape_finish(const plain_shape *self, hit_shape *shape);
