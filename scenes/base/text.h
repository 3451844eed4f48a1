// Text from users, and text for them.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Writes text with anything that could steer a terminal spelled out: control characters, line
// breaks and changes of direction as \u001b, bytes that are not UTF-8 as \xff.
void print_safely(FILE *to, const char *text);

// The same in a new string, for the caller to free.
char *safe_text(const char *text);

// The same cut to a length that suits a message, as in `fail(why, "%s", excerpt_of(name).text)`.
typedef struct excerpt {
    char text[96];
} excerpt;
excerpt excerpt_of(const char *text);

// The name that is fewest slips of the keyboard from `word`, in any letter case. `names` ends with
// NULL. Returns NULL if it is empty. `slips` may be NULL.
const char *nearest_name(const char *word, const char *const *names, size_t *slips);

// Whether a file's name ends with a suffix such as ".vrm", in any letter case.
bool has_suffix(const char *name, const char *suffix);
