// A point against a point.
#pragma once

#include "kernels/pairs/entry.h"

INLINE lane_mask sphere_sphere_overlap(vec3 offset, solid a, solid b) {
    return is_within(offset, add(a.radius, b.radius));
}

INLINE contact sphere_sphere_contact(vec3 offset, solid a, solid b) {
    return grown_by(contact_across(offset, upward()), add(a.radius, b.radius));
}

INLINE impact sphere_sphere_sweep(vec3 offset, solid a, solid b, vec3 motion) {
    const lane_mask in_touch = sphere_sphere_overlap(offset, a, b);
    const lane entry = ball_entry(offset, motion, add(a.radius, b.radius));
    const lane time = time_of_contact(in_touch, entry);
    const contact then = sphere_sphere_contact(moved(offset, motion, time), a, b);
    return impact_from(in_touch, time, then, motion, rounding_gap(extent_of_ray(offset, motion)));
}
