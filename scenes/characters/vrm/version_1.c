// VRMC_springBone 1.0 and its extended colliders.
#include <string.h>

#include "scenes/characters/vrm/rig.h"
#include "scenes/files/shape_json.h"

static bool read_round(const field *at, bool capsule, hit_collider *collider, failure *why) {
    bool inside = false;
    const bool valid =
        read_float(member(at, "radius"), 0, HIT_MAX_COORDINATE, &collider->radius, why) &&
        read_vec3(member(at, "tail"), &collider->end, why) &&
        read_bool(member(at, "inside"), &inside, why);
    if (capsule) {
        collider->kind = inside ? HIT_COLLIDER_INSIDE_CAPSULE : HIT_COLLIDER_CAPSULE;
    } else {
        collider->kind = inside ? HIT_COLLIDER_INSIDE_SPHERE : HIT_COLLIDER_SPHERE;
    }
    return valid;
}

static bool read_geometry(field shape, hit_collider *collider, failure *why) {
    const field sphere = member(&shape, "sphere"), capsule = member(&shape, "capsule");
    const field plane = member(&shape, "plane");
    const field *given = sphere.value ? &sphere : capsule.value ? &capsule : &plane;
    if (!given->value) {
        return fail_field(shape, why, "must hold a sphere, a capsule or a plane");
    }
    *collider = (hit_collider){.kind = HIT_COLLIDER_PLANE, .normal = {0, 0, 1}};
    return read_object(*given, NULL, why) &&
           read_vec3(member(given, "offset"), &collider->position, why) &&
           (given == &plane ? read_direction(member(given, "normal"), &collider->normal, why)
                            : read_round(given, given == &capsule, collider, why));
}

// An extended collider's plain shape is a stand-in, for readers that do not know its version.
static bool read_collider(rig *avatar, field at, failure *why) {
    const field extensions = member(&at, "extensions");
    const field extended = member(&extensions, "VRMC_springBone_extended_collider");
    const char *version = json_string_value(member(&extended, "specVersion").value);
    const field *holder = version && strcmp(version, "1.0") == 0 ? &extended : &at;
    size_t object = 0;
    hit_collider collider = {0};
    if (!read_object(at, NULL, why) || !read_node(avatar, member(&at, "node"), &object, why) ||
        !read_geometry(member(holder, "shape"), &collider, why)) {
        return false;
    }
    add_collider(avatar, object, collider);
    return true;
}

static bool read_collider_groups(rig *avatar, const field *extension, failure *why) {
    const field groups = member(extension, "colliderGroups");
    const field colliders = member(extension, "colliders");
    size_t group_count = 0, collider_count = 0;
    if (!read_array(colliders, MAX_CAST_PARTS, &collider_count, why) ||
        !start_collider_groups(avatar, groups, &group_count, why)) {
        return false;
    }
    for (size_t i = 0; i < group_count; i++) {
        const field group = element(&groups, i), members = member(&group, "colliders");
        const char *name = "";
        if (!read_string(member(&group, "name"), &name, why)) {
            return false;
        }
        add_collider_group(avatar, name);
        for (size_t j = 0; j < json_array_size(members.value); j++) {
            size_t index = 0;
            if (!read_index(element(&members, j), collider_count, "collider", &index, why) ||
                !read_collider(avatar, element(&colliders, index), why)) {
                return false;
            }
        }
    }
    return true;
}

static bool read_joint(const rig *avatar, field at, size_t *object, hit_spring *spring,
                       failure *why) {
    hit_vec3 direction = {0, -1, 0};
    return read_object(at, NULL, why) && read_node(avatar, member(&at, "node"), object, why) &&
           read_vec3(member(&at, "gravityDir"), &direction, why) &&
           read_spring(&at, "stiffness", direction, spring, why);
}

static bool read_chain(rig *avatar, field at, failure *why) {
    cast *out = avatar->out;
    const field joints = member(&at, "joints");
    const char *name = "";
    cast_chain chain;
    if (!read_chain_setting(avatar, &at, &chain, why) ||
        !read_string(member(&at, "name"), &name, why) || !require(joints, why) ||
        !read_array(joints, avatar->node_count, &chain.joints.count, why)) {
        return false;
    }
    chain.joints.items = cast_allocate(out, chain.joints.count, sizeof *chain.joints.items);
    chain.springs = cast_allocate(out, chain.joints.count, sizeof *chain.springs);
    for (size_t i = 0; i < chain.joints.count; i++) {
        if (!read_joint(avatar, element(&joints, i), &chain.joints.items[i], &chain.springs[i],
                        why)) {
            return false;
        }
    }
    // A lone joint is allowed, and has nothing to turn.
    if (chain.joints.count >= 2) {
        chain.name = *name ? cast_copy_text(out, name) : out->objects[chain.joints.items[0]].name;
        out->chains[out->chain_count++] = chain;
    }
    return true;
}

bool read_spring_bone(rig *avatar, field extension, failure *why) {
    static const char *const versions[] = {"1.0", "1.0-beta", NULL};
    const field springs = member(&extension, "springs");
    int version = 0;
    size_t count = 0;
    if (!read_object(extension, NULL, why) ||
        !read_choice(member(&extension, "specVersion"), versions, &version, why) ||
        !read_collider_groups(avatar, &extension, why) ||
        !read_array(springs, MAX_CAST_PARTS, &count, why)) {
        return false;
    }
    avatar->out->chains = cast_allocate(avatar->out, count, sizeof(cast_chain));
    for (size_t i = 0; i < count; i++) {
        if (!read_chain(avatar, element(&springs, i), why)) {
            return false;
        }
    }
    return true;
}
