// A line, start + t × along, against a box about the origin, in the box's frame.
//
// The line lies between each pair of faces from one t to another. Its squared distance from the box
// is the sum, over the three axes, of along² × (how far t is outside that span)²: a convex function
// made of parabolas.
#pragma once

#include "kernels/pairs/entry.h"

// Stands in for a component of zero, so that every span has ends.
#define LEAST_SLOPE 1e-14F

typedef struct spans {
    vec3 enter, leave, weight;
} spans;

INLINE vec3 slopes_of(vec3 along) {
    return vec3_max(vec3_absolute(along), vec3_splat(LEAST_SLOPE, LEAST_SLOPE, LEAST_SLOPE));
}

INLINE spans spans_of(vec3 start, vec3 along, vec3 half_extents) {
    const vec3 slope = slopes_of(along), per_slope = vec3_reciprocal(slope);
    const vec3 to_centre = mirrored(vec3_negate(start), along);
    return (spans){times(minus(to_centre, half_extents), per_slope),
                   times(plus(to_centre, half_extents), per_slope), times(slope, slope)};
}

// From the nearest point of the box to `point`.
INLINE vec3 gap_from_box(vec3 point, vec3 half_extents) {
    return (vec3){excess_over(point.x, half_extents.x), excess_over(point.y, half_extents.y),
                  excess_over(point.z, half_extents.z)};
}

INLINE vec3 nearest_in_spans(spans line, lane t) {
    return vec3_min(vec3_max((vec3){t, t, t}, line.enter), line.leave);
}

// The total weight of the axes whose `ends` are at `t`.
INLINE lane weight_at(spans line, vec3 ends, lane t) {
    return sum_of((vec3){keep(equal(ends.x, t), line.weight.x),
                         keep(equal(ends.y, t), line.weight.y),
                         keep(equal(ends.z, t), line.weight.z)});
}

INLINE lane weight_outside(lane weight, lane enter, lane leave, lane t) {
    return keep(either(less_equal(t, enter), less_equal(leave, t)), weight);
}

// Where the line is nearest to the box, or enters it. That lies between the first exit and the last
// entry, so those two axes pull on it. Their balance shows whether the third does too.
INLINE lane nearest_on_line(spans line) {
    const lane entry = largest_of(line.enter), exit = smallest_of(line.leave);
    const lane entry_weight = weight_at(line, line.enter, entry);
    const lane exit_weight = weight_at(line, line.leave, exit);
    const lane balance = clamp(divide(sum_of_products(entry_weight, entry, exit_weight, exit),
                                      add(entry_weight, exit_weight)),
                               exit, entry);
    const vec3 pull = {weight_outside(line.weight.x, line.enter.x, line.leave.x, balance),
                       weight_outside(line.weight.y, line.enter.y, line.leave.y, balance),
                       weight_outside(line.weight.z, line.enter.z, line.leave.z, balance)};
    return divide(dot(pull, nearest_in_spans(line, balance)), sum_of(pull));
}

// The parabola on which the line comes within a radius of the box, or else nearest to it.
typedef struct piece {
    lane from, to;
} piece;

// Narrows the piece by one end of the X span, where only Y and Z add to the distance.
INLINE piece narrowed_at(piece known, lane t, spans line, lane radius) {
    const vec3 beyond = minus((vec3){t, t, t}, nearest_in_spans(line, t));
    const vec3 pull = times(line.weight, beyond);
    const lane distance_squared = sum_of_products(pull.y, beyond.y, pull.z, beyond.z);
    const lane_mask early =
        both(greater(distance_squared, square(radius)), less(add(pull.y, pull.z), zero()));
    return (piece){pick(early, max(known.from, t), known.from),
                   pick(early, known.to, min(known.to, t))};
}

INLINE piece piece_of_entry(spans line, lane radius) {
    piece known = {splat(-FAR), splat(FAR)};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        known = narrowed_at(known, line.enter.x, line, radius);
        known = narrowed_at(known, line.leave.x, line, radius);
        line = (spans){cycled(line.enter), cycled(line.leave), cycled(line.weight)};
    }
    return known;
}

// One coordinate of a ray, measured from the face that it is outside of just after time `t`; or
// nothing, if it is between the faces then.
typedef struct ray_part {
    lane start, motion;
} ray_part;

INLINE ray_part part_outside(ray_part ray, lane half_extent, lane enter, lane leave, lane t) {
    const lane_mask before = less(t, enter), outside = either(before, less_equal(leave, t));
    const lane far_face = flip_sign(half_extent, ray.motion);
    const lane start = sub(ray.start, pick(before, negate(far_face), far_face));
    return (ray_part){keep(outside, start), keep(outside, ray.motion)};
}

// When a point first comes within `radius` of the box, or else nearest to it. On one parabola the
// nearest feature is a single face, edge or corner: a ball in one, two or three dimensions.
INLINE lane rounded_box_entry(vec3 start, vec3 motion, vec3 half_extents, lane radius) {
    const spans line = spans_of(start, motion, half_extents);
    const piece on = piece_of_entry(line, radius);
    const ray_part x = part_outside((ray_part){start.x, motion.x}, half_extents.x, line.enter.x,
                                    line.leave.x, on.from);
    const ray_part y = part_outside((ray_part){start.y, motion.y}, half_extents.y, line.enter.y,
                                    line.leave.y, on.from);
    const ray_part z = part_outside((ray_part){start.z, motion.z}, half_extents.z, line.enter.z,
                                    line.leave.z, on.from);
    const lane time =
        ball_entry((vec3){x.start, y.start, z.start}, (vec3){x.motion, y.motion, z.motion}, radius);
    return max(min(time, on.to), on.from);
}
