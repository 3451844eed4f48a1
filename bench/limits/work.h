// How much work a kernel does, counted by running its own source on the counting backend.
#pragma once

#include "bench/cases/case.h"

// For one item, on average. Results that go unused are left out, and so are repeats, as a compiler
// leaves them out.
typedef struct work {
    double operations; // all arithmetic, comparisons and selects but the next two
    double divisions, roots;
    double bytes_read, bytes_written; // of floats
} work;

// Runs only the cases whose work is counted, and only while an operation graph is open.
extern const hit_backend counting_backend;

bool work_is_counted(const bench_case *subject);
bool count_work(const bench_case *subject, const case_input *input, work *result, failure *why);
