// How near each kernel comes to what one core of this machine can do.
#pragma once

#include "bench/cases/plan.h"

// Measures the peaks, and times the plan's kernels on one thread beside them. Prints nothing if the
// plan has no case whose work is counted.
bool print_limits(const plan *chosen, FILE *to, failure *why);
