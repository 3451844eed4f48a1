// An allocator that keeps count, and can refuse one chosen call.
#pragma once

#include <hitbench/base.h>

typedef struct ledger {
    int calls, failing_call; // counted from one
    size_t bytes, peak_bytes;
} ledger;

hit_allocator allocator_of(ledger *books);
