// What a crowd holds. Edits change these records; an update compiles each edited character into a
// rig, which is all that the kernels see. Records name each other by index, and 0 means none.
#pragma once

#include <hitbench/character_motion.h>

#include "backend/shapes.h"
#include "character/storage.h"
#include "kernels/character/weave.h"

typedef struct component {
    size_t asset_count;
    int32_t priority;
    bool disabled;
    hit_asset assets[];
} component;

typedef struct skeleton {
    size_t count;
    hit_object joints[];
} skeleton;

typedef struct node {
    uint32_t parent, first_child, last_child, next_sibling, previous_sibling;
    uint32_t character;
    uint32_t turned_by, joint_number; // a chain, and the object's place in it
    uint32_t held_by;                 // the chain that runs from its parent to it
    uint32_t first_cloth;
    component *collision;
    skeleton *bones;
    bool newcomer; // it has not been posed under its present parent

    // Worked out when the rig is built.
    uint32_t ready_round, depth; // when it is in the world, and its depth in that round's poses
    uint32_t centre_number;
    bool swung;   // a chain moves it
    bool carries; // a collider that a chain moves follows it or a descendant

    // Worked out then too, and when its connected set is listed.
    uint32_t set_top;        // the highest object of that set, or 0 if it has no component
    uint32_t skeleton_owner; // the nearest object that has a skeleton, from itself upwards
} node;

typedef struct asset_record {
    hit_tagged_shape *shapes;
    size_t count;
    size_t holders;
    bool listed; // only while a component is being made
} asset_record;

// A checked copy of a hit_collides_with.
typedef struct sight {
    hit_object object;
    uint32_t *groups;
    size_t group_count;

    // Worked out when the rig is built. Sights with one set and one list of groups share a view.
    uint32_t set_top, view;
} sight;

typedef struct chain_joint {
    uint32_t object, next;
    hit_vec3 bone;
    hit_spring spring;
    float spacing;  // of its link to the next chain
    uint32_t place; // in the rig: its row times ROW, plus its lane

    // While there is a rig, these live there.
    hit_vec3 tail, previous;
    float length;
    bool resting;
} chain_joint;

typedef struct chain_record {
    chain_joint *joints;
    size_t count;
    sight sees;
    hit_object centre;
    bool lagging_length;
    uint32_t link_out, link_in;
    float link_stiffness;
} chain_record;

typedef struct sheet_record {
    weave *grid;
    float damping;
    float kept_for_dt; // the step for which the grid's speed_kept was worked out
    size_t users;
} sheet_record;

typedef struct cloth_record {
    cloth_state *state;
    sight sees;
    uint32_t sheet;
    uint32_t next; // on the same object
} cloth_record;

// An outfit and the memory that holds it.
typedef struct gathered {
    outfit worn;
    void *memory;
    size_t bytes;
    bool has_riders; // colliders that chains move
} gathered;

typedef struct character {
    uint32_t root;
    bool must_gather, has_riders;
    rig *compiled; // NULL after an edit that changes its shape
    void *outfit_memory;
    const sight *sights; // one for each view but the empty one; part of the rig's memory
    size_t sight_count;
    size_t joint_count, particle_count, collider_count;
    size_t cost; // of an update, roughly
    size_t rig_bytes, outfit_bytes;
    uint32_t object_span;     // most of its objects are among this many from the root on
    const cloth_state *cloth; // one of them
    size_t cloth_bytes;
} character;

typedef enum scratch_use {
    SCRATCH_MEMBERS,
    SCRATCH_SHAPES,
    SCRATCH_WORDS,
    SCRATCH_VIEWS,
    SCRATCH_PICKED,
    SCRATCH_SEEN,
    SCRATCH_TASKS,
    SCRATCH_USERS,
    SCRATCH_SIGHTS,
    SCRATCH_COUNT
} scratch_use;

struct hit_crowd {
    hit_allocator allocator;
    pool objects, characters, assets, groups, chains, sheets, cloths;
    buffer locals, placements; // beside the objects
    size_t tag_words;          // the most that any asset has needed
    buffer scratch[SCRATCH_COUNT];
    hit_crowd_counts counts;
};

#define RECORD_AT(name, type, all)                                                                 \
    static inline __typeof__(type) *name(const hit_crowd *crowd, size_t index) {                   \
        return (__typeof__(type) *)crowd->all.items + index;                                       \
    }

RECORD_AT(node_at, node, objects.items)
RECORD_AT(character_at, character, characters.items)
RECORD_AT(asset_at, asset_record, assets.items)
RECORD_AT(group_at, hit_tags, groups.items)
RECORD_AT(chain_at, chain_record, chains.items)
RECORD_AT(sheet_at, sheet_record, sheets.items)
RECORD_AT(cloth_at, cloth_record, cloths.items)
RECORD_AT(local_at, hit_transform, locals)
RECORD_AT(placement_at, placement, placements)

static inline character *character_of(const hit_crowd *crowd, uint32_t object) {
    return character_at(crowd, node_at(crowd, object)->character);
}

// The object's index if it is part of the same character as `own`, or else 0.
static inline uint32_t index_beside(const hit_crowd *crowd, const node *own, hit_object object) {
    const bool beside = IS_LIVE(crowd->objects, object) &&
                        node_at(crowd, object.index)->character == own->character;
    return beside ? object.index : 0;
}

// The joint record of an object that a chain turns.
static inline chain_joint *joint_of(const hit_crowd *crowd, const node *turned) {
    return &chain_at(crowd, turned->turned_by)->joints[turned->joint_number];
}

static inline void *scratch_for(hit_crowd *crowd, scratch_use use, size_t count, size_t bytes) {
    return hit_buffer_reserve(&crowd->allocator, &crowd->scratch[use], count, bytes);
}

// The checks with which most calls start.
#define CHECK_HANDLE(crowd, all, handle)                                                           \
    (!(crowd) ? HIT_ERROR_NULL : IS_LIVE((crowd)->all, handle) ? HIT_OK : HIT_ERROR_STALE_HANDLE)

#define RETURN_ON_ERROR(call)                                                                      \
    do {                                                                                           \
        const hit_status status_ = (call);                                                         \
        if (status_ != HIT_OK) {                                                                   \
            return status_;                                                                        \
        }                                                                                          \
    } while (0)

static inline hit_status check_share(float share) {
    return first_error(check_coordinate(share),
                       share >= 0 && share <= 1 ? HIT_OK : HIT_ERROR_OUT_OF_RANGE);
}

// Walks the tree under `top`, parents first: the object after `at` and its descendants, or 0.
static inline uint32_t next_beside(const hit_crowd *crowd, uint32_t at, uint32_t top) {
    while (at != top && !node_at(crowd, at)->next_sibling) {
        at = node_at(crowd, at)->parent;
    }
    return at == top ? 0 : node_at(crowd, at)->next_sibling;
}

static inline uint32_t next_in_tree(const hit_crowd *crowd, uint32_t at, uint32_t top) {
    const uint32_t child = node_at(crowd, at)->first_child;
    return child ? child : next_beside(crowd, at, top);
}

// objects.c: the local transform, with any turn that a chain gave it.
hit_transform hit_turned_local(const hit_crowd *crowd, uint32_t object);

// wardrobe.c
void hit_drop_component(hit_crowd *crowd, node *holder);
hit_status hit_check_groups(const hit_crowd *crowd, const hit_group *groups, size_t count);
hit_status hit_copy_sight(hit_crowd *crowd, const hit_collides_with *from, sight *to);

// chains.c and cloths.c
void hit_drop_chain(hit_crowd *crowd, uint32_t index);
void hit_drop_cloth(hit_crowd *crowd, uint32_t index);

// sheets.c
void hit_sheets_set_step(hit_crowd *crowd, float dt);

// outfit.c: view i + 1 is what sights[i] sees. They come from a survey, which sorts them by set.
hit_status hit_gather_outfit(hit_crowd *crowd, const hit_tuning *tuning, const sight *sights,
                             size_t sight_count, gathered *result);

// rig.c. Dropping a rig first saves the state of its chains. Do so before changing its tree.
hit_status hit_refresh_rig(hit_crowd *crowd, const hit_tuning *tuning, uint32_t index);
void hit_drop_rig(hit_crowd *crowd, character *owner);
