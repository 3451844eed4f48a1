// Going through pairs to find the few whose planes do not settle a question.
#pragma once

#include "kernels/world/limits.h"
#include "kernels/world/prefetch.h"
#include "kernels/world/shape_pairs.h"

typedef struct scanned {
    indices pairs;
    pair_bodies bodies;
    course a, b;
} scanned;

// Says which of these pairs need their geometry. A scan queues them, each as a queue's `first`.
typedef lane_mask pair_filter(const step_job *job, const scanned *each);

INLINE queue_lengths queue_filtered(shape_queues *queues, queue_lengths lengths,
                                    pair_filter *filter, const scanned *each, lane_mask real) {
    const indices tag_a = indices_of(each->a.tag), tag_b = indices_of(each->b.tag);
    FOR_EACH_LANE(i, both(real, filter(queues->job, each))) {
        lengths =
            enqueue(queues, lengths, shape_pair_of(tag_a.at[i], tag_b.at[i]), each->pairs.at[i], 0);
    }
    return lengths;
}

INLINE course first_courses(const step_job *job, const indices *bodies) {
    const vec4 pace = read_quads(job->bodies.pace, bodies);
    return (course){no_vector(), pace.xyz, zero(), bits_of(pace.w), no_lane()};
}

// All the pairs that this thread found, before any body has moved.
INLINE void scan_all_pairs(const step_job *job, step_share *share, pair_filter *filter,
                           queue_pass *pass) {
    const pair_columns *pairs = &job->pairs;
    shape_queues queues;
    open_queues(&queues, job, share, pass);
    queue_lengths lengths = 0;
    for (int32_t chunk = share->first_chunk; chunk != END_OF_LIST;
         chunk = pairs->next_chunk[chunk]) {
        const int32_t begin = chunk * PAIR_CHUNK, end = begin + pairs->log.chunk_size[chunk];
        for (int32_t pair = begin; pair < end && outgrows_cache(job); pair++) {
            __builtin_prefetch(job->bodies.pace + pairs->log.ends[pair].body[0]);
            __builtin_prefetch(job->bodies.pace + pairs->log.ends[pair].body[1]);
        }
        for (int32_t first = begin; first < end; first += LANES) {
            const indices at = indices_of(int_min(lane_numbers() + first, int_splat(end - 1)));
            const pair_bodies bodies = read_pair_bodies(job, &at);
            const scanned each = {at, bodies, first_courses(job, &bodies.a),
                                  first_courses(job, &bodies.b)};
            lengths = queue_filtered(&queues, lengths, filter, &each,
                                     count_lanes(share, (size_t)(end - first)));
        }
    }
    drain_queues(&queues, lengths);
}

INLINE queue_lengths scan_listed(shape_queues *queues, queue_lengths lengths, pair_filter *filter,
                                 const int32_t *pairs, size_t count) {
    const step_job *job = queues->job;
    for (size_t done = 0; done < count; done += LANES) {
        const list_window at = window_of(queues->share, pairs, done, count);
        const pair_bodies bodies = read_pair_bodies(job, &at.items);
        const scanned each = {at.items, bodies, read_courses(job, &bodies.a),
                              read_courses(job, &bodies.b)};
        lengths = queue_filtered(queues, lengths, filter, &each, at.real);
    }
    return lengths;
}

// The pairs of the bodies that were last called, each once. `turns` holds `turn` for just those
// bodies, whichever thread has them.
INLINE void scan_pairs_of_called(const step_job *job, step_share *share, const int32_t *turns,
                                 int turn, pair_filter *filter, queue_pass *pass) {
    enum { BATCH = 256 };
    shape_queues queues;
    open_queues(&queues, job, share, pass);
    queue_lengths lengths = 0;
    int32_t listed[BATCH + LANES];
    size_t count = 0;
    for (size_t done = 0; done < share->called_count; done += LANES) {
        PREFETCH_CALLED(job, share, done, job->bodies.pace, job->bodies.path);
        const list_window at = window_of(share, share->called, done, share->called_count);
        pair_walk walk = start_walk(job, &at.items);
        while (any(walks_on(&walk))) {
            const pair_view pair = next_pair(&walk);
            const lane_mask theirs =
                both(int_equal(gather_ints(turns, &pair.partners), int_splat(turn)),
                     int_less(int_load(pair.partners.at), walk.bodies));
            count += int_store_selected(listed + count, unless(both(at.real, pair.real), theirs),
                                        int_load(pair.pairs.at));
            if (count >= BATCH) {
                lengths = scan_listed(&queues, lengths, filter, listed, BATCH);
                count -= BATCH;
                memcpy(listed, listed + BATCH, LANES * sizeof *listed);
            }
        }
    }
    lengths = scan_listed(&queues, lengths, filter, listed, count);
    drain_queues(&queues, lengths);
}
