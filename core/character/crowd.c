// Making and destroying a crowd.
#include "character/crowd.h"

#include "character/space.h"

hit_status hit_crowd_create(const hit_allocator *allocator, hit_crowd **crowd) {
    if (!crowd) {
        return HIT_ERROR_NULL;
    }
    const hit_allocator source = allocator ? *allocator : (hit_allocator){0};
    hit_crowd *made = hit_allocate(&source, 1, sizeof *made);
    if (!made) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    *made = (hit_crowd){.allocator = source,
                        .objects.item_bytes = sizeof(node),
                        .characters.item_bytes = sizeof(character),
                        .assets.item_bytes = sizeof(asset_record),
                        .groups.item_bytes = sizeof(hit_tags),
                        .chains.item_bytes = sizeof(chain_record),
                        .sheets.item_bytes = sizeof(sheet_record),
                        .cloths.item_bytes = sizeof(cloth_record),
                        .tag_words = 1};
    if (!hit_buffer_reserve(&source, &made->placements, 1, sizeof(placement))) {
        hit_release(&source, made);
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    *placement_at(made, 0) = unmoved;
    *crowd = made;
    return HIT_OK;
}

void hit_crowd_destroy(hit_crowd *crowd) {
    if (!crowd) {
        return;
    }
    const hit_allocator source = crowd->allocator;
    for (uint32_t i = 1; i < crowd->characters.slots; i++) {
        if (pool_is_taken(&crowd->characters, i)) {
            hit_object_destroy(crowd,
                               HANDLE(hit_object, crowd->objects, character_at(crowd, i)->root));
        }
    }
    for (uint32_t i = 1; i < crowd->assets.slots; i++) {
        hit_release(&source, asset_at(crowd, i)->shapes);
    }
    for (uint32_t i = 1; i < crowd->sheets.slots; i++) {
        hit_release(&source, sheet_at(crowd, i)->grid);
    }
    pool *const pools[] = {&crowd->objects, &crowd->characters, &crowd->assets, &crowd->groups,
                           &crowd->chains,  &crowd->sheets,     &crowd->cloths, NULL};
    for (size_t i = 0; pools[i]; i++) {
        hit_pool_free(&source, pools[i]);
    }
    for (size_t i = 0; i < SCRATCH_COUNT; i++) {
        hit_release(&source, crowd->scratch[i].items);
    }
    hit_release(&source, crowd->locals.items);
    hit_release(&source, crowd->placements.items);
    hit_release(&source, crowd);
}

hit_crowd_counts hit_crowd_count(const hit_crowd *crowd) {
    return crowd ? crowd->counts : (hit_crowd_counts){0};
}
