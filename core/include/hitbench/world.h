// Bodies that sweep, slide, move and escape. They translate, and never turn in response to a hit.
// Any number of threads may read a world at once; a call that changes it needs it alone.
#ifndef HITBENCH_WORLD_H
#define HITBENCH_WORLD_H

#include <hitbench/profile.h>
#include <hitbench/shapes.h>
#include <hitbench/tuning.h>

#define HIT_MAX_BODIES 16777216U
#define HIT_MIN_MASS 1e-12F
#define HIT_MAX_MASS 1e12F
#define HIT_MIN_TIME_STEP 1e-6F
#define HIT_MAX_TIME_STEP 10.0F

typedef struct hit_world hit_world;

// Names a body until that body is removed, and nothing afterwards. All zero names nothing.
typedef struct hit_body {
    uint32_t slot, generation;
} hit_body;

typedef struct hit_body_def {
    hit_shape shape; // with the body's position and rotation, whatever its kind
    float scale;     // multiplies the shape's sizes
    float mass;
    hit_vec3 velocity;
    hit_vec3 gravity;
    bool fixed;     // takes no force or gravity and is never pushed; it keeps its velocity
    uint64_t owner; // the caller's own
} hit_body_def;

typedef struct hit_body_state {
    hit_body_def now;
    hit_vec3 force; // added since the last step
    // Where the last step found the body, for drawing between steps.
    hit_vec3 previous_position;
    hit_quat previous_rotation;
    float previous_scale;
} hit_body_state;

// Two bodies that met, or were in touch, during the last step.
typedef struct hit_body_contact {
    hit_body a, b;
    float time;      // seconds into the step
    hit_vec3 normal; // from b to a
} hit_body_contact;

// A free body of 1 kg at rest, at scale 1, under a gravity of (0, -9.8, 0).
HIT_API hit_body_def hit_body_defaults(hit_shape shape);
HIT_API hit_status hit_body_check(const hit_body_def *def);

// `allocator` may be NULL. It is only ever called on the thread that called the library.
HIT_API hit_status hit_world_create(const hit_allocator *allocator, hit_world **world);
HIT_API void hit_world_destroy(hit_world *world); // takes NULL too

// Makes `to` the same as `from`, handles and contacts included: a snapshot, or a rollback to one.
HIT_API hit_status hit_world_copy(hit_world *to, const hit_world *from);

// `body` may be NULL.
HIT_API hit_status hit_world_add(hit_world *world, const hit_body_def *def, hit_body *body);
HIT_API hit_status hit_world_remove(hit_world *world, hit_body body);
HIT_API size_t hit_world_body_count(const hit_world *world);

// Advances by `dt` seconds. `tuning` and `profile` may be NULL.
HIT_API hit_status hit_world_step(hit_world *world, float dt, const hit_tuning *tuning,
                                  hit_profile *profile);

HIT_API hit_status hit_body_get(const hit_world *world, hit_body body, hit_body_state *state);
HIT_API hit_status hit_body_position(const hit_world *world, hit_body body, hit_vec3 *position);
HIT_API hit_status hit_body_velocity(const hit_world *world, hit_body body, hit_vec3 *velocity);

// A force acts during the next step only.
HIT_API hit_status hit_body_add_force(hit_world *world, hit_body body, hit_vec3 force);
HIT_API hit_status hit_body_set_velocity(hit_world *world, hit_body body, hit_vec3 velocity);
HIT_API hit_status hit_body_set_gravity(hit_world *world, hit_body body, hit_vec3 gravity);

// These take effect at once and sweep nothing. The next step resolves any overlap.
HIT_API hit_status hit_body_set_position(hit_world *world, hit_body body, hit_vec3 position);
HIT_API hit_status hit_body_set_rotation(hit_world *world, hit_body body, hit_quat rotation);
HIT_API hit_status hit_body_set_scale(hit_world *world, hit_body body, float scale);

// The last step's contacts, each pair once. These write up to `capacity` of them, and set `count`
// to how many there are. A body that has since been removed keeps its old handle in them.
HIT_API hit_status hit_world_contacts(const hit_world *world, hit_body_contact *contacts,
                                      size_t capacity, size_t *count);

// One body's, in order of time, with that body as `a`.
HIT_API hit_status hit_body_contacts(const hit_world *world, hit_body body,
                                     hit_body_contact *contacts, size_t capacity, size_t *count);

#endif
