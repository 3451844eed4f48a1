#include "backend/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

// Large arrays that are read by index spend much of their time on page walks without huge pages.
static void *from_heap(size_t bytes) {
    char *memory = aligned_alloc(CACHE_LINE, bytes);
#ifdef MADV_HUGEPAGE
    const size_t before = -(uintptr_t)memory % HUGE_PAGE;
    if (memory && bytes >= before + HUGE_PAGE) {
        madvise(memory + before, (bytes - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
#endif
    return memory;
}

void *hit_allocate(const hit_allocator *allocator, size_t count, size_t item_bytes) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_bytes, &bytes) || bytes > SIZE_MAX - CACHE_LINE) {
        return NULL;
    }
    bytes = (bytes / CACHE_LINE + 1) * CACHE_LINE;
    return allocator->allocate ? allocator->allocate(allocator->owner, bytes) : from_heap(bytes);
}

void hit_release(const hit_allocator *allocator, void *memory) {
    if (!allocator->allocate) {
        free(memory);
    } else if (memory && allocator->release) {
        allocator->release(allocator->owner, memory);
    }
}
