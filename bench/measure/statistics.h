// Estimates with confidence intervals. A `risk` is the chance that an interval misses the truth.
#pragma once

#include <stddef.h>

// The truth lies within `margin` of `centre`. With too few samples the margin is infinite.
typedef struct estimate {
    double centre, margin;
} estimate;

// The fewest samples from which a sequential estimate has a finite margin.
enum { FEWEST_SAMPLES = 4 };

// Sorts the values. There must be at least one.
double median_of(double *values, size_t count);

// The chance that Student's t lies further from zero than `t`, and the `t` that has that chance.
double student_tail(double t, size_t freedom);
double student_limit(double risk, size_t freedom);

// The mean of the middle three fifths, so that a few wild samples neither move nor widen it, with
// Tukey and McLaughlin's interval. Sorts the samples.
estimate trimmed_estimate(double *samples, size_t count, double risk);

// The same for a caller who looks after every sample and stops when it likes: `risk` is the chance
// that any of the intervals, over all counts, misses.
estimate sequential_estimate(double *samples, size_t count, double risk);

// The mean of `after` less the mean of `before`, with Welch's interval.
estimate difference_of_means(const double *before, size_t before_count, const double *after,
                             size_t after_count, double risk);
