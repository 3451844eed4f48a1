// Assets, tag groups and collision components.
#include "character/crowd.h"

static size_t words_needed(const hit_tags *tags) {
    size_t words = HIT_TAG_WORDS;
    while (words && !tags->words[words - 1]) {
        words--;
    }
    return words;
}

hit_status hit_asset_create(hit_crowd *crowd, const hit_tagged_shape *shapes, size_t count,
                            hit_asset *asset) {
    RETURN_ON_ERROR(crowd && asset ? check_arrays(shapes, count) : HIT_ERROR_NULL);
    size_t tag_words = crowd->tag_words;
    for (size_t i = 0; i < count; i++) {
        const size_t words = words_needed(&shapes[i].tags);
        RETURN_ON_ERROR(words ? hit_collider_check(&shapes[i].collider) : HIT_ERROR_NO_TAG);
        tag_words = words > tag_words ? words : tag_words;
    }
    hit_tagged_shape *copy = hit_allocate(&crowd->allocator, count, sizeof *copy);
    uint32_t index = 0;
    const hit_status status =
        copy ? hit_pool_take(&crowd->allocator, &crowd->assets, &index) : HIT_ERROR_OUT_OF_MEMORY;
    if (status != HIT_OK) {
        hit_release(&crowd->allocator, copy);
        return status;
    }
    for (size_t i = 0; i < count; i++) {
        copy[i] = shapes[i];
    }
    *asset_at(crowd, index) = (asset_record){.shapes = copy, .count = count};
    crowd->tag_words = tag_words;
    *asset = HANDLE(hit_asset, crowd->assets, index);
    return HIT_OK;
}

hit_status hit_asset_destroy(hit_crowd *crowd, hit_asset asset) {
    RETURN_ON_ERROR(CHECK_HANDLE(crowd, assets, asset));
    asset_record *record = asset_at(crowd, asset.index);
    if (record->holders) {
        return HIT_ERROR_IN_USE;
    }
    hit_release(&crowd->allocator, record->shapes);
    record->shapes = NULL;
    hit_pool_give_back(&crowd->assets, asset.index);
    return HIT_OK;
}

hit_status hit_group_create(hit_crowd *crowd, const hit_tags *tags, hit_group *group) {
    if (!crowd || !tags || !group) {
        return HIT_ERROR_NULL;
    }
    uint32_t index = 0;
    RETURN_ON_ERROR(hit_pool_take(&crowd->allocator, &crowd->groups, &index));
    *group_at(crowd, index) = *tags;
    *group = HANDLE(hit_group, crowd->groups, index);
    return HIT_OK;
}

static bool uses_group(const character *each, uint32_t group) {
    for (size_t i = 0; i < each->sight_count; i++) {
        for (size_t j = 0; j < each->sights[i].group_count; j++) {
            if (each->sights[i].groups[j] == group) {
                return true;
            }
        }
    }
    return false;
}

hit_status hit_group_set(hit_crowd *crowd, hit_group group, const hit_tags *tags) {
    RETURN_ON_ERROR(tags ? CHECK_HANDLE(crowd, groups, group) : HIT_ERROR_NULL);
    *group_at(crowd, group.index) = *tags;
    for (uint32_t i = 1; i < crowd->characters.slots; i++) {
        character *each = character_at(crowd, i);
        each->must_gather = each->must_gather || uses_group(each, group.index);
    }
    return HIT_OK;
}

hit_status hit_check_groups(const hit_crowd *crowd, const hit_group *groups, size_t count) {
    RETURN_ON_ERROR(check_arrays(groups, count));
    for (size_t i = 0; i < count; i++) {
        RETURN_ON_ERROR(CHECK_HANDLE(crowd, groups, groups[i]));
    }
    return HIT_OK;
}

hit_status hit_copy_sight(hit_crowd *crowd, const hit_collides_with *from, sight *to) {
    RETURN_ON_ERROR(IS_NONE(from->object) ? HIT_OK : CHECK_HANDLE(crowd, objects, from->object));
    RETURN_ON_ERROR(hit_check_groups(crowd, from->groups, from->group_count));
    uint32_t *groups = hit_allocate(&crowd->allocator, from->group_count, sizeof *groups);
    if (!groups) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < from->group_count; i++) {
        groups[i] = from->groups[i].index;
    }
    *to = (sight){from->object, groups, .group_count = from->group_count};
    return HIT_OK;
}

void hit_drop_component(hit_crowd *crowd, node *holder) {
    for (size_t i = 0; holder->collision && i < holder->collision->asset_count; i++) {
        asset_at(crowd, holder->collision->assets[i].index)->holders--;
    }
    hit_release(&crowd->allocator, holder->collision);
    holder->collision = NULL;
}

static hit_status make_component(hit_crowd *crowd, const hit_collision *from, component **result) {
    RETURN_ON_ERROR(check_arrays(from->assets, from->asset_count));
    for (size_t i = 0; i < from->asset_count; i++) {
        RETURN_ON_ERROR(CHECK_HANDLE(crowd, assets, from->assets[i]));
    }
    component *made =
        hit_allocate(&crowd->allocator, 1, sizeof *made + from->asset_count * sizeof(hit_asset));
    if (!made) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    *made = (component){.priority = from->priority, .disabled = from->disabled};
    for (size_t i = 0; i < from->asset_count; i++) {
        asset_record *asset = asset_at(crowd, from->assets[i].index);
        if (!asset->listed) {
            asset->listed = true;
            asset->holders++;
            made->assets[made->asset_count++] = from->assets[i];
        }
    }
    for (size_t i = 0; i < made->asset_count; i++) {
        asset_at(crowd, made->assets[i].index)->listed = false;
    }
    *result = made;
    return HIT_OK;
}

hit_status hit_object_set_collision(hit_crowd *crowd, hit_object object,
                                    const hit_collision *collision) {
    RETURN_ON_ERROR(CHECK_HANDLE(crowd, objects, object));
    component *made = NULL;
    RETURN_ON_ERROR(collision ? make_component(crowd, collision, &made) : HIT_OK);
    node *holder = node_at(crowd, object.index);
    character *owner = character_of(crowd, object.index);
    // A component that comes or goes joins or parts connected sets, and so the views of a rig.
    if (!made != !holder->collision) {
        hit_drop_rig(crowd, owner);
    }
    hit_drop_component(crowd, holder);
    holder->collision = made;
    owner->must_gather = true;
    return HIT_OK;
}

hit_status hit_object_collision(const hit_crowd *crowd, hit_object object,
                                hit_collision *collision) {
    RETURN_ON_ERROR(collision ? CHECK_HANDLE(crowd, objects, object) : HIT_ERROR_NULL);
    const component *held = node_at(crowd, object.index)->collision;
    if (!held) {
        return HIT_ERROR_INDEX;
    }
    *collision = (hit_collision){held->assets, held->asset_count, held->priority, held->disabled};
    return HIT_OK;
}
