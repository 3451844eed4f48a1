// The three ways in which a crowd keeps things: buffers that grow, pools with handles, and blocks
// carved into arrays.
#pragma once

#include "backend/memory.h"

typedef struct buffer {
    void *items;
    size_t bytes;
} buffer;

// Makes room for `count` items and keeps what is there. NULL if there is no memory.
void *hit_buffer_reserve(const hit_allocator *allocator, buffer *room, size_t count,
                         size_t item_bytes);

// Slot 0 is never given out. A slot's generation is odd while it is taken.
typedef struct pool {
    buffer items, generations, spares;
    size_t item_bytes;
    uint32_t slots, spare_count;
} pool;

// Takes a slot and zeroes it. Items may move.
hit_status hit_pool_take(const hit_allocator *allocator, pool *from, uint32_t *index);
void hit_pool_give_back(pool *to, uint32_t index);
void hit_pool_free(const hit_allocator *allocator, pool *all);

static inline uint32_t pool_generation(const pool *all, uint32_t index) {
    return ((const uint32_t *)all->generations.items)[index];
}

static inline bool pool_is_taken(const pool *all, uint32_t index) {
    return pool_generation(all, index) % 2 == 1;
}

static inline bool pool_has(const pool *all, uint32_t index, uint32_t generation) {
    return index < all->slots && generation % 2 == 1 && pool_generation(all, index) == generation;
}

#define IS_LIVE(all, handle) pool_has(&(all), (handle).index, (handle).generation)
#define IS_NONE(handle) ((handle).index == 0 && (handle).generation == 0)
#define HANDLE(type, all, index) ((type){index, pool_generation(&(all), index)})

// A layout is carved twice: with no memory, to learn its size, and then for real.
typedef struct carver {
    char *memory;
    size_t used;
} carver;

static inline size_t round_up(size_t count, size_t grain) {
    return (count + grain - 1) / grain * grain;
}

static inline void *carve(carver *block, size_t count, size_t item_bytes) {
    const size_t at = block->used;
    block->used += round_up(count * item_bytes, 64);
    return block->memory ? block->memory + at : NULL;
}

// Gets zeroed memory for what has been carved, and starts again. False if there is none.
bool hit_carver_allocate(const hit_allocator *allocator, carver *block);
