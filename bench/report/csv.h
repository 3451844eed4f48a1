// Results for a spreadsheet: a line for each case, size, backend and thread count of each run.
#pragma once

#include <stdio.h>

#include "bench/history/history.h"

void write_csv(FILE *to, const history *all);
