// What the readers of scene files and of avatars share as they fill in a cast.
#pragma once

#include "scenes/base/allocate.h"
#include "scenes/characters/cast.h"

enum {
    MAX_CAST_PARTS = 100000, // of each kind: objects, shapes, chains and so on
    MAX_CAST_PARTICLES = HIT_MAX_SHEET_SIDE * HIT_MAX_SHEET_SIDE,
};

// Appends an object that stands still at `position`, in room that the caller has made for it.
static inline size_t cast_add_point(cast *owner, const char *name, size_t parent,
                                    hit_vec3 position) {
    cast_object *point = &owner->objects[owner->object_count];
    *point = (cast_object){
        .name = cast_copy_text(owner, name), .parent = parent, .local = hit_transform_identity()};
    point->local.position = position;
    return owner->object_count++;
}
