// One way in for everything that can be run: built-in scenes, scene files and avatars.
#pragma once

#include "scenes/bodies/body_scene.h"
#include "scenes/characters/cast.h"

// Either part may be empty. Both have the same time step.
typedef struct scene {
    body_scene bodies;
    cast characters;
    size_t copies; // of the characters; 0 if there are none
} scene;

// `name` is that of a built-in scene, or else a path. A `size` of 0 means the scene's own. Any
// other counts a built-in scene's bodies, or copies of the characters. After a failure the scene
// is all zero, and the message starts with the name.
bool scene_open(const char *name, size_t size, uint64_t seed, scene *opened, failure *why);

// The same for the bytes of a scene file or an avatar, which a NUL must follow.
bool scene_parse(const char *name, const char *bytes, size_t size, scene *opened, failure *why);

void scene_free(scene *opened);
