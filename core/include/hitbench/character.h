// Characters: a hierarchy of objects whose collision components share tagged shapes.
//
// A crowd holds any number of trees of objects. Each tree is a character, or a piece of scenery:
// the unit of threading, and of the work that an edit causes. Edits take effect at the next update.
// One thread at a time may use a crowd.
#ifndef HITBENCH_CHARACTER_H
#define HITBENCH_CHARACTER_H

#include <hitbench/character_gather.h>
#include <hitbench/character_particles.h>
#include <hitbench/profile.h>

typedef struct hit_crowd hit_crowd;

// Handles. All zero means none, and one whose item is gone gives HIT_ERROR_STALE_HANDLE.
typedef struct hit_object {
    uint32_t index, generation;
} hit_object;

typedef struct hit_asset {
    uint32_t index, generation;
} hit_asset;

typedef struct hit_group {
    uint32_t index, generation;
} hit_group;

// `allocator` may be NULL. Only the calling thread ever calls it.
HIT_API hit_status hit_crowd_create(const hit_allocator *allocator, hit_crowd **crowd);
HIT_API void hit_crowd_destroy(hit_crowd *crowd);

// Gathers for the characters that were edited, poses every object, and moves chains and cloths
// on by `dt` seconds, from 0 to 1. With 0 they only take their places. The profile's stages are
// "gather", "pose", "chain" and "cloth". `tuning` and `profile` may be NULL.
HIT_API hit_status hit_crowd_update(hit_crowd *crowd, float dt, const hit_tuning *tuning,
                                    hit_profile *profile);

// What the last update did.
typedef struct hit_crowd_counts {
    size_t characters;
    size_t characters_gathered; // those that an edit had touched
    size_t colliders;           // gathered shapes that some chain or cloth uses
    size_t chain_joints, cloth_particles;
} hit_crowd_counts;

HIT_API hit_crowd_counts hit_crowd_count(const hit_crowd *crowd);

// ---- Objects

// Scale, then rotation, then position, all in the parent's space.
typedef struct hit_transform {
    hit_vec3 position;
    hit_quat rotation;
    hit_vec3 scale;
} hit_transform;

// An object's axes, with their scale, and its origin.
typedef struct hit_matrix {
    hit_vec3 x, y, z, position;
} hit_matrix;

HIT_API hit_transform hit_transform_identity(void);

// The object becomes the last child of `parent`, or a root if that is none. `local` may be NULL.
HIT_API hit_status hit_object_create(hit_crowd *crowd, hit_object parent,
                                     const hit_transform *local, hit_object *object);

// Destroys its descendants too, and the chains and cloths that hang from any of them.
HIT_API hit_status hit_object_destroy(hit_crowd *crowd, hit_object object);

// Keeps the local transform. Fails with HIT_ERROR_IN_USE if it would cut a chain in two.
HIT_API hit_status hit_object_set_parent(hit_crowd *crowd, hit_object object, hit_object parent);

// Animates objects. For a chain's joint this is the pose that it springs back to.
HIT_API hit_status hit_objects_set_local(hit_crowd *crowd, const hit_object *objects,
                                         const hit_transform *locals, size_t count);

// The local transform, in which a chain's joint has the rotation that the chain gave it.
HIT_API hit_status hit_objects_local(const hit_crowd *crowd, const hit_object *objects,
                                     hit_transform *locals, size_t count);

// Where the last update put them.
HIT_API hit_status hit_objects_world(const hit_crowd *crowd, const hit_object *objects,
                                     hit_matrix *worlds, size_t count);

// Numbers the joints that shapes follow: joints[0] is joint 1. A shape uses the skeleton of its
// own object or else of the nearest ancestor that has one, so equipment fits whoever wears it.
// A count of zero takes the skeleton away.
HIT_API hit_status hit_object_set_skeleton(hit_crowd *crowd, hit_object object,
                                           const hit_object *joints, size_t count);

// ---- Assets, groups and components

typedef struct hit_tagged_shape {
    hit_collider collider; // in its joint's space; radii grow with the joint's largest scale
    hit_tags tags;         // at least one

    // Joint 0 is the component's own object, as is a joint that the character does not have.
    uint32_t joint;
    uint32_t end_joint; // what a capsule's second end follows; 0 means `joint`
} hit_tagged_shape;

// The shapes are copied. An asset cannot be destroyed while a component holds it.
HIT_API hit_status hit_asset_create(hit_crowd *crowd, const hit_tagged_shape *shapes, size_t count,
                                    hit_asset *asset);
HIT_API hit_status hit_asset_destroy(hit_crowd *crowd, hit_asset asset);

// A group may be empty, and lasts as long as the crowd. A change reaches every chain and cloth.
HIT_API hit_status hit_group_create(hit_crowd *crowd, const hit_tags *tags, hit_group *group);
HIT_API hit_status hit_group_set(hit_crowd *crowd, hit_group group, const hit_tags *tags);

// A collision component. It shares shapes with the components of its parent and its children.
typedef struct hit_collision {
    const hit_asset *assets; // an asset that is named twice counts once
    size_t asset_count;
    int32_t priority;
    bool disabled; // still connects and gathers, but supplies and overrides nothing
} hit_collision;

// Gives the object this component in place of any that it has. NULL takes it away.
HIT_API hit_status hit_object_set_collision(hit_crowd *crowd, hit_object object,
                                            const hit_collision *collision);

// `assets` stays valid until the component changes. HIT_ERROR_INDEX if there is no component.
HIT_API hit_status hit_object_collision(const hit_crowd *crowd, hit_object object,
                                        hit_collision *collision);

// ---- What an object gathers, and why

typedef enum hit_fate {
    HIT_GATHERED,
    HIT_OVERRIDDEN,    // it has tags in the groups, but lost them all
    HIT_NOT_IN_GROUPS, // it has no tag in the groups
    HIT_DISABLED,      // its component is disabled
} hit_fate;

typedef struct hit_candidate {
    hit_object object; // whose component holds it
    hit_asset asset;
    uint32_t shape; // its place in the asset
    hit_fate fate;
    hit_tags won;             // among all tags, whatever the groups
    hit_object overridden_by; // the winner of the first tag in the groups that it lost, or none
    hit_collider placed;      // in the world, as of the last update
} hit_candidate;

// Lists every shape of the object's connected set as it is now: parents before children, children
// in the order in which they were attached, then by asset and shape. No groups means every tag.
// Writes up to `capacity` candidates, and sets *count to how many there are.
HIT_API hit_status hit_object_gather(hit_crowd *crowd, hit_object object, const hit_group *groups,
                                     size_t group_count, hit_candidate *candidates, size_t capacity,
                                     size_t *count);

// For each tag, the first component of the object's connected set that wins it, or none.
HIT_API hit_status hit_object_tag_winners(hit_crowd *crowd, hit_object object,
                                          hit_object winners[HIT_MAX_TAGS]);

#endif
