#include "scenes/base/allocate.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_OUT_OF_MEMORY = 2 };

void *allocated(void *memory) {
    if (!memory) {
        // Several threads may run out at once, and only one may call exit.
        flockfile(stderr);
        fputs("hitbench: out of memory; the input or size is too large for this machine\n", stderr);
        exit(EXIT_OUT_OF_MEMORY);
    }
    return memory;
}

void *allocate(size_t count, size_t item_bytes) {
    return allocated(calloc(count ? count : 1, item_bytes));
}

void *reallocate(void *items, size_t count, size_t item_bytes) {
    return allocated(reallocarray(items, count ? count : 1, item_bytes));
}

void *reserve(void *items, size_t *capacity, size_t needed, size_t item_bytes) {
    if (needed <= *capacity) {
        return items;
    }
    *capacity = needed > 2 * *capacity ? needed : 2 * *capacity;
    return reallocate(items, *capacity, item_bytes);
}

char *format_text(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return allocated(length < 0 ? NULL : text);
}
