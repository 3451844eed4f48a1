// Spheres, capsules and oriented boxes, singly and as arrays.
#ifndef HITBENCH_SHAPES_H
#define HITBENCH_SHAPES_H

#include <hitbench/base.h>

typedef enum hit_shape_kind {
    HIT_SPHERE,
    HIT_CAPSULE,
    HIT_OBB,
    HIT_NO_SHAPE // for a body that moves without colliding; queries refuse it
} hit_shape_kind;

// Fields that the kind does not use are never read. Sizes may be zero.
typedef struct hit_shape {
    hit_shape_kind kind;
    hit_vec3 position;     // the centre
    hit_quat rotation;     // capsule and box
    float radius;          // sphere and capsule
    float half_length;     // capsule: half of its segment, which lies along local Y
    hit_vec3 half_extents; // box
} hit_shape;

// Unrotated shapes.
HIT_API hit_shape hit_sphere(hit_vec3 position, float radius);
HIT_API hit_shape hit_capsule(hit_vec3 position, float radius, float half_length);
HIT_API hit_shape hit_obb(hit_vec3 position, hit_vec3 half_extents);

// "sphere", "capsule", "obb" or "none"; NULL if there is no such kind.
HIT_API const char *hit_shape_kind_name(hit_shape_kind kind);

// Batches hold an array a component. The caller owns them, and they need no alignment or padding.
typedef struct hit_vec3_in {
    const float *x, *y, *z;
} hit_vec3_in;

typedef struct hit_vec3_out {
    float *x, *y, *z;
} hit_vec3_out;

typedef struct hit_quat_in {
    const float *x, *y, *z, *w;
} hit_quat_in;

// Shapes of one kind, with hit_shape's fields. Arrays that the kind does not use may be NULL.
typedef struct hit_shapes {
    hit_shape_kind kind;
    hit_vec3_in position;
    hit_quat_in rotation;
    const float *radius;
    const float *half_length;
    hit_vec3_in half_extents;
} hit_shapes;

// One shape of a batch.
HIT_API hit_shape hit_shapes_at(const hit_shapes *shapes, size_t index);

// Queries trust the numbers they are given: a bad one spoils that pair's answer and nothing else.
// These check numbers from elsewhere. `first_bad` may be NULL.
HIT_API hit_status hit_vec3_check(hit_vec3 vector);
HIT_API hit_status hit_rotation_check(hit_quat rotation);
HIT_API hit_status hit_shape_check(const hit_shape *shape);
HIT_API hit_status hit_shapes_check(const hit_shapes *shapes, size_t count, size_t *first_bad);

#endif
