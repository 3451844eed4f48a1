// Checks on the arguments of public calls.
#pragma once

#include <hitbench/shapes.h>

#include <math.h>

#define HAS_XYZ(arrays) ((arrays).x && (arrays).y && (arrays).z)

static inline hit_status first_error(hit_status first, hit_status second) {
    return first != HIT_OK ? first : second;
}

static inline hit_status check_coordinate(float value) {
    if (fabsf(value) <= HIT_MAX_COORDINATE) {
        return HIT_OK;
    }
    return isfinite(value) ? HIT_ERROR_OUT_OF_RANGE : HIT_ERROR_NOT_FINITE;
}

static inline hit_status check_size(float value) {
    return first_error(check_coordinate(value), value < 0 ? HIT_ERROR_NEGATIVE_SIZE : HIT_OK);
}

static inline bool is_solid(hit_shape_kind kind) { return (unsigned)kind <= HIT_OBB; }

// An empty batch needs no arrays.
static inline hit_status check_arrays(bool present, size_t count) {
    return present || count == 0 ? HIT_OK : HIT_ERROR_NULL;
}

static inline hit_status check_shape_arrays(const hit_shapes *shapes, size_t count) {
    const hit_shape_kind kind = shapes->kind;
    if (!is_solid(kind)) {
        return HIT_ERROR_SHAPE_KIND;
    }
    const bool turned = kind == HIT_SPHERE || (HAS_XYZ(shapes->rotation) && shapes->rotation.w);
    const bool sized = kind == HIT_OBB
                           ? HAS_XYZ(shapes->half_extents)
                           : shapes->radius && (kind == HIT_SPHERE || shapes->half_length);
    return check_arrays(HAS_XYZ(shapes->position) && turned && sized, count);
}
