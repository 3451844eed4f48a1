// Estimates with confidence intervals. A `risk` is the chance that an interval misses the truth.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The truth lies within `margin` of `centre`. With too few samples the margin is infinite.
typedef struct estimate {
    double centre, margin;
} estimate;

// Whether the logarithm of a ratio is both significant and beyond a threshold, given as a fraction.
bool change_matters(estimate change, double threshold);

// The fewest samples from which a sequential estimate has a finite margin.
enum { FEWEST_SAMPLES = 4 };

void sort_ascending(double *values, size_t count);

// Sorts the values. There must be at least one.
double median_of(double *values, size_t count);

// The distance from zero that Student's t exceeds with the chance `risk`.
double student_limit(double risk, size_t freedom);

// The mean without up to a fifth at each end, so that a few wild samples neither move nor widen it,
// with Tukey and McLaughlin's interval. Sorts the samples.
estimate trimmed_estimate(double *samples, size_t count, double risk);

// The same for a caller who looks after every sample and stops when it likes: `risk` is the chance
// that any of the intervals, over all counts, misses.
estimate sequential_estimate(double *samples, size_t count, double risk);
