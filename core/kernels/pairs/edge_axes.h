// Separating axes against a box, in its frame. An edge of the other shape crossed with the box's X,
// Y and Z gives three axes, which are worked on together as the components of a vec3. They are not
// of unit length.
#pragma once

#include "kernels/pairs/solid.h"

// A cross product's terms, added instead of subtracted.
INLINE vec3 unsigned_cross(vec3 a, vec3 b) {
    return (vec3){sum_of_products(a.y, b.z, a.z, b.y), sum_of_products(a.z, b.x, a.x, b.z),
                  sum_of_products(a.x, b.y, a.y, b.x)};
}

// A vector's dot product with each axis.
INLINE vec3 along_edge_axes(vec3 edge, vec3 v) { return cross(v, edge); }

INLINE vec3 box_reach_on_edge_axes(vec3 edge, vec3 half_extents) {
    return unsigned_cross(half_extents, vec3_absolute(edge));
}

INLINE vec3 edge_axes_squared(vec3 edge) {
    const vec3 squares = times(edge, edge);
    return plus(cycled(squares), cycled(cycled(squares)));
}

INLINE lane signed_square_per(lane gap, lane axis_squared) {
    const lane score = divide(mul(gap, absolute(gap)), axis_squared);
    return pick(greater(axis_squared, splat(1e-14F)), score, splat(-FAR));
}

// Scores that order the axes by their true gaps, with no root taken. Parallel edges give no axis.
INLINE vec3 edge_scores(vec3 edge, vec3 gaps) {
    const vec3 squared = edge_axes_squared(edge);
    return (vec3){signed_square_per(gaps.x, squared.x), signed_square_per(gaps.y, squared.y),
                  signed_square_per(gaps.z, squared.z)};
}

INLINE lane gap_of_score(lane score) { return flip_sign(root(absolute(score)), score); }

// An edge's axis must beat a face's by more than rounding, so that a face's normal stays exact.
INLINE lane_mask edge_gap_wins(lane edge_gap, lane face_gap, vec3 centre) {
    const lane rounding = mul(sum_of(vec3_absolute(centre)), splat(3e-7F));
    return greater(edge_gap, add(face_gap, rounding));
}

// The unit normal along an axis, on the side of the other shape's centre.
INLINE vec3 normal_toward(vec3 axis, vec3 centre) {
    return divided(axis, flip_sign(root(length_squared(axis)), dot(axis, centre)));
}
