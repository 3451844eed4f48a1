// Gathering a character's colliders for each of its views.
#include <stdlib.h>

#include "character/connected_set.h"

typedef struct pending_view {
    uint32_t top, number; // of its connected set, and of the view
    view seen;
} pending_view;

typedef struct picked_collider {
    const hit_collider *local;
    int32_t joint, end_joint;
} picked_collider;

// An outfit in the making, in the crowd's scratch space.
typedef struct fitting {
    pending_view *views;
    picked_collider *picked;
    uint32_t *seen;
    size_t view_count, picked_count, seen_count;
} fitting;

static int by_set(const void *left, const void *right) {
    const pending_view *a = left, *b = right;
    if (a->top != b->top) {
        return a->top < b->top ? -1 : 1;
    }
    return (a->number > b->number) - (a->number < b->number);
}

static hit_status fill_view(hit_crowd *crowd, const connected_set *set, const sight *sees,
                            pending_view *filled, fitting *fit) {
    fit->picked =
        scratch_for(crowd, SCRATCH_PICKED, fit->picked_count + set->count, sizeof *fit->picked);
    fit->seen = scratch_for(crowd, SCRATCH_SEEN, fit->seen_count + set->count, sizeof *fit->seen);
    if (!fit->picked || !fit->seen) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    filled->seen.begin = fit->seen_count;
    for (size_t group = 0; group < sees->group_count; group++) {
        const hit_tags *tags = group_at(crowd, sees->groups[group]);
        for (size_t i = 0; i < set->count; i++) {
            set_shape *shape = &set->shapes[i];
            if (!won_any(set, i, tags) || shape->last_view == filled->number) {
                continue;
            }
            if (shape->last_view == 0) {
                shape->collider = (uint32_t)fit->picked_count;
                picked_collider *picked = &fit->picked[fit->picked_count++];
                picked->local = &shape->source->collider;
                hit_shape_joints(crowd, shape, &picked->joint, &picked->end_joint);
            }
            shape->last_view = filled->number;
            fit->seen[fit->seen_count++] = shape->collider;
        }
    }
    filled->seen.end = fit->seen_count;
    return fit->picked_count <= INT32_MAX - ROW ? HIT_OK : HIT_ERROR_TOO_MANY;
}

static outfit lay_out(carver *block, const fitting *fit) {
    const size_t count = fit->picked_count, padded = round_up(count, ROW);
    view *views = carve(block, fit->view_count + 1, sizeof *views);
    uint32_t *seen = carve(block, fit->seen_count, sizeof *seen);
    int32_t *joint = carve(block, padded, sizeof *joint);
    int32_t *end_joint = carve(block, padded, sizeof *end_joint);
    hit_collider *local = carve(block, count, sizeof *local);
    ready_collider *ready = carve(block, count, sizeof *ready);
    if (block->memory) {
        for (size_t i = 0; i < fit->view_count; i++) {
            views[fit->views[i].number] = fit->views[i].seen;
        }
        for (size_t i = 0; i < fit->seen_count; i++) {
            seen[i] = fit->seen[i];
        }
        for (size_t i = 0; i < padded; i++) {
            const size_t place = i < count ? i : count - 1;
            local[place] = *fit->picked[place].local;
            joint[i] = fit->picked[place].joint;
            end_joint[i] = fit->picked[place].end_joint;
        }
    }
    return (outfit){{count, local, joint, end_joint, ready}, views, seen};
}

hit_status hit_gather_outfit(hit_crowd *crowd, const hit_tuning *tuning, uint32_t owner,
                             const sight *sights, size_t sight_count, gathered *result) {
    fitting fit = {scratch_for(crowd, SCRATCH_VIEWS, sight_count, sizeof(pending_view)),
                   .view_count = sight_count};
    if (!fit.views) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < sight_count; i++) {
        const hit_object object = sights[i].object;
        const bool here =
            IS_LIVE(crowd->objects, object) && node_at(crowd, object.index)->character == owner;
        fit.views[i] = (pending_view){here ? hit_set_top(crowd, object.index) : 0, .number = i + 1};
    }
    qsort(fit.views, sight_count, sizeof *fit.views, by_set);

    const hit_backend *backend = hit_tuning_backend(tuning, HIT_FAMILY_CHARACTERS);
    connected_set set;
    for (size_t i = 0; i < sight_count; i++) {
        pending_view *each = &fit.views[i];
        if (i == 0 || each->top != fit.views[i - 1].top) {
            RETURN_ON_ERROR(hit_list_set(crowd, backend, each->top, &set));
        }
        RETURN_ON_ERROR(fill_view(crowd, &set, &sights[each->number - 1], each, &fit));
    }

    carver block = {0};
    lay_out(&block, &fit);
    if (!hit_carver_allocate(&crowd->allocator, &block)) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    const outfit worn = lay_out(&block, &fit);
    *result = (gathered){worn, block.memory, block.used, false};
    for (size_t i = 0; i < fit.picked_count; i++) {
        result->has_riders = result->has_riders ||
                             node_at(crowd, (size_t)fit.picked[i].joint)->swung ||
                             node_at(crowd, (size_t)fit.picked[i].end_joint)->swung;
    }
    return HIT_OK;
}
