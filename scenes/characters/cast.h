// A cast is the plain description of a scene's characters. Its parts name each other by index.
#pragma once

#include <hitbench/character_motion.h>

#include "scenes/base/failure.h"

// An index that names nothing.
#define CAST_NONE SIZE_MAX

typedef struct index_list {
    size_t *items;
    size_t count;
} index_list;

typedef struct cast_group {
    const char *name;
    hit_tags tags;
} cast_group;

typedef struct cast_shape {
    const char *name;
    hit_collider collider;
    hit_tags tags;
    size_t joint;     // the object that it follows; CAST_NONE for the one that holds it
    size_t end_joint; // what a capsule's second end follows; CAST_NONE for the same
} cast_shape;

typedef struct cast_asset {
    const char *name;
    cast_shape *shapes;
    size_t shape_count;
} cast_asset;

typedef struct cast_collision {
    bool present;
    bool disabled;
    int32_t priority;
    index_list assets;
} cast_collision;

// At time t, with s = sin(2π (t / period + phase)), an object is moved by s × shift + t × velocity
// in its parent's space and turned by s × angle about its own `axis`. All zero stands still.
typedef struct cast_animation {
    float period; // seconds; zero for no swing
    float phase;  // in periods
    hit_vec3 axis;
    float angle; // radians
    hit_vec3 shift;
    hit_vec3 velocity;
} cast_animation;

typedef struct cast_object {
    const char *name;
    size_t parent; // earlier or later in the list, or CAST_NONE
    hit_transform local;
    cast_animation animation;
    cast_collision collision;
} cast_object;

// See hit_chain_def.
typedef struct cast_chain {
    const char *name;
    index_list joints;   // objects
    hit_spring *springs; // joints.count - 1 of them
    size_t centre;       // an object, or CAST_NONE
    size_t object;       // the one that gathers for it, or CAST_NONE
    index_list groups;
    bool lagging_length;
    size_t link; // the next chain, or CAST_NONE
    float link_stiffness;
} cast_chain;

typedef struct cast_cloth {
    const char *name;
    hit_sheet_def sheet;
    size_t joint;  // the object that its pins follow
    size_t object; // the one that gathers for it, or CAST_NONE
    index_list groups;
} cast_cloth;

static inline size_t cloth_particles(const cast_cloth *cloth) {
    return cloth->sheet.columns * cloth->sheet.rows;
}

// Gives an object another component just before update number `frame`, which counts from 1.
typedef struct cast_change {
    size_t frame;
    size_t object;
    cast_collision collision;
} cast_change;

typedef struct cast_block cast_block;

// Start from all zero, and take every array and name from cast_allocate and cast_copy_text.
typedef struct cast {
    float dt;
    const char **tags;
    cast_group *groups;
    cast_asset *assets;
    cast_object *objects;
    cast_chain *chains;
    cast_cloth *cloths;
    cast_change *changes; // by rising frame
    size_t tag_count, group_count, asset_count, object_count, chain_count, cloth_count;
    size_t change_count;
    cast_block *blocks;
} cast;

// Zeroed memory that lasts until cast_free. Like `allocate`, these never return NULL.
void *cast_allocate(cast *owner, size_t count, size_t item_bytes);
const char *cast_copy_text(cast *owner, const char *text);

// Frees what the cast holds and leaves it all zero.
void cast_free(cast *owner);

// An object's local transform at a time in seconds, with the same bits on every platform. `lead` is
// added to its phase.
hit_transform cast_pose(const cast_object *object, double time, double lead);
