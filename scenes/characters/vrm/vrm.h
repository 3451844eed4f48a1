// VRM avatars, 0.x and 1.0: their nodes, colliders and springs as a cast that sways.
#pragma once

#include "scenes/characters/cast.h"
#include "scenes/files/fields.h"

// Reads a glTF document into an empty cast, which the caller frees even after a failure. Object 0
// is "avatar", the parent of the roots and the holder of every collider; node i is object i + 1.
// Each collider group becomes a tag, and a group of that one tag.
bool cast_from_vrm(const field *root, cast *avatar, failure *why);
