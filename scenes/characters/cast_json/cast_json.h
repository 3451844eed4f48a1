// The keys of a scene file that describe characters.
#pragma once

#include "scenes/characters/cast.h"
#include "scenes/files/fields.h"

#define CAST_KEYS "tags", "groups", "assets", "objects", "chains", "cloths", "changes"

// Reads CAST_KEYS into an empty cast, which the caller frees even after a failure. `gravity` is
// the default for cloth. Faults in the hierarchy are left for troupe_create to find.
bool cast_from_json(const field *root, hit_vec3 gravity, cast *characters, failure *why);
