// One element of a scene file's "bodies".
#pragma once

#include "scenes/bodies/body_scene.h"
#include "scenes/files/fields.h"

// A body with no gravity of its own is marked so, as the scene's may come later in the file.
bool body_lacks_gravity(const scene_body *body);

// On success the body owns its name.
bool read_body(field at, scene_body *body, failure *why);

// The same body, if it is written plainly; see plain_json.h.
bool take_body(const char **at, scene_body *body);
