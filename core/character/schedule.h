// The order in which a character's objects are posed and its joints turned.
#pragma once

#include "character/crowd.h"

// The depth of a turned joint, which comes after all the poses of its round.
#define TURNED UINT32_MAX

// An object's place in the order. Those of one round and depth do not depend on each other.
typedef struct task {
    uint32_t round, depth, view, object;
} task;

// It lies in the crowd's scratch space.
typedef struct schedule {
    task *tasks;
    sight *sights; // the different ones, sorted by connected set
    size_t task_count, sight_count;
    size_t cloth_count, joint_count, centre_count;
    uint32_t riders_round;
    bool has_links;
} schedule;

// Lists the objects, marks those that chains move, and numbers the views and centres.
hit_status hit_survey(hit_crowd *crowd, uint32_t root, schedule *plan);

// Sorts the tasks, so that chains meet the colliders that ride on other chains where they are now.
void hit_order_tasks(hit_crowd *crowd, const worn_colliders *colliders, schedule *plan);

// The object in whose space the chain's inertia acts, or 0 for the world.
uint32_t hit_centre_of(const hit_crowd *crowd, const chain_record *chain);
