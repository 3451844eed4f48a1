#include "backend/memory.h"

#include <stdlib.h>

enum { CACHE_LINE = 64 };

void *hit_allocate(const hit_allocator *allocator, size_t count, size_t item_bytes) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_bytes, &bytes) || bytes > SIZE_MAX - CACHE_LINE) {
        return NULL;
    }
    bytes = (bytes / CACHE_LINE + 1) * CACHE_LINE;
    return allocator->allocate ? allocator->allocate(allocator->owner, bytes)
                               : aligned_alloc(CACHE_LINE, bytes);
}

void hit_release(const hit_allocator *allocator, void *memory) {
    if (!allocator->allocate) {
        free(memory);
    } else if (memory && allocator->release) {
        allocator->release(allocator->owner, memory);
    }
}
