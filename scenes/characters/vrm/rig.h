// What the parts of the VRM reader share.
#pragma once

#include "scenes/characters/cast_reading.h"
#include "scenes/files/fields.h"

enum { AVATAR_OBJECT = 0, FIRST_NODE_OBJECT = 1 };

// What the reader knows of an object beyond what the cast holds. AVATAR_OBJECT stands for none.
typedef struct rig_node {
    size_t first_child, next_sibling;
    hit_matrix axes; // in the world, at rest
    bool sprung;     // whether a chain has been made to turn it
} rig_node;

typedef struct rig {
    cast *out;
    size_t node_count;
    rig_node *nodes; // by object
} rig;

// Makes the objects, with room for one more a node.
bool read_nodes(rig *avatar, field list, failure *why);

// An index below `count`, into the things that `kind` names. It must be present.
bool read_index(field at, size_t count, const char *kind, size_t *index, failure *why);

// The same for a node, giving its object.
bool read_node(const rig *avatar, field at, size_t *object, failure *why);

// VRM 0.x writes -1 for a reference to nothing.
bool names_nothing(field at);

// Makes room for a tag and a group for each element of `list`, and for the arrays that they hold
// as "colliders". Then groups are added in order, each followed by its colliders.
bool start_collider_groups(rig *avatar, field list, size_t *count, failure *why);
void add_collider_group(rig *avatar, const char *name);
void add_collider(rig *avatar, size_t object, hit_collider collider);

// A chain with no joints yet, from the "colliderGroups" and "center" of a spring.
bool read_chain_setting(rig *avatar, const field *spring, cast_chain *chain, failure *why);

// The numbers that both versions give a joint. `direction` is that of gravity.
bool read_spring(const field *at, const char *stiffness_key, hit_vec3 direction, hit_spring *spring,
                 failure *why);

bool read_secondary_animation(rig *avatar, field extension, failure *why); // 0.x
bool read_spring_bone(rig *avatar, field extension, failure *why);         // 1.0

// `bones` is a humanoid's "humanBones" of either version, and may be absent.
bool add_sway(rig *avatar, field bones, failure *why);
