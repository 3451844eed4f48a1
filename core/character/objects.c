// The hierarchy of objects, and their transforms.
#include "character/crowd.h"
#include "character/space.h"
#include "lanes/float_mode.h"

hit_transform hit_transform_identity(void) {
    return (hit_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
}

static hit_status check_transform(const hit_transform *local) {
    return first_error(first_error(hit_vec3_check(local->position), hit_vec3_check(local->scale)),
                       hit_rotation_check(local->rotation));
}

static hit_status check_parent(const hit_crowd *crowd, hit_object parent) {
    return crowd && IS_NONE(parent) ? HIT_OK : CHECK_HANDLE(crowd, objects, parent);
}

// The character that a child of `parent` joins: a new one if there is no parent.
static hit_status character_under(hit_crowd *crowd, uint32_t parent, uint32_t *index) {
    if (!parent) {
        return hit_pool_take(&crowd->allocator, &crowd->characters, index);
    }
    *index = node_at(crowd, parent)->character;
    return HIT_OK;
}

static void attach(hit_crowd *crowd, uint32_t object, uint32_t parent, uint32_t owner) {
    hit_drop_rig(crowd, character_at(crowd, owner));
    node *child = node_at(crowd, object), *above = node_at(crowd, parent);
    child->newcomer = true;
    if (parent) {
        child->parent = parent;
        child->previous_sibling = above->last_child;
        *(above->last_child ? &node_at(crowd, above->last_child)->next_sibling
                            : &above->first_child) = object;
        above->last_child = object;
    } else {
        character_at(crowd, owner)->root = object;
    }
    if (child->character != owner) {
        for (uint32_t at = object; at; at = next_in_tree(crowd, at, object)) {
            node_at(crowd, at)->character = owner;
        }
    }
}

static void detach(hit_crowd *crowd, uint32_t object) {
    hit_drop_rig(crowd, character_of(crowd, object));
    node *child = node_at(crowd, object), *above = node_at(crowd, child->parent);
    if (!child->parent) {
        *character_of(crowd, object) = (character){0};
        hit_pool_give_back(&crowd->characters, child->character);
        return;
    }
    const uint32_t before = child->previous_sibling, after = child->next_sibling;
    *(before ? &node_at(crowd, before)->next_sibling : &above->first_child) = after;
    *(after ? &node_at(crowd, after)->previous_sibling : &above->last_child) = before;
    child->parent = child->previous_sibling = child->next_sibling = 0;
}

hit_status hit_object_create(hit_crowd *crowd, hit_object parent, const hit_transform *local,
                             hit_object *object) {
    RETURN_ON_ERROR(object ? check_parent(crowd, parent) : HIT_ERROR_NULL);
    const hit_transform transform = local ? *local : hit_transform_identity();
    RETURN_ON_ERROR(check_transform(&transform));
    const hit_allocator *source = &crowd->allocator;
    uint32_t index = 0, owner = 0;
    RETURN_ON_ERROR(hit_pool_take(source, &crowd->objects, &index));
    const bool roomy = hit_buffer_reserve(source, &crowd->locals, index + 1, sizeof transform) &&
                       hit_buffer_reserve(source, &crowd->placements, index + 1, sizeof unmoved);
    const hit_status status =
        roomy ? character_under(crowd, parent.index, &owner) : HIT_ERROR_OUT_OF_MEMORY;
    if (status != HIT_OK) {
        hit_pool_give_back(&crowd->objects, index);
        return status;
    }
    *local_at(crowd, index) = transform;
    *placement_at(crowd, index) = unmoved;
    attach(crowd, index, parent.index, owner);
    *object = HANDLE(hit_object, crowd->objects, index);
    return HIT_OK;
}

hit_status hit_object_destroy(hit_crowd *crowd, hit_object object) {
    RETURN_ON_ERROR(CHECK_HANDLE(crowd, objects, object));
    const uint32_t top = object.index;
    for (uint32_t at = top; at; at = next_in_tree(crowd, at, top)) {
        node *each = node_at(crowd, at);
        if (each->held_by) {
            hit_drop_chain(crowd, each->held_by);
        }
        while (each->first_cloth) {
            hit_drop_cloth(crowd, each->first_cloth);
        }
        hit_drop_component(crowd, each);
        hit_release(&crowd->allocator, each->bones);
    }
    detach(crowd, top);
    for (uint32_t at = top; at; at = next_in_tree(crowd, at, top)) {
        hit_pool_give_back(&crowd->objects, at);
    }
    return HIT_OK;
}

hit_status hit_object_set_parent(hit_crowd *crowd, hit_object object, hit_object parent) {
    RETURN_ON_ERROR(first_error(CHECK_HANDLE(crowd, objects, object), check_parent(crowd, parent)));
    const node *child = node_at(crowd, object.index);
    if (child->parent == parent.index) {
        return HIT_OK;
    }
    if (node_at(crowd, parent.index)->character == child->character) {
        for (uint32_t at = parent.index; at; at = node_at(crowd, at)->parent) {
            if (at == object.index) {
                return HIT_ERROR_CYCLE;
            }
        }
    }
    uint32_t owner = 0;
    RETURN_ON_ERROR(child->held_by ? HIT_ERROR_IN_USE
                                   : character_under(crowd, parent.index, &owner));
    detach(crowd, object.index);
    attach(crowd, object.index, parent.index, owner);
    return HIT_OK;
}

static hit_status check_objects(const hit_crowd *crowd, const hit_object *objects,
                                const void *other_array, size_t count) {
    RETURN_ON_ERROR(crowd ? check_arrays(objects && other_array, count) : HIT_ERROR_NULL);
    for (size_t i = 0; i < count; i++) {
        RETURN_ON_ERROR(CHECK_HANDLE(crowd, objects, objects[i]));
    }
    return HIT_OK;
}

hit_status hit_objects_set_local(hit_crowd *crowd, const hit_object *objects,
                                 const hit_transform *locals, size_t count) {
    RETURN_ON_ERROR(check_objects(crowd, objects, locals, count));
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(local_at(crowd, objects[i].index), 1);
        RETURN_ON_ERROR(check_transform(&locals[i]));
    }
    for (size_t i = 0; i < count; i++) {
        *local_at(crowd, objects[i].index) = locals[i];
    }
    return HIT_OK;
}

hit_transform hit_turned_local(const hit_crowd *crowd, uint32_t object) {
    hit_transform local = *local_at(crowd, object);
    if (node_at(crowd, object)->turned_by) {
        const hit_quat turn = unit_quat(placement_at(crowd, object)->turn);
        local.rotation = unit_quat(quat_product(local.rotation, turn));
    }
    return local;
}

hit_status hit_objects_local(const hit_crowd *crowd, const hit_object *objects,
                             hit_transform *locals, size_t count) {
    RETURN_ON_ERROR(check_objects(crowd, objects, locals, count));
    const float_mode host = enter_float_mode();
    for (size_t i = 0; i < count; i++) {
        locals[i] = hit_turned_local(crowd, objects[i].index);
    }
    leave_float_mode(host);
    return HIT_OK;
}

hit_status hit_objects_world(const hit_crowd *crowd, const hit_object *objects, hit_matrix *worlds,
                             size_t count) {
    RETURN_ON_ERROR(check_objects(crowd, objects, worlds, count));
    for (size_t i = 0; i < count; i++) {
        worlds[i] = placement_at(crowd, objects[i].index)->world;
    }
    return HIT_OK;
}

hit_status hit_object_set_skeleton(hit_crowd *crowd, hit_object object, const hit_object *joints,
                                   size_t count) {
    RETURN_ON_ERROR(CHECK_HANDLE(crowd, objects, object));
    RETURN_ON_ERROR(check_objects(crowd, joints, joints, count));
    skeleton *made = NULL;
    if (count) {
        made = hit_allocate(&crowd->allocator, 1, sizeof *made + count * sizeof *joints);
        if (!made) {
            return HIT_ERROR_OUT_OF_MEMORY;
        }
        made->count = count;
        for (size_t i = 0; i < count; i++) {
            made->joints[i] = joints[i];
        }
    }
    hit_release(&crowd->allocator, node_at(crowd, object.index)->bones);
    node_at(crowd, object.index)->bones = made;
    hit_drop_rig(crowd, character_of(crowd, object.index));
    return HIT_OK;
}

hit_status hit_character_rest(hit_crowd *crowd, hit_object object) {
    RETURN_ON_ERROR(CHECK_HANDLE(crowd, objects, object));
    const character *owner = character_of(crowd, object.index);
    for (uint32_t at = owner->root; at; at = next_in_tree(crowd, at, owner->root)) {
        const node *each = node_at(crowd, at);
        if (each->turned_by) {
            chain_joint *joint = joint_of(crowd, each);
            joint->resting = true;
            if (owner->compiled) {
                owner->compiled->joint_rows[joint->place / ROW].resting[joint->place % ROW] = 1;
                owner->compiled->any_resting = true;
            }
        }
        for (uint32_t i = each->first_cloth; i; i = cloth_at(crowd, i)->next) {
            cloth_at(crowd, i)->state->resting = true;
        }
    }
    return HIT_OK;
}
