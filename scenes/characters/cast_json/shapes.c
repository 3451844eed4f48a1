// The shapes of collision assets.
#include "scenes/base/text.h"
#include "scenes/base/vector.h"
#include "scenes/characters/cast_json/reader.h"
#include "scenes/files/shape_json.h"

#define COMMON_KEYS "name", "tags", "shape", "joint", "position", "rotation"
#define CAPSULE_KEYS COMMON_KEYS, "radius", "half_length", "end", "end_joint"
#define KEYS(...)                                                                                  \
    (const char *const[]) { __VA_ARGS__, NULL }

static const char *const *const every_key =
    KEYS(CAPSULE_KEYS, "end_radius", "half_extents", "normal");

static const char *const *const keys_of_kind[HIT_COLLIDER_KIND_COUNT] = {
    [HIT_COLLIDER_SPHERE] = KEYS(COMMON_KEYS, "radius"),
    [HIT_COLLIDER_CAPSULE] = KEYS(CAPSULE_KEYS),
    [HIT_COLLIDER_TAPERED_CAPSULE] = KEYS(CAPSULE_KEYS, "end_radius"),
    [HIT_COLLIDER_OBB] = KEYS(COMMON_KEYS, "half_extents"),
    [HIT_COLLIDER_PLANE] = KEYS(COMMON_KEYS, "normal"),
    [HIT_COLLIDER_INSIDE_SPHERE] = KEYS(COMMON_KEYS, "radius"),
    [HIT_COLLIDER_INSIDE_CAPSULE] = KEYS(CAPSULE_KEYS),
};

bool read_tags(cast_reader *reader, field at, hit_tags *tags, failure *why) {
    index_list list;
    if (!read_references(at, &reader->tags, reader->out, &list, why)) {
        return false;
    }
    for (size_t i = 0; i < list.count; i++) {
        hit_tags_add(tags, (uint8_t)list.items[i]);
    }
    return true;
}

static bool read_kind(field at, hit_collider_kind *kind, failure *why) {
    const char *names[HIT_COLLIDER_KIND_COUNT + 1] = {0};
    for (int i = 0; i < HIT_COLLIDER_KIND_COUNT; i++) {
        names[i] = hit_collider_kind_name((hit_collider_kind)i);
    }
    int index = 0;
    const bool valid = require(at, why) && read_choice(at, names, &index, why);
    *kind = (hit_collider_kind)index;
    return valid;
}

// A capsule lies along its own Y about its position, or else runs from its position to an end.
static bool read_segment(cast_reader *reader, const field *at, cast_shape *shape, failure *why) {
    hit_collider *capsule = &shape->collider;
    const field end = member(at, "end"), end_joint = member(at, "end_joint");
    const field half_length = member(at, "half_length");
    if (end.value || end_joint.value) {
        if (half_length.value || member(at, "rotation").value) {
            return fail_field(*at, why, "has an end, so it cannot have a half_length or rotation");
        }
        return read_vec3(end, &capsule->end, why) &&
               read_reference(end_joint, &reader->objects, &shape->end_joint, why);
    }
    hit_vec3 half = {0};
    if (!read_size(half_length, &half.y, why)) {
        return false;
    }
    half = vec_rotate(half, capsule->rotation);
    capsule->end = vec_add(capsule->position, half);
    capsule->position = vec_sub(capsule->position, half);
    return true;
}

static bool read_normal(field at, hit_collider *plane, failure *why) {
    plane->normal = (hit_vec3){0, 1, 0};
    if (!read_direction(at, &plane->normal, why)) {
        return false;
    }
    plane->normal = vec_rotate(plane->normal, plane->rotation);
    return true;
}

static bool read_sizes(cast_reader *reader, const field *at, cast_shape *shape, failure *why) {
    hit_collider *collider = &shape->collider;
    const field radius = member(at, "radius");
    switch (collider->kind) {
    case HIT_COLLIDER_OBB:
        return read_half_extents(member(at, "half_extents"), &collider->half_extents, why);
    case HIT_COLLIDER_PLANE:
        return read_normal(member(at, "normal"), collider, why);
    case HIT_COLLIDER_SPHERE:
    case HIT_COLLIDER_INSIDE_SPHERE:
        return read_size(radius, &collider->radius, why);
    default:
        return read_size(radius, &collider->radius, why) && read_segment(reader, at, shape, why) &&
               (collider->kind != HIT_COLLIDER_TAPERED_CAPSULE ||
                read_size(member(at, "end_radius"), &collider->end_radius, why));
    }
}

static bool check_keys_suit(field at, hit_collider_kind kind, failure *why) {
    for (const char *const *key = every_key; *key; key++) {
        if (member(&at, *key).value && !is_among(*key, keys_of_kind[kind])) {
            return fail_field(member(&at, *key), why, "does not apply to the shape \"%s\"",
                              hit_collider_kind_name(kind));
        }
    }
    return true;
}

bool read_cast_shape(cast_reader *reader, field at, cast_shape *shape, failure *why) {
    hit_collider *collider = &shape->collider;
    collider->rotation = NO_ROTATION;
    shape->joint = shape->end_joint = CAST_NONE;
    const field tags = member(&at, "tags");
    if (!read_object(at, every_key, why) ||
        !read_kind(member(&at, "shape"), &collider->kind, why) ||
        !check_keys_suit(at, collider->kind, why) || !read_tags(reader, tags, &shape->tags, why) ||
        !read_reference(member(&at, "joint"), &reader->objects, &shape->joint, why) ||
        !read_vec3(member(&at, "position"), &collider->position, why) ||
        !read_rotation(member(&at, "rotation"), &collider->rotation, why) ||
        !read_sizes(reader, &at, shape, why)) {
        return false;
    }
    if (json_array_size(tags.value) == 0) {
        return fail_field(at, why, "(\"%s\") has no tag; a shape needs at least one",
                          excerpt_of(shape->name).text);
    }
    const hit_status status = hit_collider_check(collider);
    return status == HIT_OK || fail_field(at, why, "is not usable: %s", hit_status_message(status));
}
