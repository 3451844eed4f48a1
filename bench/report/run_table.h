// The table that `hitbench run` prints.
#pragma once

#include <stdio.h>

#include "bench/report/results.h"

// The rows of one case and size must stand together, as a run leaves them.
void print_run_table(const results *run, FILE *to);
