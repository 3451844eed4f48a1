// Making, linking and destroying chains.
#include "character/crowd.h"
#include "character/space.h"
#include "lanes/float_mode.h"

hit_spring hit_spring_defaults(void) { return (hit_spring){.stiffness = 1, .drag = 0.5F}; }

static hit_status check_spring(const hit_spring *spring) {
    return first_error(first_error(check_size(spring->radius), check_size(spring->stiffness)),
                       first_error(check_share(spring->drag), hit_vec3_check(spring->gravity)));
}

static hit_status check_bone(const hit_crowd *crowd, uint32_t head, uint32_t tail) {
    bool taken = node_at(crowd, head)->turned_by != 0;
    do {
        taken = taken || node_at(crowd, tail)->held_by;
        tail = node_at(crowd, tail)->parent;
    } while (tail && tail != head);
    return !tail ? HIT_ERROR_INDEX : taken ? HIT_ERROR_IN_USE : HIT_OK;
}

static hit_status check_chain(const hit_crowd *crowd, const hit_chain_def *def) {
    if (def->joint_count < 2) {
        return HIT_ERROR_OUT_OF_RANGE;
    }
    RETURN_ON_ERROR(check_arrays(def->joints && def->springs, def->joint_count));
    RETURN_ON_ERROR(IS_NONE(def->centre) ? HIT_OK : CHECK_HANDLE(crowd, objects, def->centre));
    RETURN_ON_ERROR(CHECK_HANDLE(crowd, objects, def->joints[0]));
    for (size_t i = 1; i < def->joint_count; i++) {
        RETURN_ON_ERROR(CHECK_HANDLE(crowd, objects, def->joints[i]));
        RETURN_ON_ERROR(check_bone(crowd, def->joints[i - 1].index, def->joints[i].index));
        RETURN_ON_ERROR(check_spring(&def->springs[i - 1]));
    }
    return HIT_OK;
}

// An object's space in that of an ancestor, or of the world for 0, as if no chain turned anything.
static hit_matrix space_within(const hit_crowd *crowd, uint32_t object, uint32_t ancestor) {
    hit_matrix space = unmoved.world;
    for (; object != ancestor; object = node_at(crowd, object)->parent) {
        const hit_matrix local = matrix_of(local_at(crowd, object));
        space = matrix_product(&local, &space);
    }
    return space;
}

// Marks the chain's objects as held by `holder`, or as free with 0.
static void claim_objects(hit_crowd *crowd, const chain_record *chain, uint32_t holder) {
    hit_drop_rig(crowd, character_of(crowd, chain->joints[0].object));
    for (uint32_t i = 0; i < chain->count; i++) {
        const chain_joint *joint = &chain->joints[i];
        node_at(crowd, joint->object)->turned_by = holder;
        node_at(crowd, joint->object)->joint_number = i;
        placement_at(crowd, joint->object)->turn = unmoved.turn;
        for (uint32_t at = joint->next; at != joint->object; at = node_at(crowd, at)->parent) {
            node_at(crowd, at)->held_by = holder;
        }
    }
}

hit_status hit_chain_create(hit_crowd *crowd, const hit_chain_def *def, hit_chain *chain) {
    RETURN_ON_ERROR(crowd && def && chain ? check_chain(crowd, def) : HIT_ERROR_NULL);
    chain_record made = {.count = def->joint_count - 1,
                         .centre = def->centre,
                         .lagging_length = def->lagging_length};
    RETURN_ON_ERROR(hit_copy_sight(crowd, &def->collides_with, &made.sees));
    made.joints = hit_allocate(&crowd->allocator, made.count, sizeof *made.joints);
    uint32_t index = 0;
    const hit_status status = made.joints ? hit_pool_take(&crowd->allocator, &crowd->chains, &index)
                                          : HIT_ERROR_OUT_OF_MEMORY;
    if (status != HIT_OK) {
        hit_release(&crowd->allocator, made.joints);
        hit_release(&crowd->allocator, made.sees.groups);
        return status;
    }
    const float_mode host = enter_float_mode();
    for (size_t i = 0; i < made.count; i++) {
        const uint32_t head = def->joints[i].index, tail = def->joints[i + 1].index;
        made.joints[i] = (chain_joint){head, tail, space_within(crowd, tail, head).position,
                                       def->springs[i], .resting = true};
    }
    leave_float_mode(host);
    claim_objects(crowd, &made, index);
    *chain_at(crowd, index) = made;
    *chain = HANDLE(hit_chain, crowd->chains, index);
    return HIT_OK;
}

static void cut_link_out(hit_crowd *crowd, uint32_t index) {
    chain_record *chain = chain_at(crowd, index);
    if (chain->link_out) {
        hit_drop_rig(crowd, character_of(crowd, chain->joints[0].object));
        chain_at(crowd, chain->link_out)->link_in = 0;
        chain->link_out = 0;
    }
}

void hit_drop_chain(hit_crowd *crowd, uint32_t index) {
    chain_record *chain = chain_at(crowd, index);
    cut_link_out(crowd, chain->link_in);
    cut_link_out(crowd, index);
    claim_objects(crowd, chain, 0);
    hit_release(&crowd->allocator, chain->joints);
    hit_release(&crowd->allocator, chain->sees.groups);
    hit_pool_give_back(&crowd->chains, index);
}

hit_status hit_chain_destroy(hit_crowd *crowd, hit_chain chain) {
    RETURN_ON_ERROR(CHECK_HANDLE(crowd, chains, chain));
    hit_drop_chain(crowd, chain.index);
    return HIT_OK;
}

// Moves `space` from the joint's head to its tail, and notes the bone's length.
static void walk_bone(const hit_crowd *crowd, chain_joint *joint, hit_matrix *space) {
    const hit_vec3 head = space->position;
    const hit_matrix step = space_within(crowd, joint->next, joint->object);
    *space = matrix_product(space, &step);
    joint->length = distance_between(head, space->position);
}

// Spacing is kept in bone lengths, so that links follow the character's scale.
static void measure_link(const hit_crowd *crowd, chain_record *from, chain_record *to) {
    hit_matrix own = space_within(crowd, from->joints[0].object, 0);
    hit_matrix other = space_within(crowd, to->joints[0].object, 0);
    for (size_t i = 0; i < from->count && i < to->count; i++) {
        walk_bone(crowd, &from->joints[i], &own);
        walk_bone(crowd, &to->joints[i], &other);
        const float bones = from->joints[i].length + to->joints[i].length;
        from->joints[i].spacing =
            bones > 0 ? distance_between(own.position, other.position) / bones : 0;
    }
}

hit_status hit_chain_link(hit_crowd *crowd, hit_chain chain, hit_chain next, float stiffness) {
    RETURN_ON_ERROR(CHECK_HANDLE(crowd, chains, chain));
    if (IS_NONE(next)) {
        cut_link_out(crowd, chain.index);
        return HIT_OK;
    }
    RETURN_ON_ERROR(first_error(CHECK_HANDLE(crowd, chains, next), check_share(stiffness)));
    chain_record *from = chain_at(crowd, chain.index), *to = chain_at(crowd, next.index);
    if (from == to || (to->link_in && to->link_in != chain.index)) {
        return HIT_ERROR_IN_USE;
    }
    cut_link_out(crowd, chain.index);
    hit_drop_rig(crowd, character_of(crowd, from->joints[0].object));
    hit_drop_rig(crowd, character_of(crowd, to->joints[0].object));
    from->link_out = next.index;
    from->link_stiffness = stiffness;
    to->link_in = chain.index;
    const float_mode host = enter_float_mode();
    measure_link(crowd, from, to);
    leave_float_mode(host);
    return HIT_OK;
}
