// What the six shape pairs share. Each pair's header defines, with `offset` as a's centre less b's:
//
//   lane_mask <pair>_overlap(vec3 offset, solid a, solid b)
//   contact   <pair>_contact(vec3 offset, solid a, solid b)
//   impact    <pair>_sweep(vec3 offset, solid a, solid b, vec3 motion)
//
// Every shape is symmetric about its centre, so an answer stays the same when the two solids are
// exchanged and the offset and motion are not. That is how the other order of a pair is served.
#pragma once

#include "kernels/rotation.h"

// Beyond any time or score.
#define FAR 1e37F

// A gap shorter than this share of a segment's half length is tilted too much by rounding to serve
// as a normal.
#define SHORT_GAP 4e-3F

// A shape about its own centre. Only the fields of its kind are read.
typedef struct solid {
    quat rotation;
    lane radius, half_length;
    vec3 half_extents;
} solid;

typedef struct contact {
    lane separation;
    vec3 normal;
} contact;

// The time and normal mean nothing where `hit` is clear.
typedef struct impact {
    lane_mask hit;
    lane time;
    vec3 normal;
} impact;

// The normal where every direction is as good as another.
INLINE vec3 upward(void) { return vec3_splat(0.0F, 1.0F, 0.0F); }

INLINE contact contact_pick(lane_mask mask, contact if_set, contact if_clear) {
    return (contact){pick(mask, if_set.separation, if_clear.separation),
                     vec3_pick(mask, if_set.normal, if_clear.normal)};
}

// Ties go to the first.
INLINE contact wider_of(contact first, contact second) {
    return contact_pick(greater(second.separation, first.separation), second, first);
}

// The contact of two cores, given the shortest way from b to a.
INLINE contact contact_across(vec3 gap, vec3 fallback) {
    const direction away = direction_of(gap, fallback);
    return (contact){away.length, away.unit};
}

INLINE lane_mask is_within(vec3 gap, lane radius) {
    return less_equal(length_squared(gap), square(radius));
}

// The unit vector along the largest component. Ties go to Y, then X.
INLINE vec3 axis_of_largest(vec3 scores) {
    const lane_mask y = greater_equal(scores.y, max(scores.x, scores.z));
    const lane level = pick(y, zero(), splat(1.0F));
    const lane x = keep(greater_equal(scores.x, scores.z), level);
    return (vec3){x, keep(y, splat(1.0F)), sub(level, x)};
}

// Each shape is a core (a point, segment or box) grown by a radius.
INLINE contact grown_by(contact cores, lane radius) {
    return (contact){sub(cores.separation, radius), cores.normal};
}

INLINE contact contact_out_of_frame(frame axes, contact local) {
    return (contact){local.separation, out_of_frame(axes, local.normal)};
}

// How far a coordinate lies outside [-limit, limit], with its sign. Exactly zero inside.
INLINE lane excess_over(lane coordinate, lane limit) {
    return sub(coordinate, clamp_within(coordinate, limit));
}
