// Holds the library's answers about one pair against the oracle. Distances must be right to 1e-5 of
// the pair's scale, and a normal must give the gap to 2e-4 of it.
#pragma once

#include "scenes/pairs/shape_pair.h"

// What is wrong with the answers, or NULL.
const char *fault_of_pair(const shape_pair *pair);
