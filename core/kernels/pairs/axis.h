// Vectors and rays about an axis of unit length through the origin.
#pragma once

#include "kernels/pairs/entry.h"

INLINE vec3 off_axis(vec3 v, vec3 axis) { return minus(v, scaled(axis, dot(v, axis))); }

// One pass leaves a trace of the axis, which would tilt a short result. A second removes it.
INLINE vec3 squarely_off_axis(vec3 v, vec3 axis) { return off_axis(off_axis(v, axis), axis); }

// The direction of what is left of a vector whose part along the Y axis was `height`. A remnant
// that may be all rounding gives way to the X axis.
INLINE direction direction_of_remnant(vec3 remnant, lane height, frame axes) {
    const lane noise_squared = add(mul(square(height), splat(1e-14F)), splat(TINY_SQUARE));
    return direction_above(remnant, noise_squared, axes.x);
}

// The time of entry is convex in the place along a segment, so the ball that the ray meets first is
// where it meets the endless cylinder, clamped. The cylinder is a hair wider, so that a ray that
// runs along its side is not left to rounding.
INLINE lane capsule_entry(vec3 start, vec3 motion, vec3 axis, lane half_length, lane radius,
                          lane slack) {
    const lane time =
        ball_entry(off_axis(start, axis), off_axis(motion, axis), widened(radius, slack));
    const lane place = add(dot(start, axis), mul(dot(motion, axis), within_step(time)));
    const vec3 ball = scaled(axis, clamp_within(place, half_length));
    return ball_entry(minus(start, ball), motion, radius);
}
