// Gathering a character's colliders for each of its views.
#include "character/connected_set.h"

typedef struct picked_collider {
    const hit_collider *local;
    int32_t joint, end_joint;
} picked_collider;

// An outfit in the making, in the crowd's scratch space.
typedef struct fitting {
    view *views; // from view 1 on
    picked_collider *picked;
    uint32_t *seen;
    size_t view_count, picked_count, seen_count;
} fitting;

static hit_status fill_view(hit_crowd *crowd, const connected_set *set, const sight *sees,
                            uint32_t number, fitting *fit) {
    fit->picked =
        scratch_for(crowd, SCRATCH_PICKED, fit->picked_count + set->count, sizeof *fit->picked);
    fit->seen = scratch_for(crowd, SCRATCH_SEEN, fit->seen_count + set->count, sizeof *fit->seen);
    if (!fit->picked || !fit->seen) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    const size_t begin = fit->seen_count;
    for (size_t group = 0; group < sees->group_count; group++) {
        const hit_tags *tags = group_at(crowd, sees->groups[group]);
        for (size_t i = 0; i < set->count; i++) {
            set_shape *shape = &set->shapes[i];
            if (!won_any(set, i, tags) || shape->last_view == number) {
                continue;
            }
            if (shape->last_view == 0) {
                shape->collider = (uint32_t)fit->picked_count;
                picked_collider *picked = &fit->picked[fit->picked_count++];
                picked->local = &shape->source->collider;
                hit_shape_joints(crowd, shape, &picked->joint, &picked->end_joint);
            }
            shape->last_view = number;
            fit->seen[fit->seen_count++] = shape->collider;
        }
    }
    fit->views[number - 1] = (view){begin, fit->seen_count};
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
            views[i + 1] = fit->views[i];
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

hit_status hit_gather_outfit(hit_crowd *crowd, const hit_tuning *tuning, const sight *sights,
                             size_t sight_count, gathered *result) {
    fitting fit = {scratch_for(crowd, SCRATCH_VIEWS, sight_count, sizeof(view)),
                   .view_count = sight_count};
    if (!fit.views) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    const hit_backend *backend = hit_tuning_backend(tuning, HIT_FAMILY_CHARACTERS);
    connected_set set;
    for (uint32_t i = 0; i < sight_count; i++) {
        if (i == 0 || sights[i].set_top != sights[i - 1].set_top) {
            RETURN_ON_ERROR(hit_list_set(crowd, backend, sights[i].set_top, &set));
        }
        RETURN_ON_ERROR(fill_view(crowd, &set, &sights[i], i + 1, &fit));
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
