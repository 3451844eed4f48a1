// Seeded noise for synthetic timings.
#pragma once

#include <math.h>

#include "scenes/base/random.h"

// A standard normal deviate, by Box and Muller's method.
static inline double random_normal(random_stream *stream) {
    const double radius = sqrt(-2 * log(1 - (double)random_unit(stream)));
    return radius * cos(2 * M_PI * (double)random_unit(stream));
}
