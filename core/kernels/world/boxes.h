// Axis-aligned boxes, singly and in blocks.
#pragma once

#include "kernels/world/records.h"

typedef struct box {
    float low[3], high[3];
} box;

INLINE box box_at(const box_block *block, uint32_t i) {
    return (box){{block->low[0][i], block->low[1][i], block->low[2][i]},
                 {block->high[0][i], block->high[1][i], block->high[2][i]}};
}

INLINE void set_box(box_block *block, uint32_t i, box value) {
    for (int axis = 0; axis < 3; axis++) {
        block->low[axis][i] = value.low[axis];
        block->high[axis][i] = value.high[axis];
    }
}

INLINE float lesser(float a, float b) { return a < b ? a : b; }
INLINE float larger(float a, float b) { return a > b ? a : b; }

INLINE box box_around_block(const box_block *block) {
    box around = box_at(block, 0);
#pragma GCC unroll 16
    for (int i = 1; i < LEAF; i++) {
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            around.low[axis] = lesser(around.low[axis], block->low[axis][i]);
            around.high[axis] = larger(around.high[axis], block->high[axis][i]);
        }
    }
    return around;
}

// The node that holds the box of block `index` of the level below, counting the leaves as level 0.
INLINE box_block *parent_of(const box_forest *forest, const box_tree *tree, int level,
                            int32_t index) {
    return &forest->nodes[tree->first_node[level] + index / LEAF];
}

INLINE const box_tree *tree_of_leaf(const box_forest *forest, int32_t leaf) {
    const box_tree *tree = forest->trees;
    while (leaf >= tree->first_leaf + tree->leaf_count) {
        tree++;
    }
    return tree;
}

// What is added to every reach: room for small escapes, and for the rounding of each metre.
#define MARGIN 0.005F
#define ROUNDING 0x1p-20F
