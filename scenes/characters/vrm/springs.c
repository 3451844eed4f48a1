// What the springs and colliders of both versions have in common.
#include <stdlib.h>
#include <string.h>

#include "scenes/base/text.h"
#include "scenes/base/vector.h"
#include "scenes/characters/vrm/rig.h"

bool start_collider_groups(rig *avatar, field list, size_t *count, failure *why) {
    cast *out = avatar->out;
    size_t shapes = 0;
    if (!read_array(list, HIT_MAX_TAGS, count, why)) {
        return false;
    }
    for (size_t i = 0; i < *count; i++) {
        const field group = element(&list, i);
        size_t members = 0;
        if (!read_object(group, NULL, why) ||
            !read_array(member(&group, "colliders"), MAX_CAST_PARTS, &members, why)) {
            return false;
        }
        shapes += members;
    }
    if (shapes > MAX_CAST_PARTS) {
        return fail_field(list, why, "hold more than the limit of %d colliders", MAX_CAST_PARTS);
    }
    out->tags = (const char **)cast_allocate(out, *count, sizeof *out->tags);
    out->groups = cast_allocate(out, *count, sizeof *out->groups);
    out->assets = cast_allocate(out, 1, sizeof *out->assets);
    out->assets[0] =
        (cast_asset){.name = "colliders", .shapes = cast_allocate(out, shapes, sizeof(cast_shape))};
    out->asset_count = 1;
    out->objects[AVATAR_OBJECT].collision =
        (cast_collision){.present = true, .assets = {cast_allocate(out, 1, sizeof(size_t)), 1}};
    return true;
}

static bool is_group_name(const cast *out, const char *name) {
    for (size_t i = 0; i < out->group_count; i++) {
        if (strcmp(out->groups[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

void add_collider_group(rig *avatar, const char *name) {
    cast *out = avatar->out;
    const size_t index = out->group_count;
    char *numbered = format_text("%s#%zu", *name ? name : "group", index);
    out->tags[index] = cast_copy_text(out, *name && !is_group_name(out, name) ? name : numbered);
    free(numbered);
    out->groups[index].name = out->tags[index];
    hit_tags_add(&out->groups[index].tags, (uint8_t)index);
    out->tag_count = out->group_count = index + 1;
}

// A collider in several groups becomes a shape in each, which keeps every group's own order.
void add_collider(rig *avatar, size_t object, hit_collider collider) {
    cast *out = avatar->out;
    cast_asset *asset = &out->assets[0];

    // VRM's radii are metres whatever the node's scale, and ours grow with it.
    const hit_matrix *axes = &avatar->nodes[object].axes;
    const float scale = fmaxf(vec_length(axes->x), fmaxf(vec_length(axes->y), vec_length(axes->z)));
    collider.radius = scale > 0 ? fminf(collider.radius / scale, HIT_MAX_COORDINATE) : 0;
    collider.rotation = NO_ROTATION;

    char *name =
        format_text("%s#%zu", excerpt_of(out->objects[object].name).text, asset->shape_count);
    asset->shapes[asset->shape_count++] =
        (cast_shape){.name = cast_copy_text(out, name),
                     .collider = collider,
                     .tags = out->groups[out->group_count - 1].tags,
                     .joint = object,
                     .end_joint = CAST_NONE};
    free(name);
}

bool read_chain_setting(rig *avatar, const field *spring, cast_chain *chain, failure *why) {
    const field groups = member(spring, "colliderGroups"), centre = member(spring, "center");
    *chain = (cast_chain){
        .centre = CAST_NONE, .object = AVATAR_OBJECT, .lagging_length = true, .link = CAST_NONE};
    size_t count = 0;
    if (!read_object(*spring, NULL, why) || !read_array(groups, HIT_MAX_TAGS, &count, why)) {
        return false;
    }
    index_list *list = &chain->groups;
    list->items = cast_allocate(avatar->out, count, sizeof *list->items);
    for (size_t i = 0; i < count; i++) {
        const field group = element(&groups, i);
        if (!names_nothing(group) && !read_index(group, avatar->out->group_count, "collider group",
                                                 &list->items[list->count++], why)) {
            return false;
        }
    }
    return names_nothing(centre) || read_node(avatar, centre, &chain->centre, why);
}

bool read_spring(const field *at, const char *stiffness_key, hit_vec3 direction, hit_spring *spring,
                 failure *why) {
    const float most = HIT_MAX_COORDINATE;
    float power = 0;
    *spring = hit_spring_defaults();
    const bool valid = read_float(member(at, "hitRadius"), 0, most, &spring->radius, why) &&
                       read_float(member(at, stiffness_key), 0, most, &spring->stiffness, why) &&
                       read_float(member(at, "dragForce"), 0, 1, &spring->drag, why) &&
                       read_float(member(at, "gravityPower"), -most, most, &power, why);
    spring->gravity = vec_scale(direction, power);
    return valid;
}
