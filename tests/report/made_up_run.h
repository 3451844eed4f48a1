// Result files with known figures, for tests of the report.
#pragma once

#include "bench/report/results.h"

// Two cases at two sizes, on scalar and avx2 with one thread and two, and on a peer. At 65,536,
// scalar takes 80 ns, avx2 is 8 times as fast on contact/obb_obb and twice as fast on the second
// case, and the peer takes 200 ns. A second thread gains 1.6 times.
results made_up_run(const char *processor, int day, const char *second_case);

// Multiplies the times of one backend.
void slow_down(results *run, const char *backend, double factor);

// Writes the run in the scratch folder, and frees it.
void save_run(results run, const char *name);

// Twelve days of one machine, on which avx2 takes half as long again from the seventh, and a day of
// another, in the scratch folder `name`.
void save_fleet(const char *name, const char *processor, const char *second_case);
