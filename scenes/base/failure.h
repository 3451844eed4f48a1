// Why something could not be done, in words for the user: where, what was found, and what would be
// right. A function that can fail returns false or NULL and fills in the `failure` it was given.
#pragma once

#include <stdbool.h>

typedef struct failure {
    char message[1024];
} failure;

// Both return false, so that a caller can write `return fail(why, ...)`.
__attribute__((format(printf, 2, 3))) bool fail(failure *why, const char *format, ...);

// Puts a place in front of the message that is already there, as "place: message".
__attribute__((format(printf, 2, 3))) bool fail_at(failure *why, const char *format, ...);
