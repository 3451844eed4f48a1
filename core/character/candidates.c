// Telling a user what an object gathers, and why the other shapes lost.
#include "character/connected_set.h"
#include "character/space.h"
#include "kernels/character/character_kernels.h"
#include "lanes/float_mode.h"

static hit_status list_set_of(hit_crowd *crowd, hit_object object, connected_set *set) {
    return hit_list_set(crowd, hit_tuning_backend(NULL, HIT_FAMILY_GATHER),
                        hit_find_set_top(crowd, object.index), set);
}

static void find_winners(const hit_crowd *crowd, const connected_set *set,
                         hit_object winners[HIT_MAX_TAGS]) {
    for (size_t tag = 0; tag < HIT_MAX_TAGS; tag++) {
        winners[tag] = (hit_object){0};
    }
    for (size_t w = 0; w < set->tag_words; w++) {
        for (size_t i = set->count; i-- > 0;) {
            for (uint32_t left = set->won[w * set->count + i]; left; left &= left - 1) {
                winners[32 * w + (size_t)__builtin_ctz(left)] =
                    HANDLE(hit_object, crowd->objects, set->shapes[i].object);
            }
        }
    }
}

hit_status hit_object_tag_winners(hit_crowd *crowd, hit_object object,
                                  hit_object winners[HIT_MAX_TAGS]) {
    RETURN_ON_ERROR(winners ? CHECK_HANDLE(crowd, objects, object) : HIT_ERROR_NULL);
    connected_set set;
    RETURN_ON_ERROR(list_set_of(crowd, object, &set));
    find_winners(crowd, &set, winners);
    return HIT_OK;
}

static hit_collider collider_from(const ready_collider *ready) {
    hit_collider placed = {.kind = ready->kind, ready->origin, .rotation = {0, 0, 0, 1}};
    const ready_axis axis = ready->axis;
    if (ready->kind == HIT_COLLIDER_OBB) {
        placed.rotation = rotation_to(axis.unit, ready->box_y.unit, ready->box_z.unit);
        placed.half_extents = (hit_vec3){axis.length, ready->box_y.length, ready->box_z.length};
    } else if (ready->kind == HIT_COLLIDER_PLANE) {
        placed.normal = axis.unit;
    } else if (ready->kind == HIT_COLLIDER_SPHERE || ready->kind == HIT_COLLIDER_INSIDE_SPHERE) {
        placed.radius = ready->radius;
    } else {
        const float end_radius = ready->taper.radius + ready->taper.sine * axis.length;
        placed.radius = ready->taper.radius;
        placed.end = point_along(ready->origin, axis.unit, axis.length);
        placed.end_radius = end_radius > 0 ? end_radius : 0;
    }
    return placed;
}

static hit_collider placed_in_world(const hit_crowd *crowd, const set_shape *shape) {
    int32_t joint = 0, end_joint = 0;
    hit_shape_joints(crowd, shape, &joint, &end_joint);
    ready_collider ready;
    const worn_colliders one = {1, &shape->source->collider, &joint, &end_joint, &ready};
    collider_kernels_of(hit_backend_at(0))->place(&one, placement_at(crowd, 0));
    return collider_from(&ready);
}

static hit_candidate judge(const hit_crowd *crowd, const connected_set *set, size_t place,
                           const hit_tags *wanted, const hit_object *winners) {
    const set_shape *shape = &set->shapes[place];
    hit_candidate result = {.object = HANDLE(hit_object, crowd->objects, shape->object),
                            .asset = HANDLE(hit_asset, crowd->assets, shape->asset),
                            .shape =
                                (uint32_t)(shape->source - asset_at(crowd, shape->asset)->shapes),
                            .fate = HIT_DISABLED,
                            .placed = placed_in_world(crowd, shape)};
    if (node_at(crowd, shape->object)->collision->disabled) {
        return result;
    }
    for (size_t w = set->tag_words; w-- > 0;) {
        result.won.words[w] = set->won[w * set->count + place];
        const uint32_t lost =
            shape->source->tags.words[w] & wanted->words[w] & ~result.won.words[w];
        if (lost) {
            result.overridden_by = winners[32 * w + (size_t)__builtin_ctz(lost)];
        }
    }
    result.fate = won_any(set, place, wanted)     ? HIT_GATHERED
                  : IS_NONE(result.overridden_by) ? HIT_NOT_IN_GROUPS
                                                  : HIT_OVERRIDDEN;
    return result;
}

hit_status hit_object_gather(hit_crowd *crowd, hit_object object, const hit_group *groups,
                             size_t group_count, hit_candidate *candidates, size_t capacity,
                             size_t *count) {
    RETURN_ON_ERROR(count ? check_arrays(candidates, capacity) : HIT_ERROR_NULL);
    RETURN_ON_ERROR(CHECK_HANDLE(crowd, objects, object));
    RETURN_ON_ERROR(hit_check_groups(crowd, groups, group_count));
    hit_tags wanted;
    for (size_t w = 0; w < HIT_TAG_WORDS; w++) {
        wanted.words[w] = group_count ? 0 : UINT32_MAX;
        for (size_t i = 0; i < group_count; i++) {
            wanted.words[w] |= group_at(crowd, groups[i].index)->words[w];
        }
    }
    connected_set set;
    RETURN_ON_ERROR(list_set_of(crowd, object, &set));
    hit_object winners[HIT_MAX_TAGS];
    find_winners(crowd, &set, winners);
    const float_mode host = enter_float_mode();
    for (size_t i = 0; i < set.count && i < capacity; i++) {
        candidates[i] = judge(crowd, &set, i, &wanted, winners);
    }
    leave_float_mode(host);
    *count = set.count;
    return HIT_OK;
}
