// The world's memory: making, growing, copying and freeing it.
#include <string.h>

#include "backend/memory.h"
#include "world/world.h"

// One of a struct's arrays, which all grow together.
typedef struct column {
    size_t offset;     // of its pointer
    size_t unit_bytes; // for each leaf of bodies or chunk of pairs
    bool lasts;        // from one step to the next
} column;

#define COLUMN(type, field, items, lasts)                                                          \
    { offsetof(type, field), (items) * sizeof *((type *)0)->field, lasts }
#define BODY_COLUMN(field, lasts) COLUMN(body_columns, field, LEAF, lasts)

// Each table ends with an empty column.
static const column body_table[] = {
    BODY_COLUMN(tag, true),
    BODY_COLUMN(place, true),
    BODY_COLUMN(rotation, true),
    BODY_COLUMN(size, true),
    BODY_COLUMN(extent, true),
    BODY_COLUMN(velocity, true),
    BODY_COLUMN(gravity, true),
    BODY_COLUMN(force, true),
    BODY_COLUMN(previous, true),
    BODY_COLUMN(first_met, true),
    COLUMN(body_columns, resting, 1, false),
    COLUMN(body_columns, boxes, 1, false),
    BODY_COLUMN(path, false),
    BODY_COLUMN(pace, false),
    BODY_COLUMN(next_path, false),
    BODY_COLUMN(next_pace, false),
    BODY_COLUMN(pressure, false),
    BODY_COLUMN(drive, false),
    BODY_COLUMN(next_drive, false),
    BODY_COLUMN(first_pair, false),
    BODY_COLUMN(call, false),
    BODY_COLUMN(changed_in, false),
    BODY_COLUMN(strayed_in, false),
    BODY_COLUMN(suspect_in, false),
    BODY_COLUMN(called, false),
    BODY_COLUMN(strays, false),
    {0},
};

static const column log_table[] = {
    COLUMN(pair_log, ends, PAIR_CHUNK, true),
    COLUMN(pair_log, meeting, PAIR_CHUNK, true),
    COLUMN(pair_log, chunk_size, 1, true),
    {0},
};

static const column pair_table[] = {
    COLUMN(pair_columns, plane, PAIR_CHUNK, false),
    COLUMN(pair_columns, terms, PAIR_CHUNK, false),
    COLUMN(pair_columns, depth_allowed, PAIR_CHUNK, false),
    COLUMN(pair_columns, next_noted, PAIR_CHUNK, false),
    COLUMN(pair_columns, next_chunk, 1, false),
    {0},
};

static void *array_at(const void *pointer) {
    void *array = NULL;
    memcpy(&array, pointer, sizeof array);
    return array;
}

static void *array_of(const void *owner, const column *each) {
    return array_at((const char *)owner + each->offset);
}

// Gives the array at `pointer` room for `count` units, and keeps the first `kept`.
static bool regrow(const hit_allocator *allocator, void *pointer, size_t unit_bytes, size_t count,
                   size_t kept) {
    void *old = array_at(pointer), *grown = hit_allocate(allocator, count, unit_bytes);
    if (!grown) {
        return false;
    }
    if (kept) {
        memcpy(grown, old, kept * unit_bytes);
    }
    hit_release(allocator, old);
    memcpy(pointer, &grown, sizeof grown);
    return true;
}

static bool regrow_all(const hit_allocator *allocator, void *owner, const column *table,
                       size_t count, size_t kept) {
    for (const column *each = table; each->unit_bytes; each++) {
        if (!regrow(allocator, (char *)owner + each->offset, each->unit_bytes, count,
                    each->lasts ? kept : 0)) {
            return false;
        }
    }
    return true;
}

static void copy_all(void *to, const void *from, const column *table, size_t count) {
    for (const column *each = table; each->unit_bytes && count; each++) {
        if (each->lasts) {
            memcpy(array_of(to, each), array_of(from, each), count * each->unit_bytes);
        }
    }
}

static void release_all(const hit_allocator *allocator, const void *owner, const column *table) {
    for (const column *each = table; each->unit_bytes; each++) {
        hit_release(allocator, array_of(owner, each));
    }
}

static size_t with_room_to_grow(size_t needed, size_t capacity) {
    const size_t grown = capacity + capacity / 2 + 2;
    return needed > grown ? needed : grown;
}

bool hit_world_reserve_slots(hit_world *world, size_t slots) {
    if (slots <= world->slot_capacity) {
        return true;
    }
    const size_t capacity = with_room_to_grow(slots + LEAF, world->slot_capacity);
    if (!regrow(&world->allocator, &world->slots, sizeof(body_slot), capacity,
                world->census.slot_count)) {
        return false;
    }
    world->slot_capacity = capacity;
    return true;
}

void hit_world_wake_all(hit_world *world) {
    if (world->leaf_capacity) {
        memset(world->bodies.resting, 0, world->leaf_capacity * sizeof(bool));
    }
}

bool hit_world_reserve_leaves(hit_world *world, size_t leaves) {
    if (leaves <= world->leaf_capacity) {
        return true;
    }
    const size_t capacity = with_room_to_grow(leaves, world->leaf_capacity);
    // A tree has a node for each fifteen leaves, and part of one more on each level.
    const size_t trees = capacity < MAX_TREES ? capacity : MAX_TREES;
    size_t nodes = capacity / (LEAF - 1) + 1;
    for (size_t covered = 1; covered < capacity; covered *= LEAF) {
        nodes += trees;
    }
    const bool grown = regrow_all(&world->allocator, &world->bodies, body_table, capacity,
                                  leaves_for((size_t)world->census.stored)) &&
                       regrow(&world->allocator, &world->forest.nodes, sizeof(box_block), nodes, 0);
    world->leaf_capacity = grown ? capacity : world->leaf_capacity;
    hit_world_wake_all(world);
    return grown;
}

static bool reserve_log(const hit_allocator *allocator, pair_log *log, size_t chunks) {
    if (chunks <= log->chunk_capacity) {
        return true;
    }
    if (!regrow_all(allocator, log, log_table, chunks, log->chunk_count)) {
        return false;
    }
    log->chunk_capacity = chunks;
    return true;
}

bool hit_world_reserve_pairs(hit_world *world, size_t chunks) {
    pair_columns *pairs = &world->pairs;
    if (chunks <= pairs->chunk_capacity) {
        return true;
    }
    pairs->log.chunk_count = 0;
    if (!reserve_log(&world->allocator, &pairs->log, chunks) ||
        !reserve_log(&world->allocator, &world->contacts, chunks) ||
        !regrow_all(&world->allocator, pairs, pair_table, chunks, 0)) {
        return false;
    }
    pairs->chunk_capacity = chunks;
    return true;
}

bool hit_world_reserve_crew(hit_world *world, size_t threads) {
    if (threads > world->crew_capacity) {
        if (!regrow(&world->allocator, &world->crew, sizeof(crew_member), threads, 0) ||
            !regrow(&world->allocator, &world->pool, sizeof(pool_part), threads, 0)) {
            return false;
        }
        world->crew_capacity = threads;
    }
    const size_t words = threads * known_words(world);
    if (words > world->known_capacity) {
        if (!regrow(&world->allocator, &world->known, sizeof(uint64_t), words, 0)) {
            return false;
        }
        memset(world->known, 0, words * sizeof(uint64_t));
        world->known_capacity = words;
    }
    return true;
}

void hit_world_vacate(hit_world *world, int32_t index) {
    const body_columns *bodies = &world->bodies;
    bodies->tag[index] = TAG_VACANT;
    bodies->place[index] = bodies->previous[index] = bodies->size[index] = (quad){0};
    bodies->velocity[index] = bodies->force[index] = (quad){0};
    bodies->rotation[index] = bodies->gravity[index] = (quad){.w = 1};
    bodies->extent[index] = NO_EXTENT;
    bodies->first_met[index] = END_OF_LIST;
}

hit_status hit_world_create(const hit_allocator *allocator, hit_world **world) {
    if (!world) {
        return HIT_ERROR_NULL;
    }
    const hit_allocator source = allocator ? *allocator : (hit_allocator){0};
    hit_world *made = hit_allocate(&source, 1, sizeof *made);
    if (!made) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    *made = (hit_world){.allocator = source,
                        .census = {.first_unused = NO_SLOT, .first_retired = NO_SLOT},
                        .forest = {.tree_count = 1}};
    *world = made;
    return HIT_OK;
}

void hit_world_destroy(hit_world *world) {
    if (!world) {
        return;
    }
    const hit_allocator allocator = world->allocator;
    release_all(&allocator, &world->bodies, body_table);
    release_all(&allocator, &world->pairs, pair_table);
    release_all(&allocator, &world->pairs.log, log_table);
    release_all(&allocator, &world->contacts, log_table);
    hit_release(&allocator, world->forest.nodes);
    hit_release(&allocator, world->slots);
    hit_release(&allocator, world->crew);
    hit_release(&allocator, world->pool);
    hit_release(&allocator, world->known);
    hit_release(&allocator, world);
}

hit_status hit_world_copy(hit_world *to, const hit_world *from) {
    if (!to || !from) {
        return HIT_ERROR_NULL;
    }
    if (to == from) {
        return HIT_OK;
    }
    // Taking the same capacities means that a copy's steps allocate only where the original's do.
    if (!hit_world_reserve_slots(to, from->census.slot_count) ||
        !hit_world_reserve_leaves(to, from->leaf_capacity) ||
        !hit_world_reserve_pairs(to, from->pairs.chunk_capacity)) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    to->census = from->census;
    if (from->census.slot_count) {
        memcpy(to->slots, from->slots, from->census.slot_count * sizeof(body_slot));
    }
    copy_all(&to->bodies, &from->bodies, body_table, leaves_for((size_t)from->census.stored));
    copy_all(&to->contacts, &from->contacts, log_table, from->contacts.chunk_count);
    to->contacts.chunk_count = from->contacts.chunk_count;
    box_block *nodes = to->forest.nodes;
    to->forest = from->forest;
    to->forest.nodes = nodes;
    hit_world_wake_all(to);
    return HIT_OK;
}
