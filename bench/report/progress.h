// Progress on stderr. A terminal gets one line that changes, and a log a line for each case.
#pragma once

#include "bench/cases/plan.h"

void progress_show(const char *activity, const plan *work, size_t job);

// Call before printing anything else.
void progress_clear(void);
