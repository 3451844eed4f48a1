// Asking for memory ahead of its use. Lanes fetch by index, which the processor cannot foresee, so
// in a world that outgrows the cache a step would otherwise spend most of its time waiting.
#pragma once

#include "kernels/world/records.h"

// About as many leaves as stay in a core's own cache.
enum { CACHED_LEAVES = 1024, CACHE_LINE = 64 };

INLINE bool outgrows_cache(const step_job *job) { return job->forest.leaves > CACHED_LEAVES; }

INLINE void prefetch_bytes(const void *first, size_t bytes) {
#pragma GCC unroll 6
    for (size_t at = 0; at < bytes; at += CACHE_LINE) {
        __builtin_prefetch((const char *)first + at, 0, 2);
    }
}

// What the broad and narrow phases read of a leaf.
INLINE void prefetch_leaf(const step_job *job, int32_t leaf) {
    const body_columns *bodies = &job->bodies;
    const int32_t first = leaf * LEAF;
    prefetch_bytes(bodies->boxes + leaf, sizeof(box_block));
    prefetch_bytes(bodies->tag + first, LEAF * sizeof(int32_t));
    prefetch_bytes(bodies->first_pair + first, LEAF * sizeof(int32_t));
    prefetch_bytes(bodies->place + first, LEAF * sizeof(quad));
    prefetch_bytes(bodies->rotation + first, LEAF * sizeof(quad));
    prefetch_bytes(bodies->size + first, LEAF * sizeof(quad));
}

INLINE void prefetch_pair(const step_job *job, int32_t pair) {
    const int32_t real = pair < 0 ? 0 : pair;
    __builtin_prefetch(job->pairs.log.ends + real);
    __builtin_prefetch(job->pairs.plane + real);
    __builtin_prefetch(job->pairs.terms + real);
}

// For a stage that has got this far through the called bodies, and reads these columns of them,
// the first two for their partners too. Each link of the chain from a body to its first pair and
// on to its partner is asked for one stride after the link before.
INLINE void prefetch_called(const step_job *job, const step_share *share, size_t done,
                            const quad *const *columns, int column_count) {
    enum { STRIDE = 16 };
    if (!outgrows_cache(job) || done % STRIDE != 0 || done + 4 * STRIDE > share->called_count) {
        return;
    }
    const int32_t *first_pair = job->bodies.first_pair;
    for (const int32_t *body = share->called + done, *end = body + STRIDE; body < end; body++) {
        __builtin_prefetch(first_pair + body[3 * STRIDE]);
#pragma GCC unroll 8
        for (int i = 0; i < column_count; i++) {
            __builtin_prefetch(columns[i] + body[2 * STRIDE]);
        }
        prefetch_pair(job, first_pair[body[2 * STRIDE]]);
        if (first_pair[body[STRIDE]] != END_OF_LIST) {
            const pair_ends *ends = &job->pairs.log.ends[first_pair[body[STRIDE]]];
            const int side = side_of(ends, body[STRIDE]);
            __builtin_prefetch(columns[0] + ends->body[!side]);
            __builtin_prefetch(columns[1] + ends->body[!side]);
            prefetch_pair(job, ends->next[side]);
        }
    }
}

#define PREFETCH_CALLED(job, share, done, ...)                                                     \
    prefetch_called(job, share, done, (const quad *const[]){__VA_ARGS__},                          \
                    sizeof((const quad *const[]){__VA_ARGS__}) / sizeof(const quad *))
