// The vector nearest to a wish within a set of planes: the wish itself, or a point on one plane,
// on the crease of two, or in the corner of three. Planes are taken in one at a time, and at most
// three of them hold the answer at once.
#include "kernels/world/limits.h"

enum { HOLDING = 3, MAX_PLANES_TAKEN = 12 };

// Errors are about 2^-23 of the wish, and a few times more in a sharp crease.
#define NOISE 0x1p-18F
// The squared sine of an angle too small to make a crease.
#define PARALLEL 4e-8F
// What rounding may leave between two such planes, in multiples of the noise.
#define PARALLEL_NOISE 64.0F
// How many times faster than it closes a wedge may squeeze a body out.
#define MAX_SQUEEZE 64.0F

typedef struct plane {
    vec3 normal;
    lane bound;
} plane;

typedef struct solution {
    vec3 wish, vector;
    lane noise;
    plane holding[HOLDING];
    lane_mask impossible;
} solution;

INLINE plane no_plane(void) { return (plane){no_vector(), splat(NO_BOUND)}; }

INLINE plane plane_pick(lane_mask mask, plane if_set, plane if_clear) {
    return (plane){vec3_pick(mask, if_set.normal, if_clear.normal),
                   pick(mask, if_set.bound, if_clear.bound)};
}

INLINE lane shortfall(plane side, vec3 vector) { return sub(side.bound, dot(side.normal, vector)); }

// The first, by rank and slot, of the limits that the vector breaks.
typedef struct choice {
    plane side;
    lane rank;
    lane_int slot;
} choice;

INLINE void consider(choice *best, const solution *now, int held, bool driving, const limit *each) {
    const lane_mask unyielding =
        either(has_flag(each->partner_tag, TAG_FIXED), greater(each->bound, zero()));
    const plane side = {each->normal, driving ? pick(unyielding, each->bound, splat(NO_BOUND))
                                              : min(each->bound, zero())};
    const lane_int slot = each->partner_tag & TAG_SLOT_BITS;
    const lane_mask sooner =
        either(less(each->rank, best->rank),
               both(equal(each->rank, best->rank), int_less(slot, best->slot)));
    lane_mask chosen = both(sooner, greater(shortfall(side, now->vector), now->noise));
    // The far side of a seam adds nothing to the near side. If it is a real bend, a sweep finds it.
    for (int i = 0; i < held; i++) {
        const plane other = now->holding[i];
        const lane_mask alike = greater(add(dot(side.normal, other.normal), each->bend), splat(1));
        chosen = unless(chosen, both(alike, less_equal(side.bound, add(other.bound, now->noise))));
    }
    best->side = plane_pick(chosen, side, best->side);
    best->rank = pick(chosen, each->rank, best->rank);
    best->slot = int_pick(chosen, slot, best->slot);
}

// Finds the answer for the planes that hold it now and one more, on which it must then lie.
INLINE void take_plane(solution *now, int held, lane_mask open, plane added) {
    vec3 vector = moved(now->wish, added.normal, shortfall(added, now->wish));
    const lane parallel_noise = mul(now->noise, splat(PARALLEL_NOISE));
    plane second = no_plane(), third = no_plane();
    lane_mask impossible = no_lane();
    for (int i = 0; i < held; i++) {
        const plane side = now->holding[i];
        const lane missing = shortfall(side, vector);
        lane_mask broken = both(open, greater(missing, now->noise));
        if (!any(broken)) {
            continue;
        }
        const vec3 crease = cross(added.normal, side.normal);
        const lane sine_squared = length_squared(crease);
        const vec3 lift = cross(
            minus(scaled(side.normal, added.bound), scaled(added.normal, side.bound)), crease);
        vec3 on_crease = divided(moved(lift, crease, dot(crease, now->wish)),
                                 max(sine_squared, splat(PARALLEL)));
        lane_mask stuck = less(sine_squared, splat(PARALLEL));
        // The two sides of a snug corridor are not a wedge.
        broken = unless(broken, both(stuck, less(missing, parallel_noise)));
        plane end = no_plane();
        for (int j = 0; j < i; j++) {
            const plane other = now->holding[j];
            const lane lack = shortfall(other, on_crease), slope = dot(other.normal, crease);
            const lane_mask flat = less_equal(square(slope), mul(sine_squared, splat(PARALLEL)));
            const lane_mask ends = greater(lack, pick(flat, parallel_noise, now->noise));
            const lane_mask runs_back = less(mul(slope, dot(end.normal, crease)), zero());
            stuck = either(stuck, both(ends, either(flat, runs_back)));
            on_crease = moved(on_crease, crease, keep(unless(ends, flat), divide(lack, slope)));
            end = plane_pick(ends, other, end);
        }
        vector = vec3_pick(broken, on_crease, vector);
        second = plane_pick(broken, side, second);
        third = plane_pick(broken, end, third);
        impossible = either(impossible, both(broken, stuck));
    }
    now->vector = vec3_pick(open, vector, now->vector);
    now->holding[0] = plane_pick(open, added, now->holding[0]);
    now->holding[1] = plane_pick(open, second, now->holding[1]);
    now->holding[2] = plane_pick(open, third, now->holding[2]);
    now->impossible = either(now->impossible, impossible);
}

INLINE bool improve(solution *now, const limits *all, int held, bool driving) {
    choice best = {no_plane(), splat(FAR_AWAY), int_splat(0)};
    FOR_EACH_LIMIT(all, consider, &best, now, held, driving);
    const lane_mask open = unless(less(best.rank, splat(FAR_AWAY)), now->impossible);
    if (!any(open)) {
        return false;
    }
    take_plane(now, held, open, best.side);
    return true;
}

INLINE solution nearest_within(const limits *all, vec3 wish, lane size, bool driving) {
    solution now = {
        wish, wish, mul(size, splat(NOISE)), {no_plane(), no_plane(), no_plane()}, no_lane()};
    if (improve(&now, all, 0, driving) && improve(&now, all, 1, driving) &&
        improve(&now, all, 2, driving)) {
        for (int taken = HOLDING; taken < MAX_PLANES_TAKEN && improve(&now, all, HOLDING, driving);
             taken++) {
        }
    }
    return now;
}

INLINE void raise_to_bound(lane *highest, const limit *each) {
    *highest = max(*highest, each->bound);
}

static solution driven_within(const limits *all, vec3 wish, lane highest_bound) {
    const lane size = add(sum_of_magnitudes(wish), highest_bound);
    solution driven = nearest_within(all, wish, size, true);
    driven.impossible =
        either(driven.impossible,
               invert(less(sum_of_magnitudes(driven.vector), mul(size, splat(MAX_SQUEEZE)))));
    return driven;
}

limited keep_within(const limits *all, const vec3 *wish) {
    const solution slowed = nearest_within(all, *wish, sum_of_magnitudes(*wish), false);
    const lane_mask at_rest =
        either(slowed.impossible, less_equal(sum_of_magnitudes(slowed.vector), slowed.noise));
    const vec3 vector = vec3_pick(at_rest, no_vector(), slowed.vector);

    lane highest = zero();
    FOR_EACH_LIMIT(all, raise_to_bound, &highest);
    const lane_mask pressed = greater(highest, zero());
    if (!any(pressed)) {
        return (limited){vector, no_vector(), pressed};
    }
    const solution pushed = driven_within(all, vector, highest);
    const solution least = driven_within(all, no_vector(), highest);
    const lane_mask crushed = both(pressed, either(pushed.impossible, least.impossible));
    const lane_mask driven = unless(pressed, crushed);
    return (limited){vec3_pick(driven, pushed.vector, vector), vec3_keep(driven, least.vector),
                     crushed};
}
