// Reading and writing a rig's rows a vector at a time.
#pragma once

#include "kernels/character/affine.h"
#include "kernels/character/rig.h"

_Static_assert(ROW % LANES == 0, "a row is whole vectors");

// Where the first vector that holds one of a row's items starts.
INLINE size_t first_vector(size_t first) { return first - first % LANES; }

INLINE affine load_worlds(const placement *all, const int32_t *object) {
    return load_affines(&all->world, FLOATS_IN(placement), object);
}

INLINE void store_worlds(placement *all, const int32_t *object, affine world) {
    store_affines(&all->world, FLOATS_IN(placement), object, world);
}

// An object in the world, with its own scale left apart so that a chain can turn it first.
typedef struct posed {
    affine unscaled;
    vec3 scale;
} posed;

INLINE posed pose_of(poses all, const int32_t *object, const int32_t *parent) {
    const transform local = load_transforms(all.locals, object);
    const affine outer = load_worlds(all.placements, parent);
    const frame axes = placed_frame(outer.axes, frame_of(local.rotation));
    return (posed){{axes, placed_point(outer, local.position)}, local.scale};
}

// The numbers of items from `first` on, with the last of `count` repeated to fill the vector.
INLINE void number_items(int32_t index[LANES], size_t first, size_t count) {
    int_store(index,
              int_min(lane_numbers() + int_splat((int32_t)first), int_splat((int32_t)count - 1)));
}
