#include "backend/shapes.h"

#include <math.h>

static const hit_quat identity = {0, 0, 0, 1};

hit_shape hit_sphere(hit_vec3 position, float radius) {
    return (hit_shape){HIT_SPHERE, position, identity, .radius = radius};
}

hit_shape hit_capsule(hit_vec3 position, float radius, float half_length) {
    return (hit_shape){HIT_CAPSULE, position, identity, .radius = radius,
                       .half_length = half_length};
}

hit_shape hit_obb(hit_vec3 position, hit_vec3 half_extents) {
    return (hit_shape){HIT_OBB, position, identity, .half_extents = half_extents};
}

const char *hit_shape_kind_name(hit_shape_kind kind) {
    static const char *const names[] = {"sphere", "capsule", "obb", "none"};
    return (unsigned)kind <= HIT_NO_SHAPE ? names[kind] : NULL;
}

static hit_vec3 vec3_at(hit_vec3_in vectors, size_t index) {
    return (hit_vec3){vectors.x[index], vectors.y[index], vectors.z[index]};
}

hit_shape hit_shapes_at(const hit_shapes *shapes, size_t index) {
    hit_shape shape = {shapes->kind, vec3_at(shapes->position, index), .rotation = identity};
    if (shape.kind != HIT_SPHERE) {
        const hit_quat_in q = shapes->rotation;
        shape.rotation = (hit_quat){q.x[index], q.y[index], q.z[index], q.w[index]};
    }
    if (shape.kind == HIT_OBB) {
        shape.half_extents = vec3_at(shapes->half_extents, index);
    } else {
        shape.radius = shapes->radius[index];
    }
    if (shape.kind == HIT_CAPSULE) {
        shape.half_length = shapes->half_length[index];
    }
    return shape;
}

hit_status hit_vec3_check(hit_vec3 vector) {
    return first_error(check_coordinate(vector.x),
                       first_error(check_coordinate(vector.y), check_coordinate(vector.z)));
}

hit_status hit_rotation_check(hit_quat rotation) {
    const double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    const double squared = x * x + y * y + z * z + w * w;
    if (squared >= 0.99e-12 && squared <= 1.01e12) {
        return HIT_OK;
    }
    return isfinite(squared) ? HIT_ERROR_ROTATION : HIT_ERROR_NOT_FINITE;
}

static hit_status check_sizes(const hit_shape *shape) {
    const hit_vec3 *half = &shape->half_extents;
    switch (shape->kind) {
    case HIT_SPHERE:
        return check_size(shape->radius);
    case HIT_CAPSULE:
        return first_error(check_size(shape->radius), check_size(shape->half_length));
    case HIT_OBB:
        return first_error(check_size(half->x),
                           first_error(check_size(half->y), check_size(half->z)));
    case HIT_NO_SHAPE:
        return HIT_OK;
    }
    return HIT_ERROR_SHAPE_KIND;
}

hit_status hit_shape_check(const hit_shape *shape) {
    if (!shape) {
        return HIT_ERROR_NULL;
    }
    const bool turns = shape->kind == HIT_CAPSULE || shape->kind == HIT_OBB;
    return first_error(first_error(check_sizes(shape), hit_vec3_check(shape->position)),
                       turns ? hit_rotation_check(shape->rotation) : HIT_OK);
}

hit_status hit_shapes_check(const hit_shapes *shapes, size_t count, size_t *first_bad) {
    hit_status status = shapes ? check_shape_arrays(shapes, count) : HIT_ERROR_NULL;
    for (size_t i = 0; i < count && status == HIT_OK; i++) {
        const hit_shape shape = hit_shapes_at(shapes, i);
        status = hit_shape_check(&shape);
        if (status != HIT_OK && first_bad) {
            *first_bad = i;
        }
    }
    return status;
}
