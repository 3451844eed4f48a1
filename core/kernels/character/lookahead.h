// Fetching the next character's memory a little at a time while this one is computed. Its reads
// are too scattered for the processor to guess, and a large crowd does not fit any cache.
#pragma once

#include <stddef.h>

typedef struct memory_range {
    const char *begin, *end;
} memory_range;

enum { CHARACTER_RANGES = 5, CACHE_LINE = 64 };

typedef struct lookahead {
    memory_range now;
    const memory_range *next, *end;
} lookahead;

static inline void look_ahead(lookahead *ahead, size_t lines) {
    const char *at = ahead->now.begin;
    if (at == ahead->now.end) {
        if (ahead->next != ahead->end) {
            ahead->now = *ahead->next++;
        }
        return;
    }
    const size_t left = (size_t)(ahead->now.end - at);
    const size_t bytes = left < lines * CACHE_LINE ? left : lines * CACHE_LINE;
    for (size_t i = 0; i < bytes; i += CACHE_LINE) {
        __builtin_prefetch(at + i, 0, 2);
    }
    ahead->now.begin = at + bytes;
}
