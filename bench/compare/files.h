// The unpaired comparison of two result files.
#pragma once

#include "bench/compare/comparison.h"

// Each path is a file, or a folder of one run's shards. False means bad input.
bool compare_files(comparison *self, const selectors *chosen, failure *why);
