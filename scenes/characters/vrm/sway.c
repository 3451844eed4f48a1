// The motion that an avatar is given, so that its springs swing into its colliders.
#include <string.h>

#include "scenes/characters/vrm/rig.h"

static const cast_animation whole_body = {
    .period = 2, .axis = {0, 1, 0}, .angle = 0.5F, .shift = {0.25F, 0, 0}};

static const struct {
    const char *bone;
    cast_animation animation;
} limbs[] = {
    {"spine", {.period = 1.6F, .axis = {0, 0, 1}, .angle = 0.2F}},
    {"head", {.period = 1.2F, .axis = {1, 0, 0}, .angle = 0.35F}},
    {"leftUpperLeg", {.period = 1, .axis = {1, 0, 0}, .angle = 0.4F}},
    {"rightUpperLeg", {.period = 1, .axis = {1, 0, 0}, .angle = -0.4F}},
};

// 1.0 keys its bones by name, and 0.x lists them.
static field find_bone(const field *bones, const char *name) {
    for (size_t i = 0; i < json_array_size(bones->value); i++) {
        const field bone = element(bones, i);
        const char *found = json_string_value(member(&bone, "bone").value);
        if (found && strcmp(found, name) == 0) {
            return bone;
        }
    }
    return member(bones, name);
}

bool add_sway(rig *avatar, field bones, failure *why) {
    cast_object *objects = avatar->out->objects;
    objects[AVATAR_OBJECT].animation = whole_body;
    for (size_t i = 0; i < sizeof limbs / sizeof *limbs; i++) {
        const field bone = find_bone(&bones, limbs[i].bone), node = member(&bone, "node");
        size_t object = 0;
        if (names_nothing(node)) {
            continue;
        }
        if (!read_node(avatar, node, &object, why)) {
            return false;
        }
        objects[object].animation = limbs[i].animation;
    }
    return true;
}
