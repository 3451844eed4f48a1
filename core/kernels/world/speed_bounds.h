// The rule of a slide: how fast along their normal a partner requires a body to be.
#pragma once

#include "kernels/world/limits.h"

// A fast platform meets bodies in waves this deep, so that those it has struck can strike the next.
#define PLATFORM_STRIDE 0.1F

// The part of a body's velocity that platforms force on it, directly or through other bodies.
INLINE vec3 read_drives(const step_job *job, const indices *bodies, lane_int tag) {
    const lane_mask driven = has_flag(tag, TAG_DRIVEN);
    return any(driven) ? vec3_keep(driven, read_quads(job->bodies.drive, bodies).xyz) : no_vector();
}

typedef struct mover {
    vec3 velocity, drive;
    lane_mask fixed;
} mover;

INLINE mover mover_of(const step_job *job, const indices *bodies, vec3 velocity, lane_int tag) {
    const lane_mask fixed = has_flag(tag, TAG_FIXED);
    return (mover){velocity, vec3_pick(fixed, velocity, read_drives(job, bodies, tag)), fixed};
}

// A body must keep ahead of a fixed partner. To a free one it gives up only its own speed toward
// it, which leaves out what it is driven at, and it is pushed only as fast as that one is driven.
INLINE lane speed_bound(vec3 normal, mover partner, vec3 own_drive) {
    const lane bound = min(dot(normal, partner.velocity), max(dot(normal, partner.drive), zero()));
    const lane forced = dot(normal, own_drive);
    return pick(unless(less(forced, zero()), partner.fixed), min(bound, forced), bound);
}

// Keeps the square of the fastest drive among the partners that push a body.
INLINE void note_drive(lane *fastest, const limit *each, mover partner) {
    const lane_mask pushes = greater(each->bound, zero());
    if (RARELY(any(pushes))) {
        *fastest = max(*fastest, keep(pushes, length_squared(partner.drive)));
    }
}

// Writes a turn's velocity. A wedge may squeeze a body out faster than it closes, but that gain is
// not passed on, or it would multiply along a chain.
INLINE void write_next_paces(const step_job *job, const indices *bodies, lane_int tag,
                             const limited *slid, lane fastest) {
    const lane squared = length_squared(slid->drive);
    const lane_mask driven = greater(squared, zero());
    write_quads(job->bodies.next_pace, bodies, slid->vector,
                from_bits(int_pick(driven, tag | TAG_DRIVEN, tag & ~TAG_DRIVEN)));
    if (any(driven)) {
        const lane part = root(divide(fastest, max(squared, splat(TINY_SQUARE))));
        write_quads(job->bodies.next_drive, bodies, scaled(slid->drive, min(part, splat(1))),
                    zero());
    }
}
