// Three-dimensional vectors, one a lane.
#pragma once

#include "lanes/lanes.h"

// A vector whose squared length is below this has no direction worth keeping.
#define TINY_SQUARE 1e-30F

typedef struct vec3 {
    lane x, y, z;
} vec3;

INLINE vec3 vec3_splat(float x, float y, float z) { return (vec3){splat(x), splat(y), splat(z)}; }
INLINE vec3 plus(vec3 a, vec3 b) { return (vec3){add(a.x, b.x), add(a.y, b.y), add(a.z, b.z)}; }
INLINE vec3 minus(vec3 a, vec3 b) { return (vec3){sub(a.x, b.x), sub(a.y, b.y), sub(a.z, b.z)}; }
INLINE vec3 times(vec3 a, vec3 b) { return (vec3){mul(a.x, b.x), mul(a.y, b.y), mul(a.z, b.z)}; }
INLINE vec3 scaled(vec3 a, lane by) { return (vec3){mul(a.x, by), mul(a.y, by), mul(a.z, by)}; }
INLINE vec3 moved(vec3 from, vec3 along, lane by) { return plus(from, scaled(along, by)); }
INLINE vec3 vec3_absolute(vec3 a) { return (vec3){absolute(a.x), absolute(a.y), absolute(a.z)}; }

INLINE vec3 vec3_negate(vec3 a) { return (vec3){negate(a.x), negate(a.y), negate(a.z)}; }
INLINE vec3 cycled(vec3 a) { return (vec3){a.y, a.z, a.x}; }

INLINE vec3 vec3_reciprocal(vec3 a) {
    return (vec3){reciprocal(a.x), reciprocal(a.y), reciprocal(a.z)};
}

// Slower than scaling by a reciprocal, but a vector along an axis becomes exactly a unit.
INLINE vec3 divided(vec3 a, lane by) {
    return (vec3){divide(a.x, by), divide(a.y, by), divide(a.z, by)};
}

INLINE vec3 vec3_min(vec3 a, vec3 b) { return (vec3){min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
INLINE vec3 vec3_max(vec3 a, vec3 b) { return (vec3){max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }

// Negates each component of a where that of `by` is negative.
INLINE vec3 mirrored(vec3 a, vec3 by) {
    return (vec3){flip_sign(a.x, by.x), flip_sign(a.y, by.y), flip_sign(a.z, by.z)};
}

INLINE vec3 vec3_flip_sign(vec3 a, lane by) { return mirrored(a, (vec3){by, by, by}); }

INLINE vec3 vec3_pick(lane_mask mask, vec3 if_set, vec3 if_clear) {
    return (vec3){pick(mask, if_set.x, if_clear.x), pick(mask, if_set.y, if_clear.y),
                  pick(mask, if_set.z, if_clear.z)};
}

INLINE vec3 vec3_keep(lane_mask mask, vec3 if_set) {
    return (vec3){keep(mask, if_set.x), keep(mask, if_set.y), keep(mask, if_set.z)};
}

INLINE lane sum_of(vec3 a) { return add(add(a.x, a.y), a.z); }
INLINE lane largest_of(vec3 a) { return max(max(a.x, a.y), a.z); }
INLINE lane smallest_of(vec3 a) { return min(min(a.x, a.y), a.z); }
INLINE lane dot(vec3 a, vec3 b) { return sum_of(times(a, b)); }
INLINE lane length_squared(vec3 a) { return dot(a, a); }

// What is left of a vector without its part along an axis of unit length.
INLINE vec3 off_axis(vec3 v, vec3 axis) { return minus(v, scaled(axis, dot(v, axis))); }

// a * b + c * d and a * b - c * d.
INLINE lane sum_of_products(lane a, lane b, lane c, lane d) { return add(mul(a, b), mul(c, d)); }
INLINE lane determinant(lane a, lane b, lane c, lane d) { return sub(mul(a, b), mul(c, d)); }

INLINE vec3 cross(vec3 a, vec3 b) {
    return (vec3){determinant(a.y, b.z, a.z, b.y), determinant(a.z, b.x, a.x, b.z),
                  determinant(a.x, b.y, a.y, b.x)};
}

typedef struct direction {
    vec3 unit;
    lane length;
} direction;

// A vector's length and direction; `fallback` stands in where its square is below `least_square`.
INLINE direction direction_above(vec3 a, lane least_square, vec3 fallback) {
    const lane squared = length_squared(a), length = root(squared);
    const lane_mask lost = less(squared, least_square);
    vec3 unit = divided(a, length);
    if (RARELY(any(lost))) {
        unit = vec3_pick(lost, fallback, unit);
    }
    return (direction){unit, length};
}

INLINE direction direction_of(vec3 a, vec3 fallback) {
    return direction_above(a, splat(TINY_SQUARE), fallback);
}
