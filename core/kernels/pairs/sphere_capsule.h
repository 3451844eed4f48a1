// A point against a segment, in the world's frame.
#pragma once

#include "kernels/pairs/axis.h"

INLINE lane_mask sphere_capsule_overlap(vec3 offset, solid a, solid b) {
    const vec3 axis = frame_of(b.rotation).y;
    const vec3 nearest = scaled(axis, clamp_within(dot(offset, axis), b.half_length));
    return is_within(minus(offset, nearest), add(a.radius, b.radius));
}

INLINE contact sphere_capsule_contact(vec3 offset, solid a, solid b) {
    const frame axes = frame_of(b.rotation);
    const lane height = dot(offset, axes.y);
    const vec3 gap =
        moved(squarely_off_axis(offset, axes.y), axes.y, excess_over(height, b.half_length));
    const direction away = direction_of_remnant(gap, height, axes);
    return grown_by((contact){away.length, away.unit}, add(a.radius, b.radius));
}

INLINE impact sphere_capsule_sweep(vec3 offset, solid a, solid b, vec3 motion) {
    const lane_mask in_touch = sphere_capsule_overlap(offset, a, b);
    const lane slack = rounding_gap(extent_of_ray(offset, motion));
    const lane entry = capsule_entry(offset, motion, frame_of(b.rotation).y, b.half_length,
                                     add(a.radius, b.radius), slack);
    const lane time = time_of_contact(in_touch, entry);
    const contact then = sphere_capsule_contact(moved(offset, motion, time), a, b);
    return impact_from(in_touch, time, then, motion, slack);
}
