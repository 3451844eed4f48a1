#include "character/storage.h"

#include <string.h>

// Indices must fit a lane's integers.
enum { MAX_POOL_SLOTS = INT32_MAX };

void *hit_buffer_reserve(const hit_allocator *allocator, buffer *room, size_t count,
                         size_t item_bytes) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_bytes, &bytes)) {
        return NULL;
    }
    if (room->items && bytes <= room->bytes) {
        return room->items;
    }
    bytes = bytes > 2 * room->bytes ? bytes : 2 * room->bytes;
    void *larger = hit_allocate(allocator, bytes, 1);
    if (larger) {
        if (room->items) {
            memcpy(larger, room->items, room->bytes);
        }
        hit_release(allocator, room->items);
        *room = (buffer){larger, bytes};
    }
    return larger;
}

static hit_status add_slot(const hit_allocator *allocator, pool *to, uint32_t *index) {
    if (to->slots == MAX_POOL_SLOTS) {
        return HIT_ERROR_TOO_MANY;
    }
    const uint32_t slot = to->slots ? to->slots : 1;
    uint32_t *generations =
        hit_buffer_reserve(allocator, &to->generations, slot + 1, sizeof *generations);
    if (!generations || !hit_buffer_reserve(allocator, &to->spares, slot + 1, sizeof(uint32_t)) ||
        !hit_buffer_reserve(allocator, &to->items, slot + 1, to->item_bytes)) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    if (to->slots == 0) {
        generations[0] = 0;
        memset(to->items.items, 0, to->item_bytes);
    }
    generations[slot] = 0;
    to->slots = slot + 1;
    *index = slot;
    return HIT_OK;
}

hit_status hit_pool_take(const hit_allocator *allocator, pool *from, uint32_t *index) {
    if (from->spare_count) {
        *index = ((uint32_t *)from->spares.items)[--from->spare_count];
    } else {
        const hit_status status = add_slot(allocator, from, index);
        if (status != HIT_OK) {
            return status;
        }
    }
    ((uint32_t *)from->generations.items)[*index]++;
    memset((char *)from->items.items + *index * from->item_bytes, 0, from->item_bytes);
    return HIT_OK;
}

void hit_pool_give_back(pool *to, uint32_t index) {
    ((uint32_t *)to->generations.items)[index]++;
    ((uint32_t *)to->spares.items)[to->spare_count++] = index;
}

void hit_pool_free(const hit_allocator *allocator, pool *all) {
    hit_release(allocator, all->items.items);
    hit_release(allocator, all->generations.items);
    hit_release(allocator, all->spares.items);
}

bool hit_carver_allocate(const hit_allocator *allocator, carver *block) {
    block->memory = hit_allocate(allocator, block->used, 1);
    if (block->memory) {
        memset(block->memory, 0, block->used);
    }
    block->used = 0;
    return block->memory != NULL;
}
