// The overlap/*, contact/* and sweep/* cases.
#pragma once

#include "bench/cases/case.h"
#include "scenes/pairs/shape_pair.h"

case_list pair_cases(void);

// One pair of a pair case's input, standard or the user's own. Any thread may ask.
shape_pair pair_case_item(const bench_case *subject, uint64_t seed, size_t index);

// Cases over the pairs of a file in `query`'s format, one for each query and pair of shapes that
// the file has. Each has one size, its own.
typedef struct file_pair_cases file_pair_cases;

file_pair_cases *file_pair_cases_open(const char *path, failure *why);
case_list file_pair_cases_list(const file_pair_cases *self);
void file_pair_cases_close(file_pair_cases *self); // takes NULL too
