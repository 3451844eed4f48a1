// The one list of cases that verify, run, compare, tune and profile all read.
#pragma once

#include "bench/cases/case.h"

// The built-in cases, in the order of every table.
size_t catalogue_count(void);
const bench_case *catalogue_at(size_t index);       // NULL past the last
const bench_case *catalogue_find(const char *name); // NULL if there is none

// Cases over a user's own files. Each has one size, its own, and no golden digest.
typedef struct user_cases user_cases;

// Either path may be NULL.
user_cases *user_cases_open(const char *scene_path, const char *pairs_path, failure *why);
void user_cases_close(user_cases *self);
const bench_case *user_cases_at(const user_cases *self, size_t index); // NULL past the last
