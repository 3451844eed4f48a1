#include "scenes/scene.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "scenes/base/text.h"
#include "scenes/base/vector.h"
#include "scenes/characters/cast_json/cast_json.h"
#include "scenes/characters/crowd_cast.h"
#include "scenes/characters/troupe.h"
#include "scenes/characters/vrm/vrm.h"
#include "scenes/files/glb.h"
#include "scenes/scene_file.h"

enum { DEFAULT_BODY_COUNT = 1000 };

void scene_free(scene *opened) {
    body_scene_free(&opened->bodies);
    cast_free(&opened->characters);
    *opened = (scene){0};
}

static bool parse_avatar(const char *name, const char *bytes, size_t size, scene *opened,
                         failure *why) {
    json_t *document = gltf_parse(name, bytes, size, why);
    const field root = root_field(document, name);
    opened->bodies = (body_scene){.dt = DEFAULT_SCENE_DT, .gravity = DEFAULT_SCENE_GRAVITY};
    const bool valid = document && cast_from_vrm(&root, &opened->characters, why);
    json_decref(document);
    return valid;
}

static bool parse_either(const char *name, const char *bytes, size_t size, scene *opened,
                         failure *why) {
    static const char *const keys[] = {CAST_KEYS, NULL};
    if (is_glb(bytes, size) || has_suffix(name, ".vrm") || has_suffix(name, ".gltf")) {
        return parse_avatar(name, bytes, size, opened, why);
    }
    json_t *rest = parse_scene_file(name, bytes, size, keys, &opened->bodies, why);
    if (!rest && strstr(bytes, "\"extensionsUsed\"")) {
        *why = (failure){""};
        return parse_avatar(name, bytes, size, opened, why);
    }
    const field root = root_field(rest, name);
    const bool valid =
        rest && cast_from_json(&root, opened->bodies.gravity, &opened->characters, why);
    json_decref(rest);
    return valid;
}

static bool is_scale_in_range(const troupe *players, size_t object) {
    hit_matrix world = {0};
    hit_objects_world(troupe_crowd(players), &troupe_objects(players, 0)[object], &world, 1);
    const float most = 1.001F * HIT_MAX_COORDINATE; // a rotation may round it up
    return vec_length(world.x) <= most && vec_length(world.y) <= most &&
           vec_length(world.z) <= most;
}

// Scales multiply down a tree, and would soon overflow. This names an object where that starts.
static bool check_scales(const troupe *players, const cast *characters, failure *why) {
    for (size_t i = 0; i < characters->object_count; i++) {
        const cast_object *object = &characters->objects[i];
        if (object->parent != CAST_NONE && !is_scale_in_range(players, i) &&
            is_scale_in_range(players, object->parent)) {
            return fail(why,
                        "object \"%s\": its scale times its ancestors' is past the limit of %g",
                        excerpt_of(object->name).text, (double)HIT_MAX_COORDINATE);
        }
    }
    return true;
}

// Faults such as a cycle of parents show when the characters are put together.
static bool try_characters(const char *name, scene *opened, failure *why) {
    if (opened->characters.object_count == 0) {
        return true;
    }
    if (opened->bodies.dt > 1) {
        return fail(why, "%s: dt is %g; with characters it must be 1 or less", name,
                    (double)opened->bodies.dt);
    }
    opened->characters.dt = opened->bodies.dt;
    opened->copies = 1;
    troupe *trial = troupe_create(&opened->characters, 1, why);
    const bool sound = trial && check_scales(trial, &opened->characters, why);
    troupe_destroy(trial);
    return sound || fail_at(why, "%s", name);
}

bool scene_parse(const char *name, const char *bytes, size_t size, scene *opened, failure *why) {
    *opened = (scene){0};
    if (parse_either(name, bytes, size, opened, why) && try_characters(name, opened, why)) {
        return true;
    }
    scene_free(opened);
    return false;
}

static bool open_file(const char *path, scene *opened, failure *why) {
    file_bytes file;
    if (!strpbrk(path, "./-") && access(path, F_OK) != 0) {
        return fail(why,
                    "%s: there is no such file or built-in scene; the built-in scenes are "
                    "gas, pile, town, crowd, costume and hair",
                    path);
    }
    if (!read_file(path, MAX_SCENE_BYTES, &file, why)) {
        return false;
    }
    const bool valid = scene_parse(input_name(path), file.bytes, file.size, opened, why);
    free(file.bytes);
    return valid;
}

// A built-in scene also answers to the name of its case.
static bool names_builtin(const char *name, const char *family, const char *builtin) {
    const size_t length = strlen(family);
    return strcasecmp(name + (strncasecmp(name, family, length) == 0 ? length : 0), builtin) == 0;
}

static bool open_crowd(const char *name, uint64_t seed, scene *opened) {
    static const char *const names[] = {
        [STYLE_CROWD] = "crowd", [STYLE_COSTUME] = "costume", [STYLE_HAIR] = "hair"};
    for (size_t style = 0; style < sizeof names / sizeof *names; style++) {
        if (names_builtin(name, "characters/", names[style])) {
            opened->characters = crowd_cast((crowd_style)style, seed);
            opened->bodies.dt = opened->characters.dt;
            opened->copies = 1;
            return true;
        }
    }
    return false;
}

static bool set_copies(const char *name, size_t size, scene *opened, failure *why) {
    if (opened->copies == 0) {
        return fail(why, "%s: has no characters, so --size has nothing to make a crowd of", name);
    }
    opened->copies = size;
    const size_t most = troupe_most_copies(&opened->characters);
    return size <= most ||
           fail(why, "%s: --size is %zu; the limit for these characters is %zu", name, size, most);
}

static bool open_any(const char *name, size_t size, uint64_t seed, scene *opened, failure *why) {
    for (size_t i = 0; body_scene_builtin_name(i); i++) {
        if (names_builtin(name, "step/", body_scene_builtin_name(i))) {
            return body_scene_generate(body_scene_builtin_name(i), size ? size : DEFAULT_BODY_COUNT,
                                       seed, &opened->bodies, why);
        }
    }
    return (open_crowd(name, seed, opened) || open_file(name, opened, why)) &&
           (size == 0 || set_copies(name, size, opened, why));
}

bool scene_open(const char *name, size_t size, uint64_t seed, scene *opened, failure *why) {
    *opened = (scene){0};
    if (open_any(name, size, seed, opened, why)) {
        return true;
    }
    scene_free(opened);
    return false;
}
