// A box against a box, in b's frame, over the fifteen separating axes. They come in five groups of
// three: b's faces, a's faces, and each edge of a crossed with b's edges.
#pragma once

#include "kernels/pairs/edge_axes.h"
#include "kernels/pairs/entry.h"

enum { B_FACES, A_FACES, X_EDGE, Y_EDGE, Z_EDGE, AXIS_GROUPS };

#define FOR_EACH_GROUP(group)                                                                      \
    _Pragma("GCC unroll 5") for (int group = 0; (group) < AXIS_GROUPS; (group)++)

typedef struct box_pair {
    frame turn; // a's axes
    vec3 half_a, half_b;
} box_pair;

INLINE box_pair box_pair_of(solid a, solid b) {
    return (box_pair){frame_of(relative_rotation(b.rotation, a.rotation)), a.half_extents,
                      b.half_extents};
}

INLINE vec3 edge_of(frame turn, int group) {
    return group == X_EDGE ? turn.x : group == Y_EDGE ? turn.y : turn.z;
}

INLINE vec3 along_axes(box_pair pair, int group, vec3 v) {
    return group == B_FACES   ? v
           : group == A_FACES ? into_frame(pair.turn, v)
                              : along_edge_axes(edge_of(pair.turn, group), v);
}

INLINE frame absolute_frame(frame axes) {
    return (frame){vec3_absolute(axes.x), vec3_absolute(axes.y), vec3_absolute(axes.z)};
}

// Each of these cross products equals a's third axis, but only to within rounding, which would
// swamp the short axis of two nearly parallel edges.
INLINE vec3 a_reach_on_edge_axes(box_pair pair, int group) {
    const frame turn = pair.turn;
    const frame spread = absolute_frame(
        (frame){cross(turn.y, turn.z), cross(turn.z, turn.x), cross(turn.x, turn.y)});
    const vec3 half = pair.half_a;
    return group == X_EDGE   ? moved(scaled(spread.y, half.z), spread.z, half.y)
           : group == Y_EDGE ? moved(scaled(spread.z, half.x), spread.x, half.z)
                             : moved(scaled(spread.x, half.y), spread.y, half.x);
}

// How far apart the centres are, along each axis, when the boxes' shadows on it touch.
INLINE vec3 reach_on_axes(box_pair pair, int group) {
    const frame spread = absolute_frame(pair.turn);
    return group == B_FACES   ? plus(pair.half_b, out_of_frame(spread, pair.half_a))
           : group == A_FACES ? plus(pair.half_a, into_frame(spread, pair.half_b))
                              : plus(box_reach_on_edge_axes(edge_of(pair.turn, group), pair.half_b),
                                     a_reach_on_edge_axes(pair, group));
}

INLINE vec3 gaps_on_axes(box_pair pair, int group, vec3 centre) {
    return minus(vec3_absolute(along_axes(pair, group, centre)), reach_on_axes(pair, group));
}

// The face group and the edge group that hold the highest scores so far.
typedef struct leaders {
    vec3 face_scores, edge_scores, edge;
    lane face_best, edge_best;
    lane_mask face_is_a;
} leaders;

// Takes the groups in their order.
INLINE void enter_scores(leaders *lead, box_pair pair, int group, vec3 scores) {
    const lane best = largest_of(scores);
    if (group == B_FACES) {
        lead->face_scores = scores;
        lead->face_best = best;
    } else if (group == A_FACES) {
        lead->face_is_a = greater(best, lead->face_best);
        lead->face_scores = vec3_pick(lead->face_is_a, scores, lead->face_scores);
        lead->face_best = max(best, lead->face_best);
    } else if (group == X_EDGE) {
        lead->edge_scores = scores;
        lead->edge = pair.turn.x;
        lead->edge_best = best;
    } else {
        const lane_mask higher = greater(best, lead->edge_best);
        lead->edge_scores = vec3_pick(higher, scores, lead->edge_scores);
        lead->edge = vec3_pick(higher, edge_of(pair.turn, group), lead->edge);
        lead->edge_best = max(best, lead->edge_best);
    }
}

INLINE vec3 leading_normal(const leaders *lead, box_pair pair, lane_mask by_edge, vec3 centre) {
    const vec3 unit = axis_of_largest(vec3_pick(by_edge, lead->edge_scores, lead->face_scores));
    const vec3 face = vec3_pick(lead->face_is_a, out_of_frame(pair.turn, unit), unit);
    return normal_toward(vec3_pick(by_edge, cross(lead->edge, unit), face), centre);
}

INLINE contact boxes_contact(box_pair pair, vec3 centre) {
    leaders lead = {0};
    FOR_EACH_GROUP(group) {
        const vec3 gaps = gaps_on_axes(pair, group, centre);
        enter_scores(&lead, pair, group,
                     group < X_EDGE ? gaps : edge_scores(edge_of(pair.turn, group), gaps));
    }
    const lane edge_gap = gap_of_score(lead.edge_best);
    const lane_mask by_edge = edge_gap_wins(edge_gap, lead.face_best, centre);
    return (contact){pick(by_edge, edge_gap, lead.face_best),
                     leading_normal(&lead, pair, by_edge, centre)};
}

INLINE lane_mask obb_obb_overlap(vec3 offset, solid a, solid b) {
    const box_pair pair = box_pair_of(a, b);
    const vec3 centre = into_frame(frame_of(b.rotation), offset);
    lane widest = zero();
    FOR_EACH_GROUP(group) { widest = max(widest, largest_of(gaps_on_axes(pair, group, centre))); }
    return less_equal(widest, zero());
}

INLINE contact obb_obb_contact(vec3 offset, solid a, solid b) {
    const frame axes = frame_of(b.rotation);
    return contact_out_of_frame(axes, boxes_contact(box_pair_of(a, b), into_frame(axes, offset)));
}

// Inlined, this would share its terms with the sweep and keep them all in registers or spilled.
OUT_OF_LINE vec3 way_out(box_pair pair, vec3 centre) { return boxes_contact(pair, centre).normal; }

// The boxes touch from the latest time at which their shadows meet on an axis until the earliest at
// which they part.
INLINE impact obb_obb_sweep(vec3 offset, solid a, solid b, vec3 motion) {
    const frame axes = frame_of(b.rotation);
    const box_pair pair = box_pair_of(a, b);
    const vec3 start = into_frame(axes, offset), path = into_frame(axes, motion);
    const lane extent = extent_of_ray(start, path);
    // Parallel edges give an axis of no length, on which the shadows must always meet.
    const lane trace = add(mul(extent, splat(1e-13F)), splat(1e-24F));
    // Shadows part a little late, or rounding could let a flat box through another.
    const lane slack = mul(extent, splat(1e-6F));

    leaders lead = {0};
    lane widest = zero(), parting = splat(1.0F);
    FOR_EACH_GROUP(group) {
        const vec3 speed = along_axes(pair, group, path);
        const vec3 per_speed =
            vec3_reciprocal(vec3_max(vec3_absolute(speed), vec3_splat(1e-26F, 1e-26F, 1e-26F)));
        const vec3 to_go = mirrored(along_axes(pair, group, vec3_negate(start)), speed);
        const vec3 reach = plus(reach_on_axes(pair, group), (vec3){trace, trace, trace});
        const vec3 slacks = {slack, slack, slack};
        const vec3 late =
            group < X_EDGE ? slacks : box_reach_on_edge_axes(edge_of(pair.turn, group), slacks);
        const vec3 to_meet = minus(to_go, reach), to_part = plus(to_go, reach);
        widest = max(widest, max(largest_of(to_meet), negate(smallest_of(to_part))));
        parting = min(parting, smallest_of(times(plus(to_part, late), per_speed)));
        enter_scores(&lead, pair, group, times(to_meet, per_speed));
        FINISH_SO_FAR();
    }
    const lane meeting = max(lead.face_best, lead.edge_best);
    const lane_mask in_touch = less_equal(widest, zero());
    const lane_mask meets = both(greater(meeting, zero()), less_equal(meeting, parting));
    const lane_mask by_edge = greater(lead.edge_best, add(lead.face_best, splat(1e-6F)));
    vec3 normal = leading_normal(&lead, pair, by_edge, start);
    if (RARELY(any(in_touch))) {
        normal = vec3_pick(in_touch, way_out(pair, start), normal);
    }
    return (impact){either(in_touch, meets), time_of_contact(in_touch, meeting),
                    out_of_frame(axes, normal)};
}
