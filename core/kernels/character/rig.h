// A character as the kernels see it: its objects, joints and colliders, in the order of the work.
// The layout is the same for every backend, so the backend may change between updates.
#pragma once

#include <hitbench/character.h>

#include "kernels/character/ready_collider.h"

// A row holds items that do not depend on each other. One that is not full starts at `first`, and
// the lanes before that name the same object, so that its store comes last and hides theirs.
enum { ROW = 16 };

typedef struct placement {
    hit_matrix world;
    hit_quat turn; // what a chain adds to the local rotation; of any length
} placement;

// Every object of a crowd, by index. Object 0 is the identity, and the parent of the roots.
typedef struct poses {
    const hit_transform *locals;
    placement *placements;
} poses;

typedef struct pose_row {
    int32_t object[ROW], parent[ROW];
    size_t first;
} pose_row;

// Joints that chains turn. What most updates never read comes last.
typedef struct joint_row {
    _Alignas(64) float tail[3][ROW]; // in the world
    float previous[3][ROW];
    float gravity[3][ROW], inertia[ROW];
    float bone[3][ROW]; // the tail in the joint's space
    float stiffness[ROW], radius[ROW];
    int32_t object[ROW], parent[ROW];
    int32_t view[ROW];     // equal views are neighbours
    uint8_t view_end[ROW]; // the lane after the last with this lane's view
    size_t first;

    _Alignas(64) int32_t centre[ROW]; // a place in the rig's centres
    int32_t lagging[ROW];             // the object whose last position gives the length, or 0
    int32_t resting[ROW];             // 1 to start from rest
    float length[ROW];                // the bone's, in the world; kept only for links
} joint_row;

// The links of a joint_row's tails, to the chain before and to the chain after.
typedef struct link_row {
    int32_t other[2][ROW]; // floats from the first row's first tail to the other tail
    float spacing[2][ROW]; // the resting distance, over the two bones' lengths together
    float stiffness[2][ROW];
    float pull[3][ROW];
} link_row;

// A round poses the objects whose parents are known, and then turns joints. It names where its
// rows end.
typedef struct rig_round {
    uint32_t poses_end, joints_end;
} rig_round;

// Colliders and the objects that their two ends follow. Those lists are padded to whole rows.
typedef struct worn_colliders {
    size_t count;
    const hit_collider *local;
    const int32_t *joint, *end_joint;
    ready_collider *ready;
} worn_colliders;

// The colliders that some chains and cloths meet, as a range of an outfit's `seen`.
typedef struct view {
    size_t begin, end;
} view;

// What a character has gathered. View 0 is empty.
typedef struct outfit {
    worn_colliders colliders;
    const view *views;
    const uint32_t *seen;
} outfit;

typedef struct cloth_state cloth_state;

typedef struct rig {
    outfit worn;
    const rig_round *rounds;
    const pose_row *pose_rows;
    joint_row *joint_rows;
    link_row *link_rows; // NULL if nothing is linked
    size_t round_count, joint_row_count;
    size_t riders_round; // colliders that ride on chains are placed again in this round, if not 0

    const int32_t *centres; // padded to whole rows; the first is object 0
    hit_matrix *drifts;     // how each centre has moved since the last update
    size_t centre_count;

    cloth_state **cloths;
    size_t cloth_count;
    bool any_lagging, any_resting;
} rig;
