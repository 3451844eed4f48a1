#include "scenes/scene_file.h"

#include <stdlib.h>

#include "scenes/base/allocate.h"
#include "scenes/base/text.h"
#include "scenes/bodies/body_json.h"
#include "scenes/files/json_text.h"
#include "scenes/files/plain_json.h"
#include "scenes/files/shape_json.h"

enum { NEWEST_VERSION = 1 };

// Text that is cut at a limit may fail this many bytes before it, in the middle of a character.
enum { UTF8_LONGEST = 4 };

typedef struct scene_reader {
    const char *text, *at, *end;
    field root;       // holds every member read so far, but null in place of the bodies
    size_t held_text; // the bytes that those came from
    const char **keys;
    body_scene *scene;
    failure *why;
} scene_reader;

static bool refuse_here(const scene_reader *self) {
    return fail_at_byte(self->root.key, 1, self->text, self->at, self->why);
}

static bool expected(scene_reader *self, const char *what) {
    self->at = after_space(self->at);
    fail(self->why, "not valid JSON: %s expected%s", what,
         self->at == self->end ? " before the end of the file" : "");
    return refuse_here(self);
}

// Jansson's values take many times the memory of their text, so each comes with a limit.
static json_t *next_value(scene_reader *self, size_t limit, const char *past_limit) {
    const size_t left = (size_t)(self->end - self->at);
    size_t used = 0;
    json_t *value = parse_json_piece(self->at, left < limit ? left : limit, &used, self->why);
    if (left > limit && used + UTF8_LONGEST > limit) {
        json_decref(value);
        fail(self->why, "%s", past_limit);
        refuse_here(self);
        return NULL;
    }
    self->at += used;
    if (!value) {
        refuse_here(self);
    }
    return value;
}

static json_t *next_held_value(scene_reader *self) {
    const char *start = self->at;
    json_t *value = next_value(self, MAX_CHARACTER_BYTES - self->held_text,
                               "all but the bodies must fit in the limit of 64 MiB");
    self->held_text += (size_t)(self->at - start);
    return value;
}

static bool next_body(scene_reader *self, scene_body *body) {
    const char *start = self->at = after_space(self->at);
    if (take_body(&self->at, body)) {
        if ((size_t)(self->at - start) + UTF8_LONGEST <= MAX_BODY_BYTES) {
            return true;
        }
        free(body->name);
    }
    self->at = start;
    const field bodies = member(&self->root, "bodies");
    field at = element(&bodies, self->scene->count);
    at.value = next_value(self, MAX_BODY_BYTES, "this body is longer than the limit of 1 MiB");
    const bool valid = at.value && read_body(at, body, self->why);
    json_decref(at.value);
    return valid;
}

// The opening bracket has been taken.
static bool next_bodies(scene_reader *self) {
    body_scene *scene = self->scene;
    for (size_t capacity = 0; !take_byte(&self->at, ']'); scene->count++) {
        if (scene->count > 0 && !take_byte(&self->at, ',')) {
            return expected(self, "',' or ']'");
        }
        if (scene->count == HIT_MAX_BODIES) {
            return fail_field(member(&self->root, "bodies"), self->why,
                              "is longer than the limit of %u", HIT_MAX_BODIES);
        }
        scene->bodies = reserve(scene->bodies, &capacity, scene->count + 1, sizeof(scene_body));
        if (!next_body(self, &scene->bodies[scene->count])) {
            return false;
        }
    }
    return true;
}

static bool next_value_of(scene_reader *self, const char *key) {
    if (json_object_get(self->root.value, key)) {
        fail(self->why, "\"%s\" is given twice", excerpt_of(key).text);
        return refuse_here(self);
    }
    if (!take_byte(&self->at, ':')) {
        return expected(self, "':'");
    }
    json_object_set_new(self->root.value, key, json_null());
    if (!read_object(self->root, self->keys, self->why)) {
        return false;
    }
    const bool is_bodies = strcmp(key, "bodies") == 0;
    if (is_bodies && take_byte(&self->at, '[')) {
        return next_bodies(self);
    }
    json_t *value = next_held_value(self);
    if (!value) {
        return false;
    }
    json_object_set_new(self->root.value, key, value);
    // The version is checked as soon as it is known: it explains whatever else would be refused.
    int version = NEWEST_VERSION;
    return (!is_bodies || must_be(member(&self->root, key), self->why, "an array")) &&
           read_version(member(&self->root, "version"), NEWEST_VERSION, &version, self->why);
}

static bool next_members(scene_reader *self) {
    for (bool first = true; !take_byte(&self->at, '}'); first = false) {
        if (!first && !take_byte(&self->at, ',')) {
            return expected(self, "',' or '}'");
        }
        if (*after_space(self->at) != '"') {
            return expected(self, "a key in double quotes");
        }
        json_t *key = next_held_value(self);
        const bool valid = key && next_value_of(self, json_string_value(key));
        json_decref(key);
        if (!valid) {
            return false;
        }
    }
    return after_space(self->at) == self->end || expected(self, "the end of the file");
}

static bool next_scene(scene_reader *self) {
    if (after_space(self->at) == self->end) {
        return fail(self->why, "%s: is empty; it must hold a scene", self->root.key);
    }
    if (!looks_like_utf16(self->at, (size_t)(self->end - self->at)) && take_byte(&self->at, '{')) {
        return next_members(self);
    }
    // Jansson says what this is instead.
    const field other = root_field(next_held_value(self), self->root.key);
    if (other.value) {
        must_be(other, self->why, "an object");
        json_decref(other.value);
    }
    return false;
}

static bool read_settings(const field *root, body_scene *scene, failure *why) {
    if (!read_float(member(root, "dt"), HIT_MIN_TIME_STEP, HIT_MAX_TIME_STEP, &scene->dt, why) ||
        !read_vec3(member(root, "gravity"), &scene->gravity, why)) {
        return false;
    }
    for (size_t i = 0; i < scene->count; i++) {
        if (body_lacks_gravity(&scene->bodies[i])) {
            scene->bodies[i].def.gravity = scene->gravity;
        }
    }
    return true;
}

static const char **join_keys(const char *const *others) {
    static const char *const own[] = {"version", "dt", "gravity", "bodies"};
    size_t count = 0;
    while (others[count]) {
        count++;
    }
    const char **keys = allocate(sizeof own / sizeof *own + count + 1, sizeof *keys);
    memcpy(mempcpy(keys, own, sizeof own), others, count * sizeof *others);
    return keys;
}

json_t *parse_scene_file(const char *name, const char *text, size_t size,
                         const char *const *other_keys, body_scene *scene, failure *why) {
    const char *start = text + byte_order_mark_size(text, size);
    *scene = (body_scene){.dt = DEFAULT_SCENE_DT, .gravity = DEFAULT_SCENE_GRAVITY};
    scene_reader self = {.text = start,
                         .at = start,
                         .end = text + size,
                         .root = root_field(allocated(json_object()), name),
                         .keys = join_keys(other_keys),
                         .scene = scene,
                         .why = why};
    const bool valid = next_scene(&self) && read_settings(&self.root, scene, why);
    free(self.keys);
    if (!valid) {
        json_decref(self.root.value);
        body_scene_free(scene);
        *scene = (body_scene){0};
        return NULL;
    }
    return self.root.value;
}
