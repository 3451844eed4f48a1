// Finds where a noisy series of times stepped from one level to another.
#pragma once

#include <stddef.h>

typedef struct change_point {
    size_t index;         // the first time at the new level
    double before, after; // the levels on either side, in the series' unit
} change_point;

// A level lasts for two times, so a step needs this many.
enum { FEWEST_TIMES = 4 };

// The smallest step worth reporting unless the user says otherwise, as a fraction.
#define DEFAULT_SMALLEST_STEP 0.05

// `times` are positive and oldest first; `found` has room for count / 2 steps. A level lasts for at
// least two times, so a lone spike is not a step. `series_count` is how many series the caller
// searches in all: the more there are, the more evidence a step needs. Returns how many it found.
size_t find_change_points(const double *times, size_t count, double smallest_step,
                          size_t series_count, change_point *found);
