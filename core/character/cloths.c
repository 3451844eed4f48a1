// Making, reading and destroying cloths.
#include <string.h>

#include "character/crowd.h"
#include "character/space.h"

hit_status hit_cloth_create(hit_crowd *crowd, const hit_cloth_def *def, hit_cloth *cloth) {
    RETURN_ON_ERROR(def && cloth ? CHECK_HANDLE(crowd, sheets, def->sheet) : HIT_ERROR_NULL);
    RETURN_ON_ERROR(CHECK_HANDLE(crowd, objects, def->joint));
    node *joint = node_at(crowd, def->joint.index);
    sheet_record *sheet = sheet_at(crowd, def->sheet.index);
    cloth_record made = {.sheet = def->sheet.index, .next = joint->first_cloth};
    RETURN_ON_ERROR(hit_copy_sight(crowd, &def->collides_with, &made.sees));
    made.state = hit_allocate(&crowd->allocator, 1, cloth_bytes(sheet->grid));
    uint32_t index = 0;
    const hit_status status = made.state ? hit_pool_take(&crowd->allocator, &crowd->cloths, &index)
                                         : HIT_ERROR_OUT_OF_MEMORY;
    if (status != HIT_OK) {
        hit_release(&crowd->allocator, made.state);
        hit_release(&crowd->allocator, made.sees.groups);
        return status;
    }
    memset(made.state, 0, cloth_bytes(sheet->grid));
    *made.state =
        (cloth_state){sheet->grid, (int32_t)def->joint.index, .resting = true,
                      .touched = (void *)(made.state->particles + 6 * sheet->grid->slots)};
    hit_drop_rig(crowd, character_of(crowd, def->joint.index));
    *cloth_at(crowd, index) = made;
    joint->first_cloth = index;
    sheet->users++;
    *cloth = HANDLE(hit_cloth, crowd->cloths, index);
    return HIT_OK;
}

void hit_drop_cloth(hit_crowd *crowd, uint32_t index) {
    const cloth_record *cloth = cloth_at(crowd, index);
    const uint32_t joint = (uint32_t)cloth->state->joint;
    hit_drop_rig(crowd, character_of(crowd, joint));
    uint32_t *link = &node_at(crowd, joint)->first_cloth;
    while (*link != index) {
        link = &cloth_at(crowd, *link)->next;
    }
    *link = cloth->next;
    sheet_at(crowd, cloth->sheet)->users--;
    hit_release(&crowd->allocator, cloth->state);
    hit_release(&crowd->allocator, cloth->sees.groups);
    hit_pool_give_back(&crowd->cloths, index);
}

hit_status hit_cloth_destroy(hit_crowd *crowd, hit_cloth cloth) {
    RETURN_ON_ERROR(CHECK_HANDLE(crowd, cloths, cloth));
    hit_drop_cloth(crowd, cloth.index);
    return HIT_OK;
}

hit_status hit_cloth_positions(const hit_crowd *crowd, hit_cloth cloth, hit_vec3 *positions) {
    RETURN_ON_ERROR(positions ? CHECK_HANDLE(crowd, cloths, cloth) : HIT_ERROR_NULL);
    const cloth_state *state = cloth_at(crowd, cloth.index)->state;
    const weave *grid = state->sheet;
    for (size_t row = 0; row < grid->rows; row++) {
        for (size_t column = 0; column < grid->columns; column++) {
            *positions++ = take_vec3(state->particles + weave_slot(grid, column, row), grid->slots);
        }
    }
    return HIT_OK;
}
