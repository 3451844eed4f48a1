// The top level of a scene file, and its bodies. Bodies are read one at a time and never held as
// JSON values, so a large scene costs little more memory than its text.
#pragma once

#include <jansson.h>

#include "scenes/bodies/body_scene.h"
#include "scenes/files/input_file.h"

#define MAX_SCENE_BYTES MEBIBYTES(1024)
#define MAX_BODY_BYTES MEBIBYTES(1)
#define MAX_CHARACTER_BYTES MEBIBYTES(64) // all of a file that is not bodies

// A NUL must follow the text. `other_keys` ends with NULL and names the top-level keys that the
// caller reads. The result is an object that holds those of them that are present, to release with
// json_decref. On failure it is NULL, and `scene` is all zero.
json_t *parse_scene_file(const char *name, const char *text, size_t size,
                         const char *const *other_keys, body_scene *scene, failure *why);
