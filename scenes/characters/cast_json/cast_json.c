#include "scenes/characters/cast_json/cast_json.h"

#include <stdlib.h>

#include "scenes/base/text.h"
#include "scenes/characters/cast_json/reader.h"
#include "scenes/files/shape_json.h"

#define MAX_CHANGE_STEP INT32_MAX
#define SHORTEST_PERIOD 1e-3F

static bool read_tag_set(cast_reader *reader, field list, failure *why) {
    cast *out = reader->out;
    if (!read_array(list, HIT_MAX_TAGS, &out->tag_count, why)) {
        return false;
    }
    out->tags = (const char **)cast_allocate(out, out->tag_count, sizeof *out->tags);
    for (size_t i = 0; i < out->tag_count; i++) {
        const field tag = element(&list, i);
        const char *name = "";
        if (!read_string(tag, &name, why) || !names_add(&reader->tags, tag, name, why)) {
            return false;
        }
        out->tags[i] = cast_copy_text(out, name);
    }
    return true;
}

// An object whose keys are names.
static bool read_table(field table, name_index *names, failure *why) {
    if (!read_object(table, NULL, why)) {
        return false;
    }
    if (json_object_size(table.value) > MAX_CAST_PARTS) {
        return fail_field(table, why, "has more than the limit of %d entries", MAX_CAST_PARTS);
    }
    for (void *entry = json_object_iter(table.value); entry;
         entry = json_object_iter_next(table.value, entry)) {
        if (!names_add(names, table, json_object_iter_key(entry), why)) {
            return false;
        }
    }
    return true;
}

static bool read_groups(cast_reader *reader, field table, failure *why) {
    cast *out = reader->out;
    out->groups = cast_allocate(out, json_object_size(table.value), sizeof *out->groups);
    for (void *entry = json_object_iter(table.value); entry;
         entry = json_object_iter_next(table.value, entry)) {
        cast_group *group = &out->groups[out->group_count++];
        group->name = cast_copy_text(out, json_object_iter_key(entry));
        if (!read_tags(reader, member(&table, group->name), &group->tags, why)) {
            return false;
        }
    }
    return true;
}

static bool read_asset(cast_reader *reader, field list, cast_asset *asset, failure *why) {
    if (!read_array(list, MAX_CAST_PARTS, &asset->shape_count, why)) {
        return false;
    }
    reader->shape_count += asset->shape_count;
    if (reader->shape_count > MAX_CAST_PARTS) {
        return fail_field(list, why, "takes the scene past the limit of %d shapes", MAX_CAST_PARTS);
    }
    asset->shapes = cast_allocate(reader->out, asset->shape_count, sizeof *asset->shapes);
    name_index names = names_start("shape of an asset");
    bool valid = true;
    for (size_t i = 0; valid && i < asset->shape_count; i++) {
        const field at = element(&list, i);
        valid = read_own_name(at, &names, reader->out, &asset->shapes[i].name, why) &&
                read_cast_shape(reader, at, &asset->shapes[i], why);
    }
    names_free(&names);
    return valid;
}

static bool read_assets(cast_reader *reader, field table, failure *why) {
    cast *out = reader->out;
    out->assets = cast_allocate(out, json_object_size(table.value), sizeof *out->assets);
    for (void *entry = json_object_iter(table.value); entry;
         entry = json_object_iter_next(table.value, entry)) {
        cast_asset *asset = &out->assets[out->asset_count++];
        asset->name = cast_copy_text(out, json_object_iter_key(entry));
        if (!read_asset(reader, member(&table, asset->name), asset, why)) {
            return false;
        }
    }
    return true;
}

static bool read_collision(cast_reader *reader, field at, cast_collision *collision, failure *why) {
    static const char *const keys[] = {"assets", "priority", "enabled", NULL};
    if (!at.value || json_is_null(at.value)) {
        return true;
    }
    int64_t priority = 0;
    bool enabled = true;
    const bool valid =
        read_object(at, keys, why) &&
        read_references(member(&at, "assets"), &reader->assets, reader->out, &collision->assets,
                        why) &&
        read_integer(member(&at, "priority"), INT32_MIN, INT32_MAX, &priority, why) &&
        read_bool(member(&at, "enabled"), &enabled, why);
    collision->present = true;
    collision->priority = (int32_t)priority;
    collision->disabled = !enabled;
    return valid;
}

static bool read_animation(field at, cast_animation *motion, failure *why) {
    static const char *const keys[] = {"period", "phase",    "axis", "angle",
                                       "shift",  "velocity", NULL};
    if (!at.value) {
        return true;
    }
    *motion = (cast_animation){.period = 1, .axis = {0, 1, 0}};
    const float most = HIT_MAX_COORDINATE;
    return read_object(at, keys, why) &&
           read_float(member(&at, "period"), SHORTEST_PERIOD, most, &motion->period, why) &&
           read_float(member(&at, "phase"), -most, most, &motion->phase, why) &&
           read_direction(member(&at, "axis"), &motion->axis, why) &&
           read_float(member(&at, "angle"), -most, most, &motion->angle, why) &&
           read_vec3(member(&at, "shift"), &motion->shift, why) &&
           read_vec3(member(&at, "velocity"), &motion->velocity, why);
}

static bool read_scale(field at, hit_vec3 *scale, failure *why) {
    if (json_is_array(at.value)) {
        return read_vec3(at, scale, why);
    }
    const bool valid = read_float(at, 0, HIT_MAX_COORDINATE, &scale->x, why);
    scale->y = scale->z = scale->x;
    return valid;
}

// Names come first, so that anything may refer to any object.
static bool name_objects(cast_reader *reader, field list, size_t spare, failure *why) {
    static const char *const keys[] = {"name",  "parent",    "position",  "rotation",
                                       "scale", "animation", "collision", NULL};
    cast *out = reader->out;
    if (!read_array(list, MAX_CAST_PARTS, &out->object_count, why)) {
        return false;
    }
    if (spare > MAX_CAST_PARTS) {
        return fail_field(member(list.parent, "chains"), why,
                          "have more than the limit of %d points", MAX_CAST_PARTS);
    }
    out->objects = cast_allocate(out, out->object_count + spare, sizeof *out->objects);
    for (size_t i = 0; i < out->object_count; i++) {
        const field at = element(&list, i);
        if (!read_object(at, keys, why) ||
            !read_own_name(at, &reader->objects, out, &out->objects[i].name, why)) {
            return false;
        }
    }
    return true;
}

static bool read_objects(cast_reader *reader, field list, failure *why) {
    for (size_t i = 0; i < reader->out->object_count; i++) {
        const field at = element(&list, i);
        cast_object *object = &reader->out->objects[i];
        object->parent = CAST_NONE;
        object->local = hit_transform_identity();
        if (!read_reference(member(&at, "parent"), &reader->objects, &object->parent, why) ||
            !read_vec3(member(&at, "position"), &object->local.position, why) ||
            !read_rotation(member(&at, "rotation"), &object->local.rotation, why) ||
            !read_scale(member(&at, "scale"), &object->local.scale, why) ||
            !read_animation(member(&at, "animation"), &object->animation, why) ||
            !read_collision(reader, member(&at, "collision"), &object->collision, why)) {
            return false;
        }
    }
    return true;
}

static int by_frame_and_object(const void *left, const void *right) {
    const cast_change *a = left, *b = right;
    if (a->frame != b->frame) {
        return a->frame < b->frame ? -1 : 1;
    }
    return (a->object > b->object) - (a->object < b->object);
}

static bool read_change(cast_reader *reader, field at, cast_change *change, failure *why) {
    static const char *const keys[] = {"step", "object", "collision", NULL};
    const field step = member(&at, "step"), collision = member(&at, "collision");
    int64_t frame = 0;
    const bool valid =
        read_object(at, keys, why) && require(step, why) &&
        read_integer(step, 1, MAX_CHANGE_STEP, &frame, why) &&
        read_required_reference(member(&at, "object"), &reader->objects, &change->object, why) &&
        require(collision, why) && read_collision(reader, collision, &change->collision, why);
    change->frame = (size_t)frame;
    return valid;
}

static bool read_changes(cast_reader *reader, field list, failure *why) {
    cast *out = reader->out;
    if (!read_array(list, MAX_CAST_PARTS, &out->change_count, why)) {
        return false;
    }
    out->changes = cast_allocate(out, out->change_count, sizeof *out->changes);
    for (size_t i = 0; i < out->change_count; i++) {
        if (!read_change(reader, element(&list, i), &out->changes[i], why)) {
            return false;
        }
    }
    qsort(out->changes, out->change_count, sizeof *out->changes, by_frame_and_object);
    for (size_t i = 1; i < out->change_count; i++) {
        const cast_change *change = &out->changes[i];
        if (by_frame_and_object(change - 1, change) == 0) {
            return fail_field(list, why, "change \"%s\" twice at step %zu; keep one of them",
                              excerpt_of(out->objects[change->object].name).text, change->frame);
        }
    }
    return true;
}

bool cast_from_json(const field *root, hit_vec3 gravity, cast *characters, failure *why) {
    cast_reader reader = {.out = characters,
                          .tags = names_start("tag"),
                          .groups = names_start("group"),
                          .assets = names_start("asset"),
                          .objects = names_start("object"),
                          .chains = names_start("chain"),
                          .cloths = names_start("cloth"),
                          .gravity = gravity};
    const field groups = member(root, "groups"), assets = member(root, "assets");
    const field objects = member(root, "objects"), chains = member(root, "chains");
    const bool valid = read_tag_set(&reader, member(root, "tags"), why) &&
                       read_table(groups, &reader.groups, why) &&
                       read_table(assets, &reader.assets, why) &&
                       name_objects(&reader, objects, count_chain_points(chains), why) &&
                       read_groups(&reader, groups, why) && read_assets(&reader, assets, why) &&
                       read_objects(&reader, objects, why) && read_chains(&reader, chains, why) &&
                       read_cloths(&reader, member(root, "cloths"), why) &&
                       read_changes(&reader, member(root, "changes"), why);
    names_free(&reader.tags);
    names_free(&reader.groups);
    names_free(&reader.assets);
    names_free(&reader.objects);
    names_free(&reader.chains);
    names_free(&reader.cloths);
    return valid;
}
