// A point against a box, in the box's frame.
#pragma once

#include "kernels/pairs/line_box.h"

// How far a point is beyond each pair of faces; negative between them.
INLINE vec3 beyond_faces(vec3 point, vec3 half_extents) {
    return minus(vec3_absolute(point), half_extents);
}

INLINE vec3 positive_part(vec3 v) { return vec3_max(v, vec3_splat(0, 0, 0)); }

INLINE contact point_box_contact(vec3 point, vec3 half_extents) {
    const vec3 beyond = beyond_faces(point, half_extents), gap = positive_part(beyond);
    const lane distance = root(length_squared(gap));
    const contact outside = {distance, divided(gap, distance)};
    const contact inside = {largest_of(beyond), axis_of_largest(beyond)};
    const contact folded = contact_pick(greater(inside.separation, splat(1e-15F)), outside, inside);
    return (contact){folded.separation, mirrored(folded.normal, point)};
}

INLINE lane_mask sphere_obb_overlap(vec3 offset, solid a, solid b) {
    const vec3 centre = into_frame(frame_of(b.rotation), offset);
    return is_within(positive_part(beyond_faces(centre, b.half_extents)), a.radius);
}

INLINE contact sphere_obb_contact(vec3 offset, solid a, solid b) {
    const frame axes = frame_of(b.rotation);
    const contact cores = point_box_contact(into_frame(axes, offset), b.half_extents);
    return contact_out_of_frame(axes, grown_by(cores, a.radius));
}

INLINE impact sphere_obb_sweep(vec3 offset, solid a, solid b, vec3 motion) {
    const frame axes = frame_of(b.rotation);
    const vec3 start = into_frame(axes, offset), path = into_frame(axes, motion);
    const lane_mask in_touch = sphere_obb_overlap(offset, a, b);
    const lane entry = rounded_box_entry(start, path, b.half_extents, a.radius);
    const lane time = time_of_contact(in_touch, entry);
    const contact cores = point_box_contact(moved(start, path, time), b.half_extents);
    const lane slack = rounding_gap(extent_of_ray(start, path));
    return impact_out_of_frame(axes,
                               impact_from(in_touch, time, grown_by(cores, a.radius), path, slack));
}
