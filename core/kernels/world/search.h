// Searching the trees of boxes, sixteen to a node. What is found depends only on the bodies' own
// boxes, so the trees' shape decides the cost and never the result.
#pragma once

#include "kernels/world/boxes.h"
#include "kernels/world/narrow_phase.h"

enum { ALL_OF_BLOCK = (1 << LEAF) - 1 };

INLINE lane_mask ranges_overlap(const float *low, const float *high, box other, int axis) {
    return both(less_equal(load(low), splat(other.high[axis])),
                less_equal(splat(other.low[axis]), load(high)));
}

INLINE lane_mask overlapping_lanes(const box_block *block, int first, box other) {
    return both(both(ranges_overlap(&block->low[0][first], &block->high[0][first], other, 0),
                     ranges_overlap(&block->low[1][first], &block->high[1][first], other, 1)),
                ranges_overlap(&block->low[2][first], &block->high[2][first], other, 2));
}

INLINE uint32_t overlapping(const box_block *block, box other) {
    uint32_t bits = 0;
    for (int first = 0; first < LEAF; first += LANES) {
        bits |= mask_bits(overlapping_lanes(block, first, other)) << first;
    }
    return bits;
}

// Past either limit the step is abandoned, so nothing more need be found.
INLINE bool gives_up(const step_job *job, const step_share *share) {
    return share->candidates > job->candidate_limit || share->box_tests > job->box_test_limit;
}

INLINE queue_lengths queue_candidate(shape_queues *queues, queue_lengths lengths,
                                     const int32_t *tags, int32_t a, int32_t b) {
    const int32_t exchange = -(tags[b] < tags[a]);
    const int32_t bodies = (a ^ b) & exchange, both_tags = (tags[a] ^ tags[b]) & exchange;
    return enqueue(queues, lengths, shape_pair_of(tags[a] ^ both_tags, tags[b] ^ both_tags),
                   a ^ bodies, b ^ bodies);
}

// Says which boxes of a block the search wants.
typedef uint32_t block_test(void *search, const box_block *block);

// Is given the leaves of one node that the search wants. Returns whether to go on.
typedef bool leaves_visit(void *search, const box_block *node, int32_t first_leaf, uint32_t leaves);

INLINE bool search_tree(const box_forest *forest, const box_tree *tree, int32_t last_leaf,
                        void *search, block_test *test, leaves_visit *visit) {
    struct {
        int level;
        int32_t index;
    } stack[MAX_HEIGHT * LEAF];
    stack[0].level = tree->height - 1;
    stack[0].index = 0;
    for (int depth = 1; depth > 0;) {
        const int level = stack[--depth].level;
        const int32_t first_child = stack[depth].index * LEAF;
        const box_block *node = parent_of(forest, tree, level, first_child);
        const int32_t last_child = ((last_leaf - tree->first_leaf) >> (4 * level)) - first_child;
        const uint32_t children =
            test(search, node) & (last_child < LEAF ? (2U << last_child) - 1 : ALL_OF_BLOCK);
        if (level > 0) {
            FOR_EACH_BIT(i, children) {
                stack[depth].level = level - 1;
                stack[depth++].index = first_child + (int32_t)i;
            }
        } else if (!visit(search, node, tree->first_leaf + first_child, children)) {
            return false;
        }
    }
    return true;
}

INLINE void search_forest(const box_forest *forest, int32_t last_leaf, void *search,
                          block_test *test, leaves_visit *visit) {
    for (const box_tree *tree = forest->trees; tree < forest->trees + forest->tree_count; tree++) {
        if (tree->leaf_count > 0 && tree->first_leaf <= last_leaf &&
            !search_tree(forest, tree, last_leaf, search, test, visit)) {
            return;
        }
    }
}
