#include "tests/ledger.h"

#include <stdlib.h>

enum { HEADER = 64 }; // holds the block's size, and keeps its alignment

static void *lend(void *owner, size_t bytes) {
    ledger *books = owner;
    size_t *block =
        ++books->calls == books->failing_call ? NULL : aligned_alloc(HEADER, HEADER + bytes);
    if (!block) {
        return NULL;
    }
    *block = bytes;
    books->bytes += bytes;
    books->peak_bytes = books->bytes > books->peak_bytes ? books->bytes : books->peak_bytes;
    return (char *)block + HEADER;
}

static void take_back(void *owner, void *memory) {
    size_t *block = (size_t *)((char *)memory - HEADER);
    ((ledger *)owner)->bytes -= *block;
    free(block);
}

hit_allocator allocator_of(ledger *books) { return (hit_allocator){lend, take_back, books}; }
