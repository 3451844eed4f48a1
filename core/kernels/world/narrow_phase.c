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

static int32_t take_chunk(const step_job *job, step_share *share) {
    for (int tried = 0; tried < job->pool_parts && !(share->news & NEWS_POOL_FULL); tried++) {
        pool_part *part = &job->pool[share->pool_part];
        const size_t taken = __atomic_fetch_add(&part->next, 1, __ATOMIC_RELAXED);
        if (taken < part->end) {
            return (int32_t)taken;
        }
        share->pool_part = (share->pool_part + 1) % job->pool_parts;
    }
    share->news |= NEWS_POOL_FULL;
    return END_OF_LIST;
}

// The first of LANES + 1 free pairs in a row, or END_OF_LIST once the pool is empty.
static int32_t room_for_pairs(const step_job *job, step_share *share) {
    const pair_columns *pairs = &job->pairs;
    int32_t chunk = share->last_chunk;
    if (chunk == END_OF_LIST || pairs->log.chunk_size[chunk] + LANES >= PAIR_CHUNK) {
        chunk = take_chunk(job, share);
        if (chunk == END_OF_LIST) {
            return END_OF_LIST;
        }
        *(share->last_chunk == END_OF_LIST ? &share->first_chunk
                                           : &pairs->next_chunk[share->last_chunk]) = chunk;
        pairs->next_chunk[chunk] = END_OF_LIST;
        share->last_chunk = chunk;
    }
    return chunk * PAIR_CHUNK + pairs->log.chunk_size[chunk];
}

// For each lane, how many of those before it are set.
INLINE lane_int set_before(lane_mask mask) {
    lane_int bits = ((int_splat(1) << lane_numbers()) - 1) & (int32_t)mask_bits(mask);
    bits = bits - (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
    bits = (bits + (bits >> 4)) & 0x0F0F;
    return (bits + (bits >> 8)) & 0x1F;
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
    const indices to = indices_of(int_pick(kept, set_before(kept), int_splat(count)) + pair);
    store_selected(pairs->depth_allowed + pair, kept,
                   sub(tolerance, min(touch.separation, zero())));
    pairs->log.chunk_size[share->last_chunk] += count;
    const lane none = from_bits(int_splat(END_OF_LIST));
    write_quads(pairs->log.ends, &to,
                (vec3){from_bits(int_load(bodies->a.at)), from_bits(int_load(bodies->b.at)), none},
                none);
    write_quads(pairs->plane, &to, touch.normal, touch.separation);
    write_quads(pairs->log.meeting, &to, touch.normal, pick(firm, zero(), splat(NOT_MET)));
    const lane_int state = int_pick(firm, int_splat(PAIR_FIRM), int_splat(0));
    write_terms(job, &to, (terms){tolerance, bend_of(tolerance, found.radius), zero(), state});
}

static void link_own_ends(const step_job *job, step_share *share, int32_t begin, int32_t end) {
    const step_share own = {.fixed = share->fixed,
                            .free = share->free}; // which no store can change
    for (int32_t pair = begin; pair < end; pair++) {
        const int32_t *body = job->pairs.log.ends[pair].body;
        const bool owned[] = {share_owns(&own, body[0]), share_owns(&own, body[1])};
        if (owned[0]) {
            link_pair(job, pair, 0);
        }
        if (owned[1]) {
            link_pair(job, pair, 1);
        }
        if (!(owned[0] & owned[1])) {
            note_pair(job, share, pair);
        }
    }
}

INLINE void keep_pairs(const step_job *job, step_share *share, int shapes, const shape_queue *queue,
                       size_t count, bool of_strays) {
    int32_t chunk = share->last_chunk;
    int32_t known = chunk == END_OF_LIST ? 0 : job->pairs.log.chunk_size[chunk];
    for (size_t done = 0; done < count; done += LANES) {
        const list_window a = window_of(share, queue->first, done, count);
        const lane_int b =
            int_pick(a.real, int_load(queue->second + done), int_splat(queue->second[done]));
        keep_lanes(job, share, shapes, &(pair_bodies){a.items, indices_of(b)}, a.real, of_strays);
    }
    chunk = chunk == END_OF_LIST ? share->first_chunk : chunk;
    for (; chunk != END_OF_LIST; chunk = job->pairs.next_chunk[chunk], known = 0) {
        const int32_t begin = chunk * PAIR_CHUNK + known;
        const int32_t end = chunk * PAIR_CHUNK + job->pairs.log.chunk_size[chunk];
        if (of_strays) {
            for (int32_t pair = begin; pair < end; pair++) {
                note_pair(job, share, pair);
            }
        } else {
            link_own_ends(job, share, begin, end);
        }
    }
}

void keep_near_pairs(const step_job *job, step_share *share, int shapes, const shape_queue *queue,
                     size_t count) {
    keep_pairs(job, share, shapes, queue, count, false);
}

void keep_every_pair(const step_job *job, step_share *share, int shapes, const shape_queue *queue,
                     size_t count) {
    keep_pairs(job, share, shapes, queue, count, true);
}
