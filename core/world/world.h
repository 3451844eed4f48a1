// The world's insides.
#pragma once

#include <hitbench/world.h>

#include "backend/team.h"
#include "kernels/world/state.h"

#define NO_SLOT UINT32_MAX
#define NO_EXTENT ((quad){{-FAR_AWAY, -FAR_AWAY, -FAR_AWAY}, FAR_AWAY})

// What a handle leads to: where the body is stored, and all of it that a step does not read.
typedef struct body_slot {
    uint32_t generation; // odd while it holds a body
    uint32_t next_unused;
    int32_t index;
    float sizes[3], scale;
    float previous_scale;
    hit_quat previous_rotation;
    uint64_t previous_kept_in; // the step count when those two were saved; later they equal today's
    uint64_t owner;
} body_slot;

// What a thread shows the others at a barrier.
typedef struct bulletin {
    _Alignas(64) unsigned news;
    int32_t first_noted;
    size_t candidates;
} bulletin;

typedef struct crew_member {
    step_share share;
    bulletin bulletins[2]; // used in turn, so that one can be written while the other is read
} crew_member;

// The counts that describe a world's bodies, apart from the memory that holds them.
typedef struct world_census {
    uint64_t steps;
    uint32_t body_count, slot_count;
    uint32_t first_unused;  // a chain of slots
    uint32_t first_retired; // a chain of removed bodies that the last step's contacts still name
    int32_t stored;         // places in the columns, vacant ones included
    int32_t first_newcomer;

    // The broad phase's work: at its lowest since the bodies were arranged, and the sum above that.
    size_t least_box_tests, wasted_box_tests;
} world_census;

struct hit_world {
    hit_allocator allocator;
    world_census census;

    body_slot *slots;
    size_t slot_capacity;

    body_columns bodies;
    box_forest forest;
    size_t leaf_capacity;

    pair_columns pairs;
    pair_log contacts; // the last step's, exchanged with pairs.log when a step succeeds

    crew_member *crew;
    pool_part *pool;
    uint64_t *known;
    size_t crew_capacity, known_capacity;
};

static inline size_t leaves_for(size_t bodies) { return (bodies + LEAF - 1) / LEAF; }

// Of one thread's part of `known`, in whole cache lines.
static inline size_t known_words(const hit_world *world) {
    return (world->leaf_capacity * LEAF / 512 + 1) * 8;
}

static inline hit_vec3 vec3_of(quad value) {
    return (hit_vec3){value.xyz[0], value.xyz[1], value.xyz[2]};
}

static inline bool slot_is_live(const body_slot *slot) { return slot->generation % 2 == 1; }

static inline hit_status check_body(const hit_world *world, hit_body body) {
    if (!world) {
        return HIT_ERROR_NULL;
    }
    const bool live = body.slot < world->census.slot_count && body.generation % 2 == 1 &&
                      world->slots[body.slot].generation == body.generation;
    return live ? HIT_OK : HIT_ERROR_STALE_HANDLE;
}

// storage.c. These only ever add room, so one that fails has changed nothing that a caller sees.
bool hit_world_reserve_slots(hit_world *world, size_t slots);
bool hit_world_reserve_leaves(hit_world *world, size_t leaves);
bool hit_world_reserve_pairs(hit_world *world, size_t chunks);
bool hit_world_reserve_crew(hit_world *world, size_t threads);

// Fills a place in the columns with something that has no shape and never moves.
void hit_world_vacate(hit_world *world, int32_t index);
void hit_world_wake_all(hit_world *world);

// bodies.c. Lets the slots of removed bodies be used again, once no contact names them.
void hit_world_release_retired(hit_world *world);

// arrange.c. Sorts all the bodies into trees. Nothing that a caller sees changes.
bool hit_world_arrange(hit_world *world, int threads, hit_profile *profile);

// Sizes the newcomers' tree, and places every tree's nodes.
void hit_world_lay_out_forest(hit_world *world);
