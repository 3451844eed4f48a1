// Vectors about an axis of unit length through the origin.
#pragma once

#include "kernels/pairs/solid.h"

INLINE vec3 off_axis(vec3 v, vec3 axis) { return minus(v, scaled(axis, dot(v, axis))); }

// One pass leaves a trace of the axis, which would tilt a short result. A second removes it.
INLINE vec3 squarely_off_axis(vec3 v, vec3 axis) { return off_axis(off_axis(v, axis), axis); }

// The direction of what is left of a vector whose part along the Y axis was `height`. A remnant
// that may be all rounding gives way to the X axis.
INLINE direction direction_of_remnant(vec3 remnant, lane height, frame axes) {
    const lane noise_squared = add(mul(square(height), splat(1e-14F)), splat(TINY_SQUARE));
    return direction_above(remnant, noise_squared, axes.x);
}
