// What the ways of comparing two executables share.
#pragma once

#include "bench/compare/comparison.h"
#include "bench/compare/remote.h"

// A side's command line: `prefix`, its path, `serve` and the selectors. Both lists end with NULL.
// The caller frees the list, but not its words.
const char **serve_words(const char *const *prefix, const char *path, const selectors *chosen);

// Asks a launch for its context and its rows.
bool ask_for_rows(remote *launch, results *listed, failure *why);

// Learns what each executable has, and makes the table's rows. False means bad input.
bool list_executables(comparison *self, const selectors *chosen, failure *why);

// The arguments that name a row in a request.
json_t *row_request(const compared_row *row);

// Ends a side's runs of a row: checks its digest and its team, and gives its items in a run.
bool finish_row(remote *launch, pair_side side, compared_row *row, double *items, failure *why);

// Each fills in a table that list_executables has made. False means bad input.
bool time_executables(comparison *self, const selectors *chosen, failure *why);
bool count_instructions(comparison *self, const selectors *chosen, failure *why);
