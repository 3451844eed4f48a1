// Cloth as the kernels see it.
//
// Particles are sorted into 16 classes by their column and row modulo 4. The constraints between
// two classes then join two plain runs of memory and share no particle, so a vector of any width
// solves them with no shuffle, and with the same result as one at a time.
//
// The particles with one place in their classes are a patch of 4 × 4, and a ROW of patches is a
// tile.
#pragma once

#include "kernels/character/rig.h"

enum { WEAVE_PERIOD = 4, WEAVE_CLASSES = WEAVE_PERIOD * WEAVE_PERIOD };
enum { MAX_SEAMS = 4 * WEAVE_CLASSES };

// Constraint i joins particles a + i and b + i. Where the grid has none, both shares are zero.
typedef struct seam {
    size_t a, b;
} seam;

// A seam's numbers, an array of `class_stride` each.
enum { SEAM_REST_SQUARED, SEAM_SHARE_A, SEAM_SHARE_B, SEAM_ARRAYS };

// What the cloths of one sheet share. Vectors are three arrays of `slots`, one after another.
typedef struct weave {
    size_t columns, rows;
    size_t class_size, class_stride, slots;
    float *rest;
    float *anchor, *tether; // a particle stays this near its anchor; a pinned one is its own
    float *radius;          // NaN where pinned
    float *seam_numbers;
    seam seams[MAX_SEAMS];
    size_t seam_count;
    int iterations;
    hit_vec3 gravity;
    float speed_kept; // in this update
} weave;

struct cloth_state {
    const weave *sheet;
    int32_t joint;
    uint32_t view;
    float last_dt; // zero while it has not moved
    bool resting;
    uint64_t *touched; // a tile's colliders of the last update, by place in the view modulo 64
    _Alignas(64) float particles[]; // positions, previous positions, and then `touched`
};

static inline size_t cloth_bytes(const weave *grid) {
    return sizeof(cloth_state) + 6 * grid->slots * sizeof(float) +
           grid->class_stride / ROW * sizeof(uint64_t);
}

// How many of `count` columns or rows a class has room for.
static inline size_t class_side(size_t count) { return (count + WEAVE_PERIOD - 1) / WEAVE_PERIOD; }

static inline size_t weave_slot(const weave *grid, size_t column, size_t row) {
    const size_t number = row % WEAVE_PERIOD * WEAVE_PERIOD + column % WEAVE_PERIOD;
    return number * grid->class_stride + row / WEAVE_PERIOD * class_side(grid->columns) +
           column / WEAVE_PERIOD;
}
