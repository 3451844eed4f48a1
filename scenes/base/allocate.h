// Memory for the program, never the library. These do not return when there is none: they say so
// and exit with status 2. Release with free.
#pragma once

#include <stddef.h>

// Zeroed, and never NULL, even for no items.
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t item_bytes);

// Like realloc: what is added is not zeroed.
__attribute__((returns_nonnull)) void *reallocate(void *items, size_t count, size_t item_bytes);

// Returns `items` with room for at least `needed`, doubling *capacity when it must grow.
void *reserve(void *items, size_t *capacity, size_t needed, size_t item_bytes);

// Passes on what another allocating call returned, as in `allocated(strdup(name))`.
__attribute__((returns_nonnull)) void *allocated(void *memory);

// A new string, as printf would write it.
__attribute__((returns_nonnull, format(printf, 1, 2))) char *format_text(const char *format, ...);
