// The graph of what the counting backend computes. One thread at a time may use it.
#pragma once

#include <stddef.h>

#include "lanes/operations.h"

typedef struct operation_counts {
    size_t of[OPERATION_PICK + 1];
} operation_counts;

void operation_graph_start(void);

// Counts each distinct operation that led to a store or a branch.
operation_counts operation_graph_finish(void);
