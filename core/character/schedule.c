#include "character/schedule.h"

#include <stdlib.h>

#include "character/connected_set.h"
#include "character/space.h"

static int compare(size_t a, size_t b) { return (a > b) - (a < b); }
static uint32_t later(uint32_t a, uint32_t b) { return a > b ? a : b; }

// A chain's or a cloth's sight.
typedef struct user {
    sight *sees;
} user;

static int by_sight(const void *left, const void *right) {
    const sight *a = ((const user *)left)->sees, *b = ((const user *)right)->sees;
    int order = compare(a->set_top, b->set_top);
    order = order ? order : compare(a->group_count, b->group_count);
    for (size_t i = 0; !order && i < a->group_count; i++) {
        order = compare(a->groups[i], b->groups[i]);
    }
    return order;
}

static hit_status add_user(hit_crowd *crowd, const node *holder, sight *sees, size_t *count) {
    sees->set_top = node_at(crowd, index_beside(crowd, holder, sees->object))->set_top;
    sees->view = 0;
    if (!sees->set_top || sees->group_count == 0) {
        return HIT_OK;
    }
    user *users = scratch_for(crowd, SCRATCH_USERS, *count + 1, sizeof *users);
    if (!users) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    users[(*count)++].sees = sees;
    return HIT_OK;
}

static hit_status number_views(hit_crowd *crowd, size_t user_count, schedule *plan) {
    user *users = scratch_for(crowd, SCRATCH_USERS, user_count, sizeof *users);
    plan->sights = scratch_for(crowd, SCRATCH_SIGHTS, user_count, sizeof *plan->sights);
    if (!users || !plan->sights) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    qsort(users, user_count, sizeof *users, by_sight);
    for (size_t i = 0; i < user_count; i++) {
        if (i == 0 || by_sight(&users[i - 1], &users[i]) != 0) {
            plan->sights[plan->sight_count++] = *users[i].sees;
        }
        users[i].sees->view = (uint32_t)plan->sight_count;
    }
    return HIT_OK;
}

// A centre's move must be known before any chain swings, so one that swings hands over to its
// nearest ancestor that does not.
uint32_t hit_centre_of(const hit_crowd *crowd, const chain_record *chain) {
    uint32_t centre = index_beside(crowd, node_at(crowd, chain->joints[0].object), chain->centre);
    while (node_at(crowd, centre)->swung) {
        centre = node_at(crowd, centre)->parent;
    }
    return centre;
}

static hit_status survey_chain(hit_crowd *crowd, chain_record *chain, size_t *user_count,
                               schedule *plan) {
    const uint32_t centre = hit_centre_of(crowd, chain);
    if (centre && !node_at(crowd, centre)->centre_number) {
        plan->centre_count = plan->centre_count ? plan->centre_count : 1;
        node_at(crowd, centre)->centre_number = (uint32_t)plan->centre_count++;
    }
    plan->joint_count += chain->count;
    plan->has_links = plan->has_links || chain->link_out;
    return add_user(crowd, node_at(crowd, chain->joints[0].object), &chain->sees, user_count);
}

hit_status hit_survey(hit_crowd *crowd, uint32_t root, schedule *plan) {
    *plan = (schedule){0};
    for (uint32_t at = root; at; at = next_in_tree(crowd, at, root)) {
        plan->tasks = scratch_for(crowd, SCRATCH_TASKS, plan->task_count + 1, sizeof(task));
        if (!plan->tasks) {
            return HIT_ERROR_OUT_OF_MEMORY;
        }
        plan->tasks[plan->task_count++].object = at;
        hit_inherit_set(crowd, at);
        node *each = node_at(crowd, at);
        each->swung = each->turned_by || node_at(crowd, each->parent)->swung;
        each->carries = false;
        each->centre_number = 0;
    }
    size_t user_count = 0;
    for (size_t i = 0; i < plan->task_count; i++) {
        const node *each = node_at(crowd, plan->tasks[i].object);
        if (each->turned_by && each->joint_number == 0) {
            RETURN_ON_ERROR(
                survey_chain(crowd, chain_at(crowd, each->turned_by), &user_count, plan));
        }
        for (uint32_t cloth = each->first_cloth; cloth; cloth = cloth_at(crowd, cloth)->next) {
            plan->cloth_count++;
            RETURN_ON_ERROR(add_user(crowd, each, &cloth_at(crowd, cloth)->sees, &user_count));
        }
    }
    return number_views(crowd, user_count, plan);
}

// Joints that carry no collider wait for the riders' round. Returns the round in which the last
// rider is in place.
static uint32_t assign_rounds(hit_crowd *crowd, schedule *plan) {
    uint32_t riders_ready = 0;
    for (size_t i = 0; i < plan->task_count; i++) {
        const uint32_t object = plan->tasks[i].object;
        node *each = node_at(crowd, object);
        const node *parent = node_at(crowd, each->parent);
        if (each->turned_by) {
            const uint32_t round =
                later(parent->ready_round, each->carries ? 0 : plan->riders_round);
            plan->tasks[i] =
                (task){round, TURNED, chain_at(crowd, each->turned_by)->sees.view, object};
            each->ready_round = round + 1;
            each->depth = 0;
        } else {
            each->ready_round = parent->ready_round;
            each->depth = parent->depth + 1;
            plan->tasks[i] = (task){each->ready_round, each->depth, 0, object};
        }
        riders_ready = each->carries ? later(riders_ready, each->ready_round) : riders_ready;
    }
    return riders_ready;
}

static void mark_carriers(hit_crowd *crowd, int32_t rider) {
    node *each = node_at(crowd, (size_t)rider);
    for (; each->swung && !each->carries; each = node_at(crowd, each->parent)) {
        each->carries = true;
    }
}

// Carriers meet a rider where it was an update earlier. One that has just been attached was
// somewhere else, or nowhere, so it is put where it would have been. A centre keeps its old place,
// from which its chains follow it. The tasks must still be parents first.
static void place_newcomers(hit_crowd *crowd, const schedule *plan) {
    for (size_t i = 0; i < plan->task_count; i++) {
        const uint32_t object = plan->tasks[i].object;
        node *each = node_at(crowd, object);
        each->newcomer = each->newcomer || node_at(crowd, each->parent)->newcomer;
        if (each->newcomer && !each->centre_number) {
            const hit_transform turned = hit_turned_local(crowd, object);
            const hit_matrix local = matrix_of(&turned);
            placement_at(crowd, object)->world =
                matrix_product(&placement_at(crowd, each->parent)->world, &local);
        }
    }
}

static int by_turn(const void *left, const void *right) {
    const task *a = left, *b = right;
    int order = compare(a->round, b->round);
    order = order ? order : compare(a->depth, b->depth);
    order = order ? order : compare(a->view, b->view);
    return order ? order : compare(a->object, b->object);
}

void hit_order_tasks(hit_crowd *crowd, const worn_colliders *colliders, schedule *plan) {
    for (size_t i = 0; i < colliders->count; i++) {
        mark_carriers(crowd, colliders->joint[i]);
        mark_carriers(crowd, colliders->end_joint[i]);
    }
    plan->riders_round = assign_rounds(crowd, plan);
    if (plan->riders_round) {
        assign_rounds(crowd, plan);
        place_newcomers(crowd, plan);
    }
    for (size_t i = 0; i < plan->task_count; i++) {
        node_at(crowd, plan->tasks[i].object)->newcomer = false;
    }
    qsort(plan->tasks, plan->task_count, sizeof *plan->tasks, by_turn);
}
