// VRM 0.x's secondary animation, in which a bone and all that descends from it swing.
#include <stdlib.h>

#include "scenes/base/text.h"
#include "scenes/base/vector.h"
#include "scenes/characters/vrm/rig.h"

#define TAIL_LENGTH 0.07F
#define SHORTEST_BONE 1e-9F

static bool read_xyz(field at, hit_vec3 *vector, failure *why) {
    const float most = HIT_MAX_COORDINATE;
    if (!at.value) {
        return true;
    }
    *vector = (hit_vec3){0};
    return read_object(at, NULL, why) &&
           read_float(member(&at, "x"), -most, most, &vector->x, why) &&
           read_float(member(&at, "y"), -most, most, &vector->y, why) &&
           read_float(member(&at, "z"), -most, most, &vector->z, why);
}

static bool read_collider_group(rig *avatar, field group, failure *why) {
    const field node = member(&group, "node"), colliders = member(&group, "colliders");
    size_t object = 0;
    if (names_nothing(node)) {
        add_collider_group(avatar, "");
        return true;
    }
    if (!read_node(avatar, node, &object, why)) {
        return false;
    }
    add_collider_group(avatar, excerpt_of(avatar->out->objects[object].name).text);
    for (size_t i = 0; i < json_array_size(colliders.value); i++) {
        const field at = element(&colliders, i);
        hit_collider sphere = {.kind = HIT_COLLIDER_SPHERE};
        if (!read_object(at, NULL, why) ||
            !read_xyz(member(&at, "offset"), &sphere.position, why) ||
            !read_float(member(&at, "radius"), 0, HIT_MAX_COORDINATE, &sphere.radius, why)) {
            return false;
        }
        // Offsets are saved in Unity's left-handed axes.
        sphere.position.z = -sphere.position.z;
        add_collider(avatar, object, sphere);
    }
    return true;
}

// What the chains of one bone group share.
typedef struct bone_group {
    cast_chain setting;
    hit_spring spring;
} bone_group;

static cast_chain *add_chain(cast *out, const bone_group *group, size_t first, size_t joint_count) {
    cast_chain *chain = &out->chains[out->chain_count++];
    *chain = group->setting;
    chain->name = out->objects[first].name;
    chain->joints = (index_list){cast_allocate(out, joint_count, sizeof(size_t)), joint_count};
    chain->joints.items[0] = first;
    chain->springs = cast_allocate(out, joint_count - 1, sizeof *chain->springs);
    for (size_t i = 0; i + 1 < joint_count; i++) {
        chain->springs[i] = group->spring;
    }
    return chain;
}

// A bone with no child swings a tail that goes on the way that the bone came. As no node stands
// for the tail, its length does not lag.
static void add_tail(cast *out, const bone_group *group, size_t leaf) {
    const hit_vec3 bone = out->objects[leaf].local.position;
    if (vec_length(bone) < SHORTEST_BONE) {
        return;
    }
    char *name = format_text("%s.tail", out->objects[leaf].name);
    cast_chain *chain = add_chain(out, group, leaf, 2);
    chain->joints.items[1] =
        cast_add_point(out, name, leaf, vec_scale(bone, TAIL_LENGTH / vec_length(bone)));
    chain->lagging_length = false;
    free(name);
}

// A strand runs through first children. It queues the other children, which start their own.
static void add_strand(rig *avatar, const bone_group *group, size_t first, index_list *queue) {
    rig_node *nodes = avatar->nodes;
    size_t last = first, joint_count = 1;
    for (; !nodes[last].sprung && nodes[last].first_child != AVATAR_OBJECT; joint_count++) {
        nodes[last].sprung = true;
        last = nodes[last].first_child;
        for (size_t other = nodes[last].next_sibling; other != AVATAR_OBJECT;
             other = nodes[other].next_sibling) {
            queue->items[queue->count++] = other;
        }
    }
    if (joint_count > 1) {
        size_t *joints = add_chain(avatar->out, group, first, joint_count)->joints.items;
        for (size_t i = 1; i < joint_count; i++) {
            joints[i] = nodes[joints[i - 1]].first_child;
        }
    }
    if (!nodes[last].sprung) {
        nodes[last].sprung = true;
        add_tail(avatar->out, group, last);
    }
}

// A bone that several groups reach belongs to the first.
static bool read_bone_group(rig *avatar, field at, index_list *queue, failure *why) {
    const field bones = member(&at, "bones");
    hit_vec3 direction = {0, -1, 0};
    bone_group group;
    size_t count = 0;
    if (!read_chain_setting(avatar, &at, &group.setting, why) ||
        !read_xyz(member(&at, "gravityDir"), &direction, why) ||
        !read_spring(&at, "stiffiness", direction, &group.spring, why) || // the format's spelling
        !read_array(bones, MAX_CAST_PARTS, &count, why)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        queue->count = names_nothing(element(&bones, i)) ? 0 : 1;
        if (queue->count > 0 && !read_node(avatar, element(&bones, i), queue->items, why)) {
            return false;
        }
        for (size_t next = 0; next < queue->count; next++) {
            add_strand(avatar, &group, queue->items[next], queue);
        }
    }
    return true;
}

bool read_secondary_animation(rig *avatar, field extension, failure *why) {
    const field colliders = member(&extension, "colliderGroups");
    const field bones = member(&extension, "boneGroups");
    size_t collider_groups = 0, bone_groups = 0;
    bool valid = read_object(extension, NULL, why) &&
                 start_collider_groups(avatar, colliders, &collider_groups, why) &&
                 read_array(bones, MAX_CAST_PARTS, &bone_groups, why);
    for (size_t i = 0; valid && i < collider_groups; i++) {
        valid = read_collider_group(avatar, element(&colliders, i), why);
    }
    // Every chain starts at a node of its own.
    avatar->out->chains = cast_allocate(avatar->out, avatar->node_count, sizeof(cast_chain));
    index_list queue = {.items = allocate(avatar->node_count + 1, sizeof(size_t))};
    for (size_t i = 0; valid && i < bone_groups; i++) {
        valid = read_bone_group(avatar, element(&bones, i), &queue, why);
    }
    free(queue.items);
    return valid;
}
