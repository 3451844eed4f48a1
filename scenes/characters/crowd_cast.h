// The characters of the standard workloads: a walking figure with 24 tags in 4 groups.
#pragma once

#include "scenes/characters/cast.h"

typedef enum crowd_style {
    // 8 components with about 64 shapes, 32 chains of 5 joints and a 16 × 16 cloth.
    STYLE_CROWD,
    // The same, with what that lacks: links, centres, lagging lengths, several views, colliders
    // that ride on chains, and every kind of collider.
    STYLE_COSTUME,
    // 64 chains of 8 joints against 24 capsules.
    STYLE_HAIR,
} crowd_style;

// Beside its body, a dressed figure wears one of several assets in each slot.
enum { CROWD_SLOTS = 7 };

// Release it with cast_free.
cast crowd_cast(crowd_style style, uint64_t seed);

// The object of a slot, and one of the components that it can have. Any number will do for
// `choice`.
size_t crowd_slot_object(size_t slot);
cast_collision crowd_garment(const cast *figure, size_t slot, uint32_t choice);

// What a copy of the figure wears in a slot at first.
cast_collision crowd_first_garment(const cast *figure, uint64_t seed, size_t copy, size_t slot);
