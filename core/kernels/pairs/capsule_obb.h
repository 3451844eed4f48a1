// A segment against a box, in the box's frame.
#pragma once

#include "kernels/pairs/edge_axes.h"
#include "kernels/pairs/line_box.h"

typedef struct segment_and_box {
    vec3 axis;
    lane half_length;
    vec3 half_extents;
} segment_and_box;

INLINE segment_and_box segment_and_box_of(frame axes, solid a, solid b) {
    return (segment_and_box){into_frame(axes, frame_of(a.rotation).y), a.half_length,
                             b.half_extents};
}

typedef struct approach {
    lane on_line, on_segment; // the places nearest to the box
    vec3 gap;                 // from the box to the segment; mere rounding if it pierces
    lane_mask line_pierces, pierces;
} approach;

INLINE vec3 gap_at_place(segment_and_box pair, vec3 centre, lane place) {
    return gap_from_box(moved(centre, pair.axis, place), pair.half_extents);
}

INLINE approach approach_of(segment_and_box pair, vec3 centre) {
    const spans line = spans_of(centre, pair.axis, pair.half_extents);
    const lane entry = largest_of(line.enter), exit = smallest_of(line.leave);
    const lane on_line = nearest_on_line(line);
    const lane on_segment = clamp_within(on_line, pair.half_length);
    return (approach){
        on_line, on_segment, gap_at_place(pair, centre, on_segment), less_equal(entry, exit),
        less_equal(max(entry, negate(pair.half_length)), min(exit, pair.half_length))};
}

INLINE lane_mask approaches_within(approach near, lane radius) {
    return either(near.pierces, is_within(near.gap, radius));
}

// The widest gap over the six separating axes: the shortest way out, if the segment pierces.
INLINE contact segment_box_on_axes(segment_and_box pair, vec3 centre) {
    const vec3 reach = moved(pair.half_extents, vec3_absolute(pair.axis), pair.half_length);
    const vec3 faces = minus(vec3_absolute(centre), reach);
    const vec3 edges =
        edge_scores(pair.axis, minus(vec3_absolute(along_edge_axes(pair.axis, centre)),
                                     box_reach_on_edge_axes(pair.axis, pair.half_extents)));
    const lane face_gap = largest_of(faces), edge_gap = gap_of_score(largest_of(edges));
    const lane_mask by_edge = edge_gap_wins(edge_gap, face_gap, centre);
    const vec3 box_axis = axis_of_largest(vec3_pick(by_edge, edges, faces));
    const vec3 axis = vec3_pick(by_edge, cross(pair.axis, box_axis), box_axis);
    return (contact){pick(by_edge, edge_gap, face_gap), normal_toward(axis, centre)};
}

// Rounding tilts a gap that is short beside the segment. This squares it to the segment, unless it
// leads to an end, and measures how far it really parts the shapes.
INLINE contact segment_box_on_short_gap(segment_and_box pair, vec3 centre, approach near) {
    const lane_mask beside = equal(near.on_line, near.on_segment);
    const vec3 gap = vec3_pick(beside, off_axis(near.gap, pair.axis), near.gap);
    const vec3 normal = direction_of(gap, upward()).unit;
    const lane reach = add(dot(vec3_absolute(normal), pair.half_extents),
                           mul(absolute(dot(normal, pair.axis)), pair.half_length));
    return (contact){sub(dot(normal, centre), reach), normal};
}

INLINE contact segment_box_contact(segment_and_box pair, vec3 centre) {
    const approach near = approach_of(pair, centre);
    const lane distance = root(length_squared(near.gap));
    const contact apart = {distance, divided(near.gap, distance)};
    const lane short_gap = add(mul(pair.half_length, splat(SHORT_GAP)), splat(1e-15F));
    const lane_mask close = approaches_within(near, short_gap);
    if (!any(close)) {
        return apart;
    }
    contact best = segment_box_on_axes(pair, centre);
    const lane_mask grazes = unless(close, near.pierces);
    if (RARELY(any(grazes))) {
        const contact on_gap = segment_box_on_short_gap(pair, centre, near);
        best = contact_pick(grazes, wider_of(best, on_gap), best);
    }
    return contact_pick(close, best, apart);
}

// The point of the box that the segment's endless line, grown by `radius`, meets first. Seen along
// the line, the box is a hexagon and the line a disc that drifts toward three of its sides, one for
// each box axis. How far across the drift the disc lies gives a place on each side, and clamping
// all three gives the point.
INLINE vec3 point_met_by_line(segment_and_box pair, vec3 start, vec3 drift, lane radius) {
    const vec3 axis = mirrored(slopes_of(pair.axis), pair.axis), across = cross(axis, drift);
    const vec3 signs = mirrored(vec3_splat(1, 1, 1), axis), squared = edge_axes_squared(axis);
    const vec3 lengths = {root(squared.x), root(squared.y), root(squared.z)};
    const lane position = dot(across, start);
    const vec3 from_middles = minus(mirrored((vec3){position, position, position}, across),
                                    cross(times(pair.half_extents, across), signs));
    const vec3 offsets = moved(times(from_middles, lengths), cross(axis, across), radius);
    const vec3 rates =
        vec3_max(times(vec3_absolute(across), lengths), vec3_splat(1e-36F, 1e-36F, 1e-36F));
    return (vec3){clamp_within(divide(offsets.x, rates.x), pair.half_extents.x),
                  clamp_within(divide(offsets.y, rates.y), pair.half_extents.y),
                  clamp_within(divide(offsets.z, rates.z), pair.half_extents.z)};
}

// The time of entry is convex in the place along the line. So if the endless line first touches
// beyond the segment, the ball at that end is the first part of the capsule to touch.
INLINE lane segment_box_entry(segment_and_box pair, vec3 start, vec3 motion, approach at_start,
                              lane radius, lane slack) {
    const vec3 drift = off_axis(motion, pair.axis);
    const vec3 from_point = minus(start, point_met_by_line(pair, start, drift, radius));
    const lane_mask line_in_touch = either(
        at_start.line_pierces, is_within(gap_at_place(pair, start, at_start.on_line), radius));
    const lane line_time =
        time_of_contact(line_in_touch, ball_entry(off_axis(from_point, pair.axis), drift, radius));
    const lane line_place = pick(line_in_touch, at_start.on_line,
                                 negate(dot(moved(from_point, motion, line_time), pair.axis)));
    const vec3 ball = moved(start, pair.axis, clamp_within(line_place, pair.half_length));
    const vec3 gap = gap_from_box(moved(ball, motion, line_time), pair.half_extents);
    return pick(is_within(gap, widened(radius, slack)), line_time,
                rounded_box_entry(ball, motion, pair.half_extents, radius));
}

INLINE lane_mask capsule_obb_overlap(vec3 offset, solid a, solid b) {
    const frame axes = frame_of(b.rotation);
    const approach near = approach_of(segment_and_box_of(axes, a, b), into_frame(axes, offset));
    return approaches_within(near, a.radius);
}

INLINE contact capsule_obb_contact(vec3 offset, solid a, solid b) {
    const frame axes = frame_of(b.rotation);
    const contact cores =
        segment_box_contact(segment_and_box_of(axes, a, b), into_frame(axes, offset));
    return contact_out_of_frame(axes, grown_by(cores, a.radius));
}

INLINE impact capsule_obb_sweep(vec3 offset, solid a, solid b, vec3 motion) {
    const frame axes = frame_of(b.rotation);
    const segment_and_box pair = segment_and_box_of(axes, a, b);
    const vec3 start = into_frame(axes, offset), path = into_frame(axes, motion);
    const lane slack = rounding_gap(add(extent_of_ray(start, path), a.half_length));
    const approach at_start = approach_of(pair, start);
    const lane_mask in_touch = approaches_within(at_start, a.radius);
    const lane time =
        time_of_contact(in_touch, segment_box_entry(pair, start, path, at_start, a.radius, slack));
    const contact then = grown_by(segment_box_contact(pair, moved(start, path, time)), a.radius);
    return impact_out_of_frame(axes, impact_from(in_touch, time, then, path, slack));
}
