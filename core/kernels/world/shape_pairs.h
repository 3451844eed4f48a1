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
} shape_queue;

// The length of each queue, a byte each. A loop keeps this in a register, where counts in memory
// would make each item wait for the one before.
typedef uint64_t queue_lengths;

typedef void queue_pass(const step_job *job, step_share *share, int shapes,
                        const shape_queue *queue, size_t count);

typedef struct shape_queues {
    const step_job *job;
    step_share *share;
    queue_pass *pass;
    shape_queue of[SHAPE_PAIRS];
} shape_queues;

INLINE void open_queues(shape_queues *queues, const step_job *job, step_share *share,
                        queue_pass *pass) {
    queues->job = job;
    queues->share = share;
    queues->pass = pass;
}

INLINE queue_lengths enqueue(shape_queues *queues, queue_lengths lengths, int shapes, int32_t first,
                             int32_t second) {
    shape_queue *queue = &queues->of[shapes];
    const uint8_t length = (uint8_t)(lengths >> 8 * shapes);
    queue->first[length] = first;
    queue->second[length] = second;
    if (RARELY(length + 1 == QUEUE_LENGTH)) {
        queues->pass(queues->job, queues->share, shapes, queue, QUEUE_LENGTH);
        return lengths - ((queue_lengths)length << 8 * shapes);
    }
    return lengths + ((queue_lengths)1 << 8 * shapes);
}

INLINE void drain_queues(const shape_queues *queues, queue_lengths lengths) {
    for (int shapes = 0; lengths; shapes++, lengths >>= 8) {
        queues->pass(queues->job, queues->share, shapes, &queues->of[shapes], (uint8_t)lengths);
    }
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
