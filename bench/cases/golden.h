// The digests that every build must give, from results/golden_digests.txt.
#pragma once

#include "bench/cases/case.h"

// For the default seed. With no frames it is the digest of one run.
typedef struct golden_row {
    const char *name;
    size_t size, frames;
    uint64_t digest;
} golden_row;

// Whether the case should have golden digests, as a user's own does not.
bool golden_covers(const bench_case *subject);

// From the copy of the file that is built into the program; NULL if there is none.
const golden_row *golden_find(const bench_case *subject, size_t frames);

// Replaces a file's rows for the cases in `rows`, and keeps all others. The file need not exist.
// With no rows it only checks that this would work.
bool golden_update(const char *path, const golden_row *rows, size_t count, failure *why);
