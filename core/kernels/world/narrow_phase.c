#include "kernels/world/narrow_phase.h"

enum { BOXES = SHAPE_PAIRS - 1 };

#define TOLERANCE 1e-4F

// Grows with the rounding of the coordinates that the normal points along.
INLINE lane tolerance_of(vec3 normal, vec3 a, vec3 b) {
    const lane size = dot(vec3_absolute(normal), plus(vec3_absolute(a), vec3_absolute(b)));
    return add(splat(TOLERANCE), mul(size, splat(0x1p-22F)));
}

// A round body near a seam touches the next tile's edge too, at an angle whose cosine falls short
// of one by up to this much.
INLINE lane bend_of(lane tolerance, lane radius) {
    const lane bend = divide(add(tolerance, tolerance), max(radius, mul(tolerance, splat(40.0F))));
    return add(keep(greater(radius, zero()), bend), splat(1e-6F));
}

// Boxes that touch only edge to edge, as at a seam, have a normal but do not block each other.
// Pressing them together tells: only a real contact gets deeper.
static lane_mask boxes_block(const step_job *job, const pair_bodies *bodies, vec3 offset,
                             contact touch, lane tolerance) {
    const vec3 pressed = moved(offset, touch.normal, mul(tolerance, splat(-4.0F)));
    const lane then = contact_of_bodies(job, BOXES, bodies, &pressed).touch.separation;
    return either(less(then, sub(touch.separation, add(tolerance, tolerance))),
                  less(touch.separation, negate(tolerance)));
}

// The first of LANES + 1 free pairs in a row, or END_OF_LIST once the pool is empty.
static int32_t room_for_pairs(const step_job *job, step_share *share) {
    const pair_columns *pairs = &job->pairs;
    int32_t chunk = share->last_chunk;
    if (chunk == END_OF_LIST || pairs->log.chunk_size[chunk] + LANES >= PAIR_CHUNK) {
        if (share->news & NEWS_POOL_FULL) {
            return END_OF_LIST;
        }
        const size_t taken = __atomic_fetch_add(job->chunks_taken, 1, __ATOMIC_RELAXED);
        if (taken >= pairs->chunk_capacity) {
            share->news |= NEWS_POOL_FULL;
            return END_OF_LIST;
        }
        chunk = (int32_t)taken;
        pairs->next_chunk[chunk] = share->last_chunk;
        pairs->log.chunk_size[chunk] = 0;
        share->last_chunk = chunk;
    }
    return chunk * PAIR_CHUNK + pairs->log.chunk_size[chunk];
}

INLINE void link_own_ends(const step_job *job, step_share *share, int32_t pair) {
    const int32_t *body = job->pairs.log.ends[pair].body;
    const bool owned[] = {share_owns(share, body[0]), share_owns(share, body[1])};
    for (int side = 0; side < 2; side++) {
        if (owned[side]) {
            link_pair(job, pair, side);
        }
    }
    if (!(owned[0] & owned[1])) {
        note_pair(job, share, pair);
    }
}

INLINE void keep_lanes(const step_job *job, step_share *share, int shapes,
                       const pair_bodies *bodies, lane_mask real, bool of_strays) {
    const vec4 a = read_quads(job->bodies.place, &bodies->a);
    const vec4 b = read_quads(job->bodies.place, &bodies->b);
    const vec3 offset = minus(a.xyz, b.xyz);
    const body_contact found = contact_of_bodies(job, shapes, bodies, &offset);
    const contact touch = found.touch;
    const lane_mask kept =
        of_strays ? real : both(real, less_equal(touch.separation, add(a.w, b.w)));
    const int32_t count = __builtin_popcount(mask_bits(kept));
    share->pairs += (size_t)count;
    int32_t pair = count ? room_for_pairs(job, share) : END_OF_LIST;
    if (pair == END_OF_LIST) {
        return;
    }

    const lane tolerance = tolerance_of(touch.normal, a.xyz, b.xyz);
    lane_mask firm =
        both(kept, less_equal(touch.separation, of_strays ? splat(-FAR_AWAY) : tolerance));
    if (shapes == BOXES && any(firm)) {
        firm = both(firm, boxes_block(job, bodies, offset, touch, tolerance));
    }

    // Lanes that are not kept all go to the first pair that stays free.
    const pair_columns *pairs = &job->pairs;
    indices to = indices_of(int_splat(pair + count));
    store_selected(pairs->depth_allowed + pair, kept,
                   sub(tolerance, min(touch.separation, zero())));
    pairs->log.chunk_size[share->last_chunk] += count;
    FOR_EACH_LANE(i, kept) {
        to.at[i] = pair;
        pairs->log.ends[pair].body[0] = bodies->a.at[i];
        pairs->log.ends[pair].body[1] = bodies->b.at[i];
        if (of_strays) {
            note_pair(job, share, pair);
        } else {
            link_own_ends(job, share, pair);
        }
        pair++;
    }
    write_quads(pairs->plane, &to, touch.normal, touch.separation);
    write_quads(pairs->log.meeting, &to, touch.normal, pick(firm, zero(), splat(NOT_MET)));
    const lane_int state = int_pick(firm, int_splat(PAIR_FIRM), int_splat(0));
    write_terms(job, &to, (terms){tolerance, bend_of(tolerance, found.radius), zero(), state});
    FOR_EACH_LANE(i, firm) {
        for (int side = 0; side < 2; side++) {
            const int32_t body = (side ? &bodies->b : &bodies->a)->at[i];
            if (!(job->bodies.tag[body] & TAG_FIXED)) {
                call_body(job, body, 0);
            }
        }
    }
}

INLINE void keep_pairs(const step_job *job, step_share *share, int shapes, const shape_queue *queue,
                       bool of_strays) {
    for (size_t done = 0; done < queue->count; done += LANES) {
        const list_window a = window_of(share, queue->first, done, queue->count);
        const list_window b = window_of(share, queue->second, done, queue->count);
        keep_lanes(job, share, shapes, &(pair_bodies){a.items, b.items}, a.real, of_strays);
    }
}

void keep_near_pairs(const step_job *job, step_share *share, int shapes, const shape_queue *queue) {
    keep_pairs(job, share, shapes, queue, false);
}

void keep_every_pair(const step_job *job, step_share *share, int shapes, const shape_queue *queue) {
    keep_pairs(job, share, shapes, queue, true);
}
