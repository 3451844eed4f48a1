// The pairs' geometry as the public calls report it. Callers pass pairs that no broad phase has
// seen, so the dearer queries first look whether every lane is plainly out of reach.
#pragma once

#include <hitbench/queries.h>

#include "kernels/pairs/pairs.h"

INLINE lane reach_of(solid shape, hit_shape_kind kind) {
    return kind == HIT_SPHERE    ? shape.radius
           : kind == HIT_CAPSULE ? add(shape.radius, shape.half_length)
                                 : sum_of(shape.half_extents);
}

// `distances` are the least that the centres come apart along the world's axes.
INLINE lane_mask in_reach(vec3 distances, lane reach_a, lane reach_b) {
    const lane reach = add(mul(add(reach_a, reach_b), splat(1.001F)), splat(1e-15F));
    return less_equal(largest_of(distances), reach);
}

INLINE impact as_reported(lane_mask hit, impact found) {
    return (impact){hit, pick(hit, found.time, splat(HIT_MISS)), vec3_keep(hit, found.normal)};
}

// A lane out of reach is a miss whether or not its neighbours let it skip the work.
#define DEFINE_ANSWERS(pair, kind_a, kind_b)                                                       \
    INLINE lane_mask pair##_overlap_answer(vec3 offset, solid a, solid b) {                        \
        if ((kind_a) == HIT_SPHERE) {                                                              \
            return pair##_overlap(offset, a, b);                                                   \
        }                                                                                          \
        const lane_mask near =                                                                     \
            in_reach(vec3_absolute(offset), reach_of(a, kind_a), reach_of(b, kind_b));             \
        return !any(near) ? near : both(near, pair##_overlap(offset, a, b));                       \
    }                                                                                              \
    INLINE contact pair##_contact_answer(vec3 offset, solid a, solid b) {                          \
        return pair##_contact(offset, a, b);                                                       \
    }                                                                                              \
    INLINE impact pair##_sweep_answer(vec3 offset, solid a, solid b, vec3 motion) {                \
        const lane_mask near = in_reach(minus(vec3_absolute(offset), vec3_absolute(motion)),       \
                                        reach_of(a, kind_a), reach_of(b, kind_b));                 \
        if (!any(near)) {                                                                          \
            return as_reported(near, (impact){.hit = near});                                       \
        }                                                                                          \
        const impact found = pair##_sweep(offset, a, b, motion);                                   \
        return as_reported(both(near, found.hit), found);                                          \
    }

EACH_PAIR(DEFINE_ANSWERS)
