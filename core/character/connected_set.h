// The shapes of a connected set of components, and the tags that each has won.
#pragma once

#include "character/crowd.h"

typedef struct set_shape {
    const hit_tagged_shape *source;
    uint32_t object, asset;

    // For whoever asked; zero at first.
    uint32_t collider, last_view;
} set_shape;

// It lies in the crowd's scratch space, and lasts until the next set is listed.
typedef struct connected_set {
    set_shape *shapes;
    size_t count, tag_words;
    const uint32_t *won; // word w of shape i is at w * count + i
} connected_set;

// Works out an object's `set_top` and `skeleton_owner` from its parent's.
void hit_inherit_set(hit_crowd *crowd, uint32_t object);

// The highest object of the set, or 0 if this one has no component. It needs no survey.
uint32_t hit_find_set_top(hit_crowd *crowd, uint32_t object);

// `top` comes from a survey or from hit_find_set_top.
hit_status hit_list_set(hit_crowd *crowd, const hit_backend *backend, uint32_t top,
                        connected_set *set);

// The objects that the two ends of a listed shape follow.
void hit_shape_joints(const hit_crowd *crowd, const set_shape *shape, int32_t *joint,
                      int32_t *end_joint);

static inline bool won_any(const connected_set *set, size_t shape, const hit_tags *tags) {
    uint32_t common = 0;
    for (size_t w = 0; w < set->tag_words; w++) {
        common |= set->won[w * set->count + shape] & tags->words[w];
    }
    return common != 0;
}
