// A body's contacts limit its velocity, or its push, to one side of a plane each. One body a lane.
#pragma once

#include "kernels/world/records.h"

// A vector v keeps within a limit if dot(normal, v) >= bound.
typedef struct limit {
    vec3 normal;
    lane bound; // NO_BOUND in a lane that has no limit here
    lane rank;  // lower ranks are met first, and then lower slots
    lane bend;
    lane_int partner, partner_tag;
} limit;

#define NO_BOUND (-FAR_AWAY)

INLINE lane_mask is_limit(const limit *each) { return greater(each->bound, splat(NO_BOUND)); }

// A place on each of the bodies' lists of pairs.
typedef struct pair_walk {
    const step_job *job;
    lane_int bodies, next;
} pair_walk;

// A pair as one of its bodies sees it.
typedef struct pair_view {
    lane_mask real;
    indices pairs, partners;
    contact plane; // with the normal toward that body
    terms terms;
} pair_view;

INLINE pair_walk start_walk(const step_job *job, const indices *bodies) {
    return (pair_walk){job, int_load(bodies->at), gather_ints(job->bodies.first_pair, bodies)};
}

INLINE lane_mask walks_on(const pair_walk *walk) {
    return int_less(int_splat(END_OF_LIST), walk->next);
}

// Lanes whose lists have ended look at pair 0.
INLINE pair_view next_pair(pair_walk *walk) {
    const lane_mask real = walks_on(walk);
    const indices pairs = indices_of(int_max(walk->next, int_splat(0)));
    const vec4 ends = read_quads(walk->job->pairs.log.ends, &pairs);
    const lane_mask is_a = int_equal(bits_of(ends.xyz.x), walk->bodies);
    walk->next = int_pick(real, bits_of(pick(is_a, ends.xyz.z, ends.w)), walk->next);
    contact plane = read_planes(walk->job, &pairs);
    plane.normal = vec3_flip_sign(plane.normal, pick(is_a, zero(), splat(-1.0F)));
    return (pair_view){real, pairs, indices_of(bits_of(pick(is_a, ends.xyz.y, ends.xyz.x))), plane,
                       read_terms(walk->job, &pairs)};
}

INLINE limit limit_of(const pair_view *pair, lane_mask applies, lane bound, lane rank,
                      lane_int partner_tag) {
    return (limit){pair->plane.normal,
                   pick(both(pair->real, applies), bound, splat(NO_BOUND)),
                   rank,
                   pair->terms.bend,
                   int_load(pair->partners.at),
                   partner_tag};
}

// Makes the limit of the walk's next pair, and steps past it. It may see a pair more than once.
typedef void limit_reader(pair_walk *walk, void *context, limit *result);

enum { KEPT_LIMITS = 24 };

// All the limits of a vector of bodies. Those that do not fit are made again when they are needed.
typedef struct limits {
    limit kept[KEPT_LIMITS];
    int count;
    pair_walk rest;
    limit_reader *read;
    void *context;
} limits;

INLINE void read_limits(limits *all, pair_walk walk, limit_reader *read, void *context) {
    int count = 0;
    while (count < KEPT_LIMITS && any(walks_on(&walk))) {
        read(&walk, context, &all->kept[count]);
        count += any(is_limit(&all->kept[count]));
    }
    all->count = count;
    all->rest = walk;
    all->read = read;
    all->context = context;
    for (limit unkept; RARELY(any(walks_on(&walk)));) {
        all->read(&walk, context, &unkept);
    }
}

// Calls visit(context, limit) for each.
#define FOR_EACH_LIMIT(all, visit, ...)                                                            \
    do {                                                                                           \
        for (int kept_ = 0; kept_ < (all)->count; kept_++) {                                       \
            visit(__VA_ARGS__, &(all)->kept[kept_]);                                               \
        }                                                                                          \
        if (RARELY((all)->count == KEPT_LIMITS)) {                                                 \
            for (pair_walk rest_ = (all)->rest; any(walks_on(&rest_));) {                          \
                limit unkept_;                                                                     \
                (all)->read(&rest_, (all)->context, &unkept_);                                     \
                visit(__VA_ARGS__, &unkept_);                                                      \
            }                                                                                      \
        }                                                                                          \
    } while (0)

typedef struct limited {
    vec3 vector;
    vec3 drive;        // the shortest vector that meets the bounds above zero
    lane_mask crushed; // they cannot be met, so the vector only keeps from going further in
} limited;

// First the wish loses whatever goes into any limit, as if no bound were above zero. Then those
// that are drive it as far as they require, within the limits of fixed partners.
#define keep_within THIS_BACKEND(keep_within)
limited keep_within(const limits *all, const vec3 *wish);
