// Memory from a caller's allocator.
#pragma once

#include <hitbench/base.h>

// Uninitialised, aligned to 64 bytes. NULL if there is no memory or the size overflows.
void *hit_allocate(const hit_allocator *allocator, size_t count, size_t item_bytes);

// Takes NULL too.
void hit_release(const hit_allocator *allocator, void *memory);
