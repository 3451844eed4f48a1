// Compiling a character into the rows that the kernels run.
#include "character/schedule.h"
#include "character/space.h"

enum { ROW_FLOATS = sizeof(joint_row) / sizeof(float) };

// How many tasks from `first` on share a row.
static size_t row_length(const schedule *plan, size_t first) {
    const task *tasks = plan->tasks + first;
    size_t count = 1;
    while (count < ROW && first + count < plan->task_count && tasks[count].round == tasks->round &&
           tasks[count].depth == tasks->depth) {
        count++;
    }
    return count;
}

// A rig's arrays, while they can be written.
typedef struct rig_parts {
    rig *head;
    rig_round *rounds;
    pose_row *pose_rows;
    joint_row *joint_rows;
    link_row *link_rows;
    int32_t *centres;
    hit_matrix *drifts;
    cloth_state **cloths;
    sight *sights;
    size_t round_count, pose_row_count, joint_row_count;
} rig_parts;

static void count_rows(const schedule *plan, rig_parts *parts) {
    for (size_t i = 0; i < plan->task_count; i += row_length(plan, i)) {
        ++*(plan->tasks[i].depth == TURNED ? &parts->joint_row_count : &parts->pose_row_count);
        parts->round_count = plan->tasks[i].round + 1;
    }
}

static void lay_out(carver *block, const schedule *plan, rig_parts *parts) {
    parts->head = carve(block, 1, sizeof(rig));
    parts->rounds = carve(block, parts->round_count, sizeof(rig_round));
    parts->cloths = carve(block, plan->cloth_count, sizeof(void *));
    parts->centres = carve(block, round_up(plan->centre_count, ROW), sizeof(int32_t));
    parts->drifts = carve(block, plan->centre_count, sizeof(hit_matrix));
    parts->pose_rows = carve(block, parts->pose_row_count, sizeof(pose_row));
    parts->joint_rows = carve(block, parts->joint_row_count, sizeof(joint_row));
    parts->link_rows =
        plan->has_links ? carve(block, parts->joint_row_count, sizeof(link_row)) : NULL;
    parts->sights = carve(block, plan->sight_count, sizeof(sight));
}

static void fill_pose_row(const hit_crowd *crowd, const task *tasks, size_t count, pose_row *row) {
    row->first = ROW - count;
    for (size_t lane = 0; lane < ROW; lane++) {
        const uint32_t object = tasks[lane < row->first ? 0 : lane - row->first].object;
        row->object[lane] = (int32_t)object;
        row->parent[lane] = (int32_t)node_at(crowd, object)->parent;
    }
}

static void fill_joint_row(const hit_crowd *crowd, const task *tasks, size_t count, rig *into) {
    const size_t number = into->joint_row_count++;
    joint_row *row = &into->joint_rows[number];
    row->first = ROW - count;
    for (size_t lane = 0; lane < ROW; lane++) {
        const task *each = &tasks[lane < row->first ? 0 : lane - row->first];
        const node *turned = node_at(crowd, each->object);
        const chain_record *chain = chain_at(crowd, turned->turned_by);
        chain_joint *joint = joint_of(crowd, turned);
        joint->place = (uint32_t)(number * ROW + lane);
        put_vec3(row->tail[0] + lane, ROW, joint->tail);
        put_vec3(row->previous[0] + lane, ROW, joint->previous);
        put_vec3(row->gravity[0] + lane, ROW, joint->spring.gravity);
        put_vec3(row->bone[0] + lane, ROW, joint->bone);
        row->inertia[lane] = 1 - joint->spring.drag;
        row->stiffness[lane] = joint->spring.stiffness;
        row->radius[lane] = joint->spring.radius;
        row->object[lane] = (int32_t)each->object;
        row->parent[lane] = (int32_t)turned->parent;
        row->view[lane] = lane < row->first ? 0 : (int32_t)each->view;
        row->centre[lane] = (int32_t)node_at(crowd, hit_centre_of(crowd, chain))->centre_number;
        row->lagging[lane] = chain->lagging_length ? (int32_t)joint->next : 0;
        row->resting[lane] = joint->resting;
        row->length[lane] = joint->length;
        into->any_lagging = into->any_lagging || chain->lagging_length;
        into->any_resting = into->any_resting || joint->resting;
    }
    for (size_t lane = ROW; lane-- > 0;) {
        const bool runs_on = lane + 1 < ROW && row->view[lane + 1] == row->view[lane];
        row->view_end[lane] = runs_on ? row->view_end[lane + 1] : (uint8_t)(lane + 1);
    }
}

// Every round up to the last has a task.
static void fill_rows(const hit_crowd *crowd, const schedule *plan, const rig_parts *parts) {
    uint32_t poses_end = 0;
    for (size_t i = 0, count = 0; i < plan->task_count; i += count) {
        const task *first = &plan->tasks[i];
        count = row_length(plan, i);
        if (first->depth == TURNED) {
            fill_joint_row(crowd, first, count, parts->head);
        } else {
            fill_pose_row(crowd, first, count, &parts->pose_rows[poses_end++]);
        }
        parts->rounds[first->round] =
            (rig_round){poses_end, (uint32_t)parts->head->joint_row_count};
    }
}

static void link_one_way(link_row *rows, size_t side, uint32_t from, uint32_t to, float spacing,
                         float stiffness) {
    link_row *row = &rows[from / ROW];
    row->other[side][from % ROW] = (int32_t)(to / ROW * ROW_FLOATS + to % ROW);
    row->spacing[side][from % ROW] = spacing;
    row->stiffness[side][from % ROW] = stiffness;
}

static void fill_link(const hit_crowd *crowd, const node *turned, link_row *rows) {
    const chain_record *chain = chain_at(crowd, turned->turned_by);
    const chain_record *next = chain_at(crowd, chain->link_out);
    if (turned->joint_number >= next->count ||
        node_at(crowd, next->joints[0].object)->character != turned->character) {
        return;
    }
    const chain_joint *own = joint_of(crowd, turned), *other = &next->joints[turned->joint_number];
    link_one_way(rows, 1, own->place, other->place, own->spacing, chain->link_stiffness);
    link_one_way(rows, 0, other->place, own->place, own->spacing, chain->link_stiffness);
}

// Links, centres and cloths. The costs are in units of one object's pose.
static void fill_attachments(const hit_crowd *crowd, const schedule *plan, const rig_parts *parts,
                             character *owner) {
    owner->joint_count = plan->joint_count;
    owner->particle_count = 0;
    owner->cost = plan->task_count + 4 * plan->joint_count;
    for (size_t i = 0; i < plan->task_count; i++) {
        const node *each = node_at(crowd, plan->tasks[i].object);
        if (each->turned_by && plan->has_links) {
            fill_link(crowd, each, parts->link_rows);
        }
        if (each->centre_number) {
            parts->centres[each->centre_number] = (int32_t)plan->tasks[i].object;
        }
        for (uint32_t at = each->first_cloth; at; at = cloth_at(crowd, at)->next) {
            cloth_state *cloth = cloth_at(crowd, at)->state;
            cloth->view = cloth_at(crowd, at)->sees.view;
            owner->cloth = parts->cloths[parts->head->cloth_count++] = cloth;
            owner->cloth_bytes = cloth_bytes(cloth->sheet);
            owner->particle_count += cloth->sheet->columns * cloth->sheet->rows;
            owner->cost += cloth->sheet->slots * (size_t)(cloth->sheet->iterations + 4) / 2;
        }
    }
    for (size_t i = plan->centre_count; i % ROW != 0; i++) {
        parts->centres[i] = parts->centres[i - 1];
    }
}

// Objects that were made together lie together. Equipment that came later is left out.
static void find_objects(const schedule *plan, character *owner) {
    owner->object_span = 0;
    for (size_t i = 0; i < plan->task_count; i++) {
        const uint32_t after_root = plan->tasks[i].object - owner->root;
        if (after_root < 2 * plan->task_count && after_root >= owner->object_span) {
            owner->object_span = after_root + 1;
        }
    }
}

static void wear(hit_crowd *crowd, character *owner, const gathered *result) {
    hit_release(&crowd->allocator, owner->outfit_memory);
    owner->outfit_memory = result->memory;
    owner->outfit_bytes = result->bytes;
    owner->compiled->worn = result->worn;
    owner->has_riders = result->has_riders;
    owner->collider_count = result->worn.colliders.count;
    owner->must_gather = false;
}

static hit_status build(hit_crowd *crowd, const schedule *plan, character *owner) {
    rig_parts parts = {0};
    count_rows(plan, &parts);
    if (parts.joint_row_count > INT32_MAX / ROW_FLOATS) {
        return HIT_ERROR_TOO_MANY;
    }
    carver block = {0};
    lay_out(&block, plan, &parts);
    if (!hit_carver_allocate(&crowd->allocator, &block)) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    lay_out(&block, plan, &parts);
    *parts.head = (rig){.rounds = parts.rounds,
                        .pose_rows = parts.pose_rows,
                        .joint_rows = parts.joint_rows,
                        .link_rows = parts.link_rows,
                        .round_count = parts.round_count,
                        .riders_round = plan->riders_round,
                        .centres = parts.centres,
                        .drifts = parts.drifts,
                        .centre_count = plan->centre_count,
                        .cloths = parts.cloths};
    fill_rows(crowd, plan, &parts);
    fill_attachments(crowd, plan, &parts, owner);
    for (size_t i = 0; i < plan->sight_count; i++) {
        parts.sights[i] = plan->sights[i];
    }
    owner->compiled = parts.head;
    owner->rig_bytes = block.used;
    find_objects(plan, owner);
    owner->sights = parts.sights;
    owner->sight_count = plan->sight_count;
    return HIT_OK;
}

hit_status hit_refresh_rig(hit_crowd *crowd, const hit_tuning *tuning, uint32_t index) {
    character *owner = character_at(crowd, index);
    gathered result;
    // Other colliders need no other order of work, unless some ride on chains.
    if (owner->compiled && !owner->has_riders) {
        RETURN_ON_ERROR(
            hit_gather_outfit(crowd, tuning, owner->sights, owner->sight_count, &result));
        wear(crowd, owner, &result);
        if (!result.has_riders) {
            return HIT_OK;
        }
    }
    hit_drop_rig(crowd, owner);
    schedule plan;
    RETURN_ON_ERROR(hit_survey(crowd, owner->root, &plan));
    RETURN_ON_ERROR(hit_gather_outfit(crowd, tuning, plan.sights, plan.sight_count, &result));
    hit_order_tasks(crowd, &result.worn.colliders, &plan);
    const hit_status status = build(crowd, &plan, owner);
    if (status == HIT_OK) {
        wear(crowd, owner, &result);
    } else {
        hit_release(&crowd->allocator, result.memory);
    }
    return status;
}

void hit_drop_rig(hit_crowd *crowd, character *owner) {
    if (!owner->compiled) {
        return;
    }
    for (size_t i = 0; i < owner->compiled->joint_row_count; i++) {
        joint_row *row = &owner->compiled->joint_rows[i];
        for (size_t lane = row->first; lane < ROW; lane++) {
            chain_joint *joint = joint_of(crowd, node_at(crowd, (size_t)row->object[lane]));
            joint->tail = take_vec3(row->tail[0] + lane, ROW);
            joint->previous = take_vec3(row->previous[0] + lane, ROW);
            joint->length = row->length[lane];
            joint->resting = row->resting[lane] != 0;
        }
    }
    hit_release(&crowd->allocator, owner->compiled);
    hit_release(&crowd->allocator, owner->outfit_memory);
    *owner = (character){.root = owner->root};
}
