// What the sweeps share. A sweep is a ray cast at the shapes' rounded difference. Each pair finds
// in closed form the time at which the ray enters it, or else comes nearest, and the contact at
// that time decides between hit and miss.
#pragma once

#include "kernels/pairs/solid.h"

// When a point first comes within `radius` of the origin, or else nearest to it. Going by the
// nearest approach, not the quadratic's discriminant, keeps a small ball hit from far away.
INLINE lane ball_entry(vec3 start, vec3 motion, lane radius) {
    const lane per_speed_squared = reciprocal(max(length_squared(motion), splat(1e-24F)));
    const lane past_nearest = mul(dot(start, motion), per_speed_squared);
    const lane miss_squared = length_squared(minus(start, scaled(motion, past_nearest)));
    const lane half_chord_squared = max(sub(square(radius), miss_squared), zero());
    return negate(add(past_nearest, root(mul(half_chord_squared, per_speed_squared))));
}

INLINE lane within_step(lane time) { return clamp(time, zero(), splat(1.0F)); }

// No less than the distance from the origin of any point on the ray.
INLINE lane extent_of_ray(vec3 start, vec3 motion) {
    return sum_of(plus(vec3_absolute(start), vec3_absolute(motion)));
}

// A gap that rounding alone may leave between shapes that touch.
INLINE lane rounding_gap(lane extent) { return add(mul(extent, splat(2.5e-6F)), splat(2e-12F)); }

// By more than rounding, yet so little that a touch at this radius counts as a hit.
INLINE lane widened(lane radius, lane slack) { return add(radius, mul(slack, splat(0.5F))); }

INLINE lane time_of_contact(lane_mask starts_in_touch, lane entry) {
    return pick(starts_in_touch, zero(), within_step(entry));
}

// Shapes that start apart and do not approach miss, however narrow the gap.
INLINE impact impact_from(lane_mask starts_in_touch, lane time, contact then, vec3 motion,
                          lane slack) {
    const lane_mask nears = either(greater(time, zero()), less(dot(then.normal, motion), zero()));
    const lane_mask reaches = both(nears, less_equal(then.separation, slack));
    return (impact){either(starts_in_touch, reaches), time, then.normal};
}

INLINE impact impact_out_of_frame(frame axes, impact local) {
    return (impact){local.hit, local.time, out_of_frame(axes, local.normal)};
}
