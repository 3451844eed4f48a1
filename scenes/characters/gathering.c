#include "scenes/characters/gathering.h"

#include "scenes/base/allocate.h"

bool gather_for(const troupe *players, hit_object object, const hit_group *groups,
                size_t group_count, gathering *found, failure *why) {
    for (;;) {
        const hit_status status =
            hit_object_gather(troupe_crowd(players), object, groups, group_count, found->candidates,
                              found->capacity, &found->count);
        if (status != HIT_OK) {
            return fail(why, "%s", hit_status_message(status));
        }
        if (found->count <= found->capacity) {
            return true;
        }
        found->candidates =
            reserve(found->candidates, &found->capacity, found->count, sizeof *found->candidates);
    }
}

const cast_shape *candidate_shape(const troupe *players, const cast *description,
                                  const hit_candidate *candidate) {
    return &description->assets[troupe_asset_index(players, candidate->asset)]
                .shapes[candidate->shape];
}
