// glTF's nodes, as objects.
#include <stdlib.h>

#include "scenes/base/vector.h"
#include "scenes/characters/vrm/rig.h"
#include "scenes/files/shape_json.h"

bool read_index(field at, size_t count, const char *kind, size_t *index, failure *why) {
    int64_t number = 0;
    if (!require(at, why) || !read_integer(at, 0, INT32_MAX, &number, why)) {
        return false;
    }
    *index = (size_t)number;
    return *index < count ||
           fail_field(at, why, "names the unknown %s %zu; the file has %zu", kind, *index, count);
}

bool read_node(const rig *avatar, field at, size_t *object, failure *why) {
    const bool valid = read_index(at, avatar->node_count, "node", object, why);
    *object += FIRST_NODE_OBJECT;
    return valid;
}

bool names_nothing(field at) {
    return !at.value || json_is_null(at.value) || json_number_value(at.value) == -1;
}

// Each candidate is a multiple of the quaternion. The longest has lost the fewest digits.
static hit_quat rotation_of_axes(hit_vec3 x, hit_vec3 y, hit_vec3 z) {
    const hit_quat candidates[] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                                   {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                   {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                   {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    const float lengths[] = {candidates[0].x, candidates[1].y, candidates[2].z, candidates[3].w};
    size_t best = 0;
    for (size_t i = 1; i < 4; i++) {
        best = lengths[i] > lengths[best] ? i : best;
    }
    return quat_unit(candidates[best]);
}

static bool read_matrix(field at, hit_transform *local, failure *why) {
    float m[16];
    if (!read_floats(at, 16, -HIT_MAX_COORDINATE, HIT_MAX_COORDINATE, m, why)) {
        return false;
    }
    const hit_vec3 x = {m[0], m[1], m[2]}, y = {m[4], m[5], m[6]}, z = {m[8], m[9], m[10]};
    const float volume = vec_dot(vec_cross(x, y), z);
    const hit_vec3 scale = {copysignf(vec_length(x), volume), vec_length(y), vec_length(z)};
    *local = (hit_transform){{m[12], m[13], m[14]}, NO_ROTATION, scale};
    if (scale.x != 0 && scale.y != 0 && scale.z != 0) {
        local->rotation = rotation_of_axes(vec_scale(x, 1 / scale.x), vec_scale(y, 1 / scale.y),
                                           vec_scale(z, 1 / scale.z));
    }
    return true;
}

static bool read_local(const field *node, hit_transform *local, failure *why) {
    const field matrix = member(node, "matrix");
    if (matrix.value) {
        return read_matrix(matrix, local, why);
    }
    return read_vec3(member(node, "translation"), &local->position, why) &&
           read_rotation(member(node, "rotation"), &local->rotation, why) &&
           read_vec3(member(node, "scale"), &local->scale, why);
}

static bool add_node(rig *avatar, field node, failure *why) {
    const char *name = "";
    if (!read_object(node, NULL, why) || !read_string(member(&node, "name"), &name, why)) {
        return false;
    }
    char *place = format_text("nodes[%zu]", node.index);
    const size_t object =
        cast_add_point(avatar->out, *name ? name : place, AVATAR_OBJECT, (hit_vec3){0});
    free(place);
    return read_local(&node, &avatar->out->objects[object].local, why);
}

static bool adopt_children(rig *avatar, field node, failure *why) {
    const size_t parent = FIRST_NODE_OBJECT + node.index;
    const field children = member(&node, "children");
    size_t count = 0, *link = &avatar->nodes[parent].first_child;
    if (!read_array(children, MAX_CAST_PARTS, &count, why)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        size_t child = 0;
        if (!read_node(avatar, element(&children, i), &child, why)) {
            return false;
        }
        cast_object *object = &avatar->out->objects[child];
        if (object->parent != AVATAR_OBJECT) {
            return fail_field(element(&children, i), why, "is already a child of node %zu",
                              object->parent - FIRST_NODE_OBJECT);
        }
        object->parent = parent;
        *link = child;
        link = &avatar->nodes[child].next_sibling;
    }
    return true;
}

static void place_axes(rig *avatar, size_t object) {
    const cast_object *self = &avatar->out->objects[object];
    const hit_matrix *parent = &avatar->nodes[self->parent].axes;
    const hit_transform local = self->local;
    avatar->nodes[object].axes = (hit_matrix){
        .x = vec_along(parent, vec_rotate((hit_vec3){local.scale.x, 0, 0}, local.rotation)),
        .y = vec_along(parent, vec_rotate((hit_vec3){0, local.scale.y, 0}, local.rotation)),
        .z = vec_along(parent, vec_rotate((hit_vec3){0, 0, local.scale.z}, local.rotation))};
}

// Works down from the roots. Nodes in a cycle are never reached; making the troupe reports them.
static void place_every_node(rig *avatar) {
    size_t *queue = allocate(avatar->node_count, sizeof *queue), count = 0;
    avatar->nodes[AVATAR_OBJECT].axes = (hit_matrix){.x.x = 1, .y.y = 1, .z.z = 1};
    for (size_t object = FIRST_NODE_OBJECT; object < avatar->out->object_count; object++) {
        if (avatar->out->objects[object].parent == AVATAR_OBJECT) {
            queue[count++] = object;
        }
    }
    for (size_t i = 0; i < count; i++) {
        place_axes(avatar, queue[i]);
        for (size_t child = avatar->nodes[queue[i]].first_child; child != AVATAR_OBJECT;
             child = avatar->nodes[child].next_sibling) {
            queue[count++] = child;
        }
    }
    free(queue);
}

bool read_nodes(rig *avatar, field list, failure *why) {
    cast *out = avatar->out;
    if (!require(list, why) || !read_array(list, MAX_CAST_PARTS, &avatar->node_count, why)) {
        return false;
    }
    out->objects = cast_allocate(out, 1 + 2 * avatar->node_count, sizeof *out->objects);
    avatar->nodes = allocate(1 + avatar->node_count, sizeof *avatar->nodes);
    cast_add_point(out, "avatar", CAST_NONE, (hit_vec3){0});
    for (size_t i = 0; i < avatar->node_count; i++) {
        if (!add_node(avatar, element(&list, i), why)) {
            return false;
        }
    }
    for (size_t i = 0; i < avatar->node_count; i++) {
        if (!adopt_children(avatar, element(&list, i), why)) {
            return false;
        }
    }
    place_every_node(avatar);
    return true;
}
