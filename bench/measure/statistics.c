#include "bench/measure/statistics.h"

#include <math.h>
#include <stdlib.h>

bool change_matters(estimate change, double threshold) {
    return fabs(change.centre) > fmax(change.margin, log1p(threshold));
}

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_ascending(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
}

double median_of(double *values, size_t count) {
    sort_ascending(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

// For whole degrees of freedom the distribution is a finite series in the angle atan(t / √freedom).
static double tail_at_angle(double angle, size_t freedom) {
    const size_t odd = freedom % 2;
    const double cosine = cos(angle);
    double series = 0, term = odd ? cosine : 1;
    for (size_t power = odd; power + 2 <= freedom; power += 2) {
        series += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return 1 - (odd ? (angle + sin(angle) * series) / M_PI_2 : sin(angle) * series);
}

double student_limit(double risk, size_t freedom) {
    double low = 0, high = M_PI_2;
    for (int halving = 0; halving < 48; halving++) {
        const double middle = (low + high) / 2;
        *(tail_at_angle(middle, freedom) > risk ? &low : &high) = middle;
    }
    return tan(high) * sqrt((double)freedom);
}

typedef struct moments {
    double mean, squares; // the sum of squared distances from the mean
} moments;

// Values outside [low, high] count as the nearer bound.
static moments clamped_moments(const double *values, size_t count, double low, double high) {
    moments sum = {0};
    for (size_t i = 0; i < count; i++) {
        const double value = fmin(fmax(values[i], low), high), step = value - sum.mean;
        sum.mean += step / (double)(i + 1);
        sum.squares += step * (value - sum.mean);
    }
    return sum;
}

estimate trimmed_estimate(double *samples, size_t count, double risk) {
    if (count < 2) {
        return (estimate){count ? samples[0] : 0, INFINITY};
    }
    sort_ascending(samples, count);
    // The first few are spared, or too little would be left to judge the spread by.
    const size_t cut = count < FEWEST_SAMPLES ? 0 : (count - FEWEST_SAMPLES) / 5,
                 kept = count - 2 * cut;
    const double squares =
        clamped_moments(samples, count, samples[cut], samples[count - 1 - cut]).squares;
    const double error = sqrt(squares / (double)(kept * (kept - 1)));
    return (estimate){clamped_moments(samples + cut, kept, -INFINITY, INFINITY).mean,
                      error * student_limit(risk, kept - 1)};
}

estimate sequential_estimate(double *samples, size_t count, double risk) {
    if (count < FEWEST_SAMPLES) {
        return (estimate){count ? median_of(samples, count) : 0, INFINITY};
    }
    // These shares add up to one over all counts from FEWEST_SAMPLES on.
    const double share = (FEWEST_SAMPLES - 1) / (double)(count * (count - 1));
    return trimmed_estimate(samples, count, risk * share);
}
