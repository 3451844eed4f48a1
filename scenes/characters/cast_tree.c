#include "scenes/characters/cast_tree.h"

#include <stdlib.h>

#include "scenes/base/allocate.h"
#include "scenes/base/text.h"

// Breadth first from the roots. Returns how many objects that reaches.
static size_t order_objects(const cast *all, cast_tree *tree) {
    const size_t count = all->object_count;
    size_t *first_child = allocate(count + 1, sizeof(size_t)); // the last entry is for the roots
    size_t *next_sibling = allocate(count, sizeof(size_t));
    for (size_t i = 0; i <= count; i++) {
        first_child[i] = CAST_NONE;
    }
    for (size_t i = count; i-- > 0;) {
        const size_t parent = all->objects[i].parent == CAST_NONE ? count : all->objects[i].parent;
        next_sibling[i] = first_child[parent];
        first_child[parent] = i;
        tree->roots[i] = CAST_NONE;
    }
    size_t listed = 0;
    for (size_t done = 0; done <= listed; done++) {
        const size_t parent = done ? tree->parents_first[done - 1] : count;
        for (size_t child = first_child[parent]; child != CAST_NONE; child = next_sibling[child]) {
            tree->roots[child] = done ? tree->roots[parent] : child;
            tree->parents_first[listed++] = child;
        }
    }
    free(first_child);
    free(next_sibling);
    return listed;
}

static bool fail_on_cycle(const cast *all, const cast_tree *tree, failure *why) {
    size_t at = 0;
    while (tree->roots[at] != CAST_NONE) {
        at++;
    }
    for (size_t i = 0; i < all->object_count; i++) {
        at = all->objects[at].parent;
    }
    return fail(why,
                "object \"%s\" is its own ancestor: its parent \"%s\" leads back to it in a cycle",
                excerpt_of(all->objects[at].name).text,
                excerpt_of(all->objects[all->objects[at].parent].name).text);
}

static void add_joint(cast_tree *tree, size_t object, size_t *capacities) {
    if (object == CAST_NONE || tree->joint_numbers[object]) {
        return;
    }
    const size_t root = tree->roots[object];
    index_list *joints = &tree->skeletons[root];
    joints->items = reserve(joints->items, &capacities[root], joints->count + 1, sizeof(size_t));
    joints->items[joints->count++] = object;
    tree->joint_numbers[object] = (uint32_t)joints->count;
}

static void number_joints(const cast *all, cast_tree *tree) {
    size_t *capacities = allocate(all->object_count, sizeof *capacities);
    for (size_t i = 0; i < all->asset_count; i++) {
        for (size_t j = 0; j < all->assets[i].shape_count; j++) {
            add_joint(tree, all->assets[i].shapes[j].joint, capacities);
            add_joint(tree, all->assets[i].shapes[j].end_joint, capacities);
        }
    }
    free(capacities);
}

static bool check_together(const cast *all, const cast_tree *tree, size_t own, size_t other,
                           failure *why) {
    return other == CAST_NONE || tree->roots[other] == tree->roots[own] ||
           fail(why, "\"%s\" belongs to another character; it must share a root with \"%s\"",
                excerpt_of(all->objects[other].name).text, excerpt_of(all->objects[own].name).text);
}

static bool check_worn(const cast *all, const cast_tree *tree, size_t object,
                       const cast_collision *worn, failure *why) {
    for (size_t i = 0; i < worn->assets.count; i++) {
        const cast_asset *asset = &all->assets[worn->assets.items[i]];
        for (size_t j = 0; j < asset->shape_count; j++) {
            if (!check_together(all, tree, object, asset->shapes[j].joint, why) ||
                !check_together(all, tree, object, asset->shapes[j].end_joint, why)) {
                return fail_at(why, "asset \"%s\", shape \"%s\"", excerpt_of(asset->name).text,
                               excerpt_of(asset->shapes[j].name).text);
            }
        }
    }
    return true;
}

static bool check_chain(const cast *all, const cast_tree *tree, const cast_chain *chain,
                        failure *why) {
    const size_t *joints = chain->joints.items;
    if (chain->joints.count < 2) {
        return fail(why, "it must have two joints or more");
    }
    for (size_t i = 1; i < chain->joints.count; i++) {
        size_t at = all->objects[joints[i]].parent;
        while (at != CAST_NONE && at != joints[i - 1]) {
            at = all->objects[at].parent;
        }
        if (at == CAST_NONE) {
            return fail(why, "joint \"%s\" must be a descendant of the one before it, \"%s\"",
                        excerpt_of(all->objects[joints[i]].name).text,
                        excerpt_of(all->objects[joints[i - 1]].name).text);
        }
    }
    const index_list linked =
        chain->link == CAST_NONE ? chain->joints : all->chains[chain->link].joints;
    return check_together(all, tree, joints[0], chain->centre, why) &&
           check_together(all, tree, joints[0], chain->object, why) &&
           check_together(all, tree, joints[0], linked.count ? linked.items[0] : CAST_NONE, why);
}

static bool check_parts(const cast *all, const cast_tree *tree, failure *why) {
    bool fine = true;
    for (size_t i = 0; fine && i < all->object_count; i++) {
        fine = check_worn(all, tree, i, &all->objects[i].collision, why);
    }
    for (size_t i = 0; fine && i < all->change_count; i++) {
        fine = check_worn(all, tree, all->changes[i].object, &all->changes[i].collision, why);
    }
    for (size_t i = 0; fine && i < all->chain_count; i++) {
        fine = check_chain(all, tree, &all->chains[i], why) ||
               fail_at(why, "chain \"%s\"", excerpt_of(all->chains[i].name).text);
    }
    for (size_t i = 0; fine && i < all->cloth_count; i++) {
        fine = check_together(all, tree, all->cloths[i].joint, all->cloths[i].object, why) ||
               fail_at(why, "cloth \"%s\"", excerpt_of(all->cloths[i].name).text);
    }
    return fine;
}

bool cast_tree_create(const cast *description, cast_tree *tree, failure *why) {
    const size_t count = description->object_count;
    *tree = (cast_tree){count, allocate(count, sizeof(size_t)), allocate(count, sizeof(size_t)),
                        allocate(count, sizeof(index_list)), allocate(count, sizeof(uint32_t))};
    if (order_objects(description, tree) < count) {
        return fail_on_cycle(description, tree, why);
    }
    number_joints(description, tree);
    return check_parts(description, tree, why);
}

void cast_tree_free(cast_tree *tree) {
    for (size_t i = 0; i < tree->object_count; i++) {
        free(tree->skeletons[i].items);
    }
    free(tree->parents_first);
    free(tree->roots);
    free(tree->skeletons);
    free(tree->joint_numbers);
    *tree = (cast_tree){0};
}
