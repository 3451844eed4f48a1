// Chain and Cloth: hair and clothes that collide with the shapes that an object gathers.
#ifndef HITBENCH_CHARACTER_MOTION_H
#define HITBENCH_CHARACTER_MOTION_H

#include <hitbench/character.h>

#define HIT_MAX_SHEET_SIDE 1024
#define HIT_MAX_CLOTH_ITERATIONS 64

typedef struct hit_chain {
    uint32_t index, generation;
} hit_chain;

typedef struct hit_sheet {
    uint32_t index, generation;
} hit_sheet;

typedef struct hit_cloth {
    uint32_t index, generation;
} hit_cloth;

// What a chain or cloth collides with: the shapes that `object` gathers, group by group in the
// order given, each shape once. It meets nothing if there is no group, or while the object is
// none, has no component or belongs to another character.
typedef struct hit_collides_with {
    hit_object object;
    const hit_group *groups;
    size_t group_count;
} hit_collides_with;

// Puts every chain and cloth of the object's character at rest at the next update, as after a
// teleport.
HIT_API hit_status hit_character_rest(hit_crowd *crowd, hit_object object);

// ---- Chain, as the VRMC_springBone 1.0 specification defines it

typedef struct hit_spring {
    float radius;     // of the joint's tail, in metres, whatever the scale
    float stiffness;  // 0 or more
    float drag;       // from 0 to 1
    hit_vec3 gravity; // the specification's gravityDir times gravityPower, in the world
} hit_spring;

// The specification's defaults.
HIT_API hit_spring hit_spring_defaults(void);

typedef struct hit_chain_def {
    // Two or more, each a descendant of the one before. Each but the last turns to point at the
    // next, and can be turned by only one chain. Their transforms now give the bones' directions.
    const hit_object *joints;
    size_t joint_count;
    const hit_spring *springs; // joint_count - 1 of them
    hit_object centre;         // of this character, in whose space inertia acts; none for the world
    hit_collides_with collides_with;

    // Measures each bone from its head to where the next joint was one update earlier, as
    // three-vrm does. The specification's bones keep their length.
    bool lagging_length;
} hit_chain_def;

// HIT_ERROR_INDEX if a joint does not descend from the one before, and HIT_ERROR_IN_USE if the
// chain would overlap another. It starts at rest, as a cloth does.
HIT_API hit_status hit_chain_create(hit_crowd *crowd, const hit_chain_def *def, hit_chain *chain);
HIT_API hit_status hit_chain_destroy(hit_crowd *crowd, hit_chain chain);

// Keeps each tail of `chain` at its resting distance from the matching tail of `next`, with a
// stiffness from 0 to 1. A chain has at most one link out and one in, so links make a row or a
// ring. They act while both chains share a character. A `next` of none unlinks.
HIT_API hit_status hit_chain_link(hit_crowd *crowd, hit_chain chain, hit_chain next,
                                  float stiffness);

// ---- Cloth

// A grid of particles and what it is made of. Many cloths can share a sheet. Its lengths grow with
// the largest scale of the cloth's joint.
typedef struct hit_sheet_def {
    size_t columns, rows;      // each from 1 to HIT_MAX_SHEET_SIDE
    const hit_vec3 *positions; // at rest, row by row, in the space of the cloth's joint
    const bool *pinned;        // row by row; NULL pins the first row
    float radius;              // of each particle, in metres
    float stretch, bend;       // stiffnesses from 0 to 1, between particles one and two apart
    float damping;             // the share of its speed that a particle loses a second, 0 to 1
    hit_vec3 gravity;          // an acceleration, in the world
    int iterations;            // from 1 to HIT_MAX_CLOTH_ITERATIONS
} hit_sheet_def;

// Everything but the grid.
HIT_API hit_sheet_def hit_sheet_defaults(void);

// A sheet cannot be destroyed while a cloth uses it.
HIT_API hit_status hit_sheet_create(hit_crowd *crowd, const hit_sheet_def *def, hit_sheet *sheet);
HIT_API hit_status hit_sheet_destroy(hit_crowd *crowd, hit_sheet sheet);

typedef struct hit_cloth_def {
    hit_sheet sheet;
    hit_object joint; // what its pinned particles follow
    hit_collides_with collides_with;
} hit_cloth_def;

HIT_API hit_status hit_cloth_create(hit_crowd *crowd, const hit_cloth_def *def, hit_cloth *cloth);
HIT_API hit_status hit_cloth_destroy(hit_crowd *crowd, hit_cloth cloth);

// Writes where the last update put its columns × rows particles, row by row, in the world.
HIT_API hit_status hit_cloth_positions(const hit_crowd *crowd, hit_cloth cloth,
                                       hit_vec3 *positions);

#endif
