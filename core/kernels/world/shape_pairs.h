// The geometry of pairs of bodies, a vector of one pair of shapes at a time.
#pragma once

#include "kernels/world/records.h"

enum { SHAPE_PAIRS = 6, QUEUE_LENGTH = 128 };

// In EACH_PAIR's order. The first tag must be the lower.
INLINE int shape_pair_of(int32_t first_tag, int32_t second_tag) {
    const int first = first_tag >> TAG_KIND_SHIFT, second = second_tag >> TAG_KIND_SHIFT;
    return 2 * first + second - (first >> 1);
}

// Work that waits until there is enough of it for one pair of shapes.
typedef struct shape_queue {
    int32_t first[QUEUE_LENGTH], second[QUEUE_LENGTH];
    size_t count;
} shape_queue;

typedef void queue_pass(const step_job *job, step_share *share, int shapes,
                        const shape_queue *queue);

INLINE void open_queues(shape_queue *queues) {
    for (int shapes = 0; shapes < SHAPE_PAIRS; shapes++) {
        queues[shapes].count = 0;
    }
}

INLINE void enqueue(const step_job *job, step_share *share, shape_queue *queues, queue_pass *pass,
                    int shapes, int32_t first, int32_t second) {
    shape_queue *queue = &queues[shapes];
    queue->first[queue->count] = first;
    queue->second[queue->count] = second;
    if (RARELY(++queue->count == QUEUE_LENGTH)) {
        pass(job, share, shapes, queue);
        queue->count = 0;
    }
}

INLINE void drain_queues(const step_job *job, step_share *share, const shape_queue *queues,
                         queue_pass *pass) {
    for (int shapes = 0; shapes < SHAPE_PAIRS; shapes++) {
        if (queues[shapes].count) {
            pass(job, share, shapes, &queues[shapes]);
        }
    }
}

// Says which of these pairs need their geometry.
typedef lane_mask pair_filter(const step_job *job, const indices *pairs, course a, course b);

// Gives `pass` the share's pairs that get through the filter, as the first of each queue's lists.
INLINE void scan_pairs(const step_job *job, step_share *share, pair_filter *filter,
                       queue_pass *pass) {
    const pair_columns *pairs = &job->pairs;
    const int32_t *changes = job->bodies.changed_in, changed_in = share->scan_from;
    shape_queue queues[SHAPE_PAIRS];
    open_queues(queues);
    int32_t listed[PAIR_CHUNK + LANES];
    size_t count = 0;
    for (int32_t chunk = share->last_chunk; chunk != END_OF_LIST;
         chunk = pairs->next_chunk[chunk]) {
        const int32_t begin = chunk * PAIR_CHUNK, end = begin + pairs->log.chunk_size[chunk];
        for (int32_t pair = begin; pair < end; pair++) {
            const int32_t *body = pairs->log.ends[pair].body;
            listed[count] = pair;
            count += (changes[body[0]] >= changed_in) | (changes[body[1]] >= changed_in);
        }
        const size_t ready =
            pairs->next_chunk[chunk] == END_OF_LIST ? count : count - count % LANES;
        for (size_t done = 0; done < ready; done += LANES) {
            const list_window at = window_of(share, listed, done, ready);
            const pair_bodies bodies = read_pair_bodies(job, &at.items);
            const course a = read_courses(job, &bodies.a), b = read_courses(job, &bodies.b);
            const indices tag_a = indices_of(a.tag), tag_b = indices_of(b.tag);
            FOR_EACH_LANE(i, both(at.real, filter(job, &at.items, a, b))) {
                enqueue(job, share, queues, pass, shape_pair_of(tag_a.at[i], tag_b.at[i]),
                        at.items.at[i], 0);
            }
        }
        count -= ready;
        memmove(listed, listed + ready, count * sizeof *listed);
    }
    drain_queues(job, share, queues, pass);
}

// a's centre less b's, where the step found them.
INLINE vec3 read_offsets(const step_job *job, const pair_bodies *bodies) {
    return minus(read_quads(job->bodies.place, &bodies->a).xyz,
                 read_quads(job->bodies.place, &bodies->b).xyz);
}

typedef struct body_contact {
    contact touch;
    lane radius; // of the two together
} body_contact;

#define contact_of_bodies THIS_BACKEND(contact_of_bodies)
body_contact contact_of_bodies(const step_job *job, int shapes, const pair_bodies *bodies,
                               const vec3 *offset);

typedef struct body_sweep {
    vec3 offset, motion;
    lane depth; // about how deep a hit must go to count
} body_sweep;

typedef struct deep_impact {
    impact hit;
    lane depth; // of the whole shapes at that time, along the normal
} deep_impact;

// Sweeps the shapes shrunk a little, so that bodies which only graze, as at a seam, miss.
#define sweep_of_bodies THIS_BACKEND(sweep_of_bodies)
deep_impact sweep_of_bodies(const step_job *job, int shapes, const pair_bodies *bodies,
                            const body_sweep *sweep);
