// What the sweeps share. A sweep is a ray cast at the shapes' rounded difference. Each pair finds
// in closed form the time at which the ray enters it, or else comes nearest, and the contact at
// that time decides between hit and miss.
#pragma once

#include "kernels/pairs/solid.h"

// The discriminant below is a length to the fourth power. Speeding the ray up by this much keeps it
// within a float's range from 1e-12 m to 1e7 m.
#define HASTE 65536.0F

// The first root of |start + t × motion| = radius, or else the nearest approach. The usual
// discriminant would lose a small ball seen from far away, so this one uses the cross product.
INLINE lane entry_from(lane dot_product, lane cross_squared, lane motion_squared, lane radius) {
    const lane speed_squared = max(motion_squared, splat(1e-24F * HASTE * HASTE));
    const lane discriminant = sub(mul(square(radius), speed_squared), cross_squared);
    return mul(add(dot_product, root(max(discriminant, zero()))),
               divide(splat(-HASTE), speed_squared));
}

// When a point first comes within `radius` of the origin, or else nearest to it.
INLINE lane ball_entry(vec3 start, vec3 motion, lane radius) {
    const vec3 fast = scaled(motion, splat(HASTE));
    return entry_from(dot(start, fast), length_squared(cross(start, fast)), length_squared(fast),
                      radius);
}

// The same for the Y axis.
INLINE lane upright_cylinder_entry(vec3 start, vec3 motion, lane radius) {
    const vec3 fast = scaled(motion, splat(HASTE));
    return entry_from(sum_of_products(start.x, fast.x, start.z, fast.z),
                      square(determinant(start.x, fast.z, start.z, fast.x)),
                      sum_of_products(fast.x, fast.x, fast.z, fast.z), radius);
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

// The time of entry is convex in the place along a segment, so the ball that a ray meets first is
// where it meets the endless cylinder, clamped. The cylinder is a hair wider, so that a ray that
// runs along its side is not left to rounding.
INLINE lane upright_capsule_entry(vec3 start, vec3 motion, lane half_length, lane radius,
                                  lane slack) {
    const lane time = within_step(upright_cylinder_entry(start, motion, widened(radius, slack)));
    const lane place = clamp_within(add(start.y, mul(motion.y, time)), half_length);
    return ball_entry((vec3){start.x, sub(start.y, place), start.z}, motion, radius);
}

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
