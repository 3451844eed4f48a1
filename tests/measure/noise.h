// Seeded noise for synthetic timings, and a check that allows for it.
#pragma once

#include <math.h>

#include "scenes/random.h"
#include "tests/test.h"

static inline void assert_near(double found, double expected, double tolerance) {
    if (!(fabs(found - expected) <= tolerance)) {
        fail_msg("found %.9g, expected %.9g", found, expected);
    }
}

// A standard normal deviate, by Box and Muller's method.
static inline double random_normal(random_stream *stream) {
    const double radius = sqrt(-2 * log(1 - (double)random_unit(stream)));
    return radius * cos(2 * M_PI * (double)random_unit(stream));
}
