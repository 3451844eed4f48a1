// A segment against a segment. In a frame where b lies along Y and a in the XY plane, their
// difference is a flat parallelogram, and segments that are nearly parallel need no special case.
#pragma once

#include "kernels/pairs/entry.h"

// The pair's frame is b's, turned about Y until a leans toward X.
typedef struct segment_pair {
    frame of_b;
    lane lean_x, lean_z;         // that way, in b's frame
    lane sine, cosine, per_sine; // a's axis is (sine, cosine, 0), with the sine above zero
    lane half_a, half_b;
} segment_pair;

INLINE segment_pair segment_pair_of(solid a, solid b) {
    const frame of_b = frame_of(b.rotation);
    const vec3 axis = into_frame(of_b, frame_of(a.rotation).y);
    // Parallel segments lean too, by a power of two, which leaves their frame exact.
    const lane x = flip_sign(max(absolute(axis.x), splat(0x1p-46F)), axis.x);
    const lane sine = root(sum_of_products(x, x, axis.z, axis.z)), per_sine = reciprocal(sine);
    return (segment_pair){of_b,   mul(x, per_sine), mul(axis.z, per_sine), sine,
                          axis.y, per_sine,         a.half_length,         b.half_length};
}

INLINE vec3 turned_about_y(vec3 v, lane cosine, lane sine) {
    return (vec3){sum_of_products(v.x, cosine, v.z, sine), v.y,
                  determinant(v.z, cosine, v.x, sine)};
}

INLINE vec3 into_pair(segment_pair pair, vec3 outer) {
    return turned_about_y(into_frame(pair.of_b, outer), pair.lean_x, pair.lean_z);
}

INLINE vec3 out_of_pair(segment_pair pair, vec3 local) {
    return out_of_frame(pair.of_b, turned_about_y(local, pair.lean_x, negate(pair.lean_z)));
}

// The point of a, centred at `centre`, that is nearest to b's endless line.
INLINE vec3 nearest_to_line(segment_pair pair, vec3 centre, lane across) {
    const lane back = clamp_within(mul(across, pair.per_sine), pair.half_a);
    return (vec3){sub(centre.x, mul(back, pair.sine)), sub(centre.y, mul(back, pair.cosine)),
                  centre.z};
}

// The shortest way from b to a. Clamping one segment's place, then the other's, then the first's
// again finds the least of any convex function of the two.
INLINE vec3 gap_between_segments(segment_pair pair, vec3 centre) {
    const lane on_b = clamp_within(nearest_to_line(pair, centre, centre.x).y, pair.half_b);
    const lane rise = sub(centre.y, on_b);
    const lane back =
        clamp_within(sum_of_products(centre.x, pair.sine, rise, pair.cosine), pair.half_a);
    return (vec3){sub(centre.x, mul(back, pair.sine)),
                  excess_over(sub(centre.y, mul(back, pair.cosine)), pair.half_b), centre.z};
}

// The gap between the segments' shadows on the XY plane, along a unit vector in it.
INLINE contact shadow_gap_along(segment_pair pair, vec3 centre, lane x, lane y) {
    const lane along = sum_of_products(x, centre.x, y, centre.y);
    const lane lean = absolute(sum_of_products(x, pair.sine, y, pair.cosine));
    const lane reach = sum_of_products(pair.half_a, lean, pair.half_b, absolute(y));
    return (contact){sub(absolute(along), reach), vec3_flip_sign((vec3){x, y, zero()}, along)};
}

// Rounding tilts a gap that is short beside the segments. This makes it again from whichever
// really parts the shadows most: its own direction or a normal of the parallelogram's sides.
INLINE vec3 squared_up(segment_pair pair, vec3 centre, vec3 gap) {
    const vec3 own = direction_of((vec3){gap.x, gap.y, zero()}, upward()).unit;
    const contact side = wider_of(shadow_gap_along(pair, centre, splat(1.0F), zero()),
                                  shadow_gap_along(pair, centre, pair.cosine, negate(pair.sine)));
    const contact best = wider_of(side, shadow_gap_along(pair, centre, own.x, own.y));
    const vec3 flat = scaled(best.normal, max(best.separation, zero()));
    return (vec3){flat.x, flat.y, centre.z};
}

INLINE contact segments_contact(segment_pair pair, vec3 centre) {
    vec3 gap = gap_between_segments(pair, centre);
    const lane_mask tilted = is_within(gap, mul(add(pair.half_a, pair.half_b), splat(SHORT_GAP)));
    if (RARELY(any(tilted))) {
        gap = vec3_pick(tilted, squared_up(pair, centre, gap), gap);
    }
    return contact_across(gap, vec3_splat(0, 0, 1));
}

// Into the frame in which a, not b, lies along Y.
INLINE vec3 leaned(segment_pair pair, vec3 v) {
    return (vec3){determinant(v.x, pair.cosine, v.y, pair.sine),
                  sum_of_products(v.x, pair.sine, v.y, pair.cosine), v.z};
}

// The same three clamps, on the time of entry. Endless lines meet when their heights in Z do.
INLINE lane segments_entry(segment_pair pair, vec3 start, vec3 motion, lane radius, lane slack) {
    const lane to_go = sub(flip_sign(negate(start.z), motion.z), radius);
    const lane lines_meet = within_step(divide(to_go, max(absolute(motion.z), splat(1e-14F))));
    const vec3 point = nearest_to_line(pair, start, add(start.x, mul(motion.x, lines_meet)));
    const lane reaches_line = within_step(upright_cylinder_entry(point, motion, radius));
    const lane on_b = clamp_within(add(point.y, mul(motion.y, reaches_line)), pair.half_b);
    const vec3 from_b = leaned(pair, (vec3){start.x, sub(start.y, on_b), start.z});
    return upright_capsule_entry(from_b, leaned(pair, motion), pair.half_a, radius, slack);
}

INLINE lane_mask capsule_capsule_overlap(vec3 offset, solid a, solid b) {
    const segment_pair pair = segment_pair_of(a, b);
    const vec3 gap = gap_between_segments(pair, into_pair(pair, offset));
    return is_within(gap, add(a.radius, b.radius));
}

INLINE contact capsule_capsule_contact(vec3 offset, solid a, solid b) {
    const segment_pair pair = segment_pair_of(a, b);
    const contact cores = segments_contact(pair, into_pair(pair, offset));
    return grown_by((contact){cores.separation, out_of_pair(pair, cores.normal)},
                    add(a.radius, b.radius));
}

INLINE impact capsule_capsule_sweep(vec3 offset, solid a, solid b, vec3 motion) {
    const segment_pair pair = segment_pair_of(a, b);
    const vec3 start = into_pair(pair, offset), path = into_pair(pair, motion);
    const lane radius = add(a.radius, b.radius);
    const lane_mask in_touch = is_within(gap_between_segments(pair, start), radius);
    const lane slack = rounding_gap(add(extent_of_ray(start, path), min(pair.half_a, pair.half_b)));
    const lane time = time_of_contact(in_touch, segments_entry(pair, start, path, radius, slack));
    const contact then = grown_by(segments_contact(pair, moved(start, path, time)), radius);
    return (impact){impact_from(in_touch, time, then, path, slack).hit, time,
                    out_of_pair(pair, then.normal)};
}
