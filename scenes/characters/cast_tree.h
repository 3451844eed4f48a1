// The shape of a cast's hierarchy, checked.
#pragma once

#include "scenes/characters/cast.h"

typedef struct cast_tree {
    size_t object_count;
    size_t *parents_first; // every object; siblings keep the cast's order

    // An entry an object.
    size_t *roots;
    index_list *skeletons;   // a root's: the objects of its tree that shapes follow
    uint32_t *joint_numbers; // in that skeleton, from 1
} cast_tree;

// Fails on a cycle of parents, a chain whose joints do not descend from each other, or a part that
// names an object of another character. Free the tree either way.
bool cast_tree_create(const cast *description, cast_tree *tree, failure *why);
void cast_tree_free(cast_tree *tree);

static inline uint32_t joint_number(const cast_tree *tree, size_t object) {
    return object == CAST_NONE ? 0 : tree->joint_numbers[object];
}
