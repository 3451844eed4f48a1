// --filter, --backend, --size and --threads, applied to rows that exist already. They may come from
// another machine or release, so no name is checked against this one's.
#pragma once

#include "bench/cli/selectors.h"
#include "bench/report/results.h"

typedef struct row_filter row_filter;

// The selectors must outlive it.
row_filter *row_filter_new(const selectors *chosen, failure *why);
void row_filter_free(row_filter *self); // takes NULL too
bool row_filter_passes(const row_filter *self, const result_row *row);

// Refuses a backend, size or thread count that no run has: a slip would leave rows unjudged.
bool check_lists_match(const selectors *chosen, const results *runs, size_t run_count,
                       failure *why);

// Whether a list option, which may be NULL, holds the word in any letter case.
bool list_has(char *const *lists, const char *word);
