// A point against a segment.
#pragma once

#include "kernels/pairs/entry.h"

INLINE lane_mask sphere_capsule_overlap(vec3 offset, solid a, solid b) {
    const vec3 axis = frame_of(b.rotation).y;
    const vec3 nearest = scaled(axis, clamp_within(dot(offset, axis), b.half_length));
    return is_within(minus(offset, nearest), add(a.radius, b.radius));
}

INLINE contact sphere_capsule_contact(vec3 offset, solid a, solid b) {
    const frame axes = frame_of(b.rotation);
    const lane height = dot(offset, axes.y);
    // One pass leaves a trace of the axis, which would tilt a short gap. A second removes it.
    const vec3 radial = off_axis(off_axis(offset, axes.y), axes.y);
    const vec3 gap = moved(radial, axes.y, excess_over(height, b.half_length));
    const lane rounding_squared = add(mul(square(height), splat(1e-14F)), splat(TINY_SQUARE));
    const direction away = direction_above(gap, rounding_squared, axes.x);
    return grown_by((contact){away.length, away.unit}, add(a.radius, b.radius));
}

// Two vectors in the capsule's frame cost less than taking its axis out of them again and again.
INLINE impact sphere_capsule_sweep(vec3 offset, solid a, solid b, vec3 motion) {
    const frame axes = frame_of(b.rotation);
    const vec3 start = into_frame(axes, offset), path = into_frame(axes, motion);
    const lane radius = add(a.radius, b.radius), slack = rounding_gap(extent_of_ray(start, path));
    const lane_mask in_touch = sphere_capsule_overlap(offset, a, b);
    const lane time =
        time_of_contact(in_touch, upright_capsule_entry(start, path, b.half_length, radius, slack));
    const vec3 centre = moved(start, path, time);
    const vec3 gap = {centre.x, excess_over(centre.y, b.half_length), centre.z};
    const contact then = grown_by(contact_across(gap, vec3_splat(1, 0, 0)), radius);
    return impact_out_of_frame(axes, impact_from(in_touch, time, then, path, slack));
}
