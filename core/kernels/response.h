// Slide and escape, one contact a lane.
#pragma once

#include "kernels/pairs/solid.h"

// The velocity without the part that points against the normal.
INLINE vec3 slid(vec3 velocity, vec3 normal) {
    const lane outward_speed = dot(velocity, normal);
    return minus(velocity, vec3_keep(less(outward_speed, zero()), scaled(normal, outward_speed)));
}

// A body's share of a push. Dividing, not multiplying by a reciprocal, makes it exactly one
// against a fixed body.
INLINE lane share_of_push(lane inverse_mass, lane other_inverse_mass) {
    return divide(inverse_mass, add(inverse_mass, other_inverse_mass));
}

// Where a body ends after its part of an escape. The contact's normal points toward it.
INLINE vec3 escaped(vec3 position, lane inverse_mass, lane other_inverse_mass, contact touch) {
    const lane_mask moves = both(less(touch.separation, zero()), greater(inverse_mass, zero()));
    const lane step = mul(touch.separation, share_of_push(inverse_mass, other_inverse_mass));
    return minus(position, vec3_keep(moves, scaled(touch.normal, step)));
}

typedef struct escape_ends {
    vec3 a, b;
} escape_ends;

INLINE escape_ends both_escaped(escape_ends from, lane inverse_a, lane inverse_b,
                                contact toward_a) {
    const contact toward_b = {toward_a.separation, vec3_negate(toward_a.normal)};
    return (escape_ends){escaped(from.a, inverse_a, inverse_b, toward_a),
                         escaped(from.b, inverse_b, inverse_a, toward_b)};
}
