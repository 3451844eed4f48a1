// A crowd's life, and its update.
#include "character/crowd.h"

#include "backend/team.h"
#include "character/space.h"
#include "kernels/character/character_kernels.h"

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

// Records that were given back hold no memory, so every slot can be treated alike.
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

typedef struct update {
    hit_crowd *crowd;
    const hit_tuning *tuning;
    const hit_backend *backend;
    float dt;
    size_t cost; // of all characters
    hit_status status;
} update;

// This alone allocates, so it stays on the calling thread.
static void gather_stage(worker *self, void *job) {
    update *work = job;
    hit_crowd *crowd = work->crowd;
    hit_crowd_counts counts = {0};
    hit_stage_begin(self, "gather");
    for (uint32_t i = 1; i < crowd->characters.slots && work->status == HIT_OK; i++) {
        const character *each = character_at(crowd, i);
        if (!each->root) {
            continue;
        }
        if (!each->compiled || each->must_gather) {
            work->status = hit_refresh_rig(crowd, work->tuning, i);
            counts.characters_gathered++;
        }
        counts.characters++;
        counts.colliders += each->collider_count;
        counts.chain_joints += each->joint_count;
        counts.cloth_particles += each->particle_count;
        work->cost += each->cost;
    }
    if (work->status == HIT_OK) {
        hit_sheets_set_step(crowd, work->dt);
        crowd->counts = counts;
    }
    hit_stage_end(self);
}

// A run of characters that costs about as much as each other worker's.
static item_range share_by_cost(const worker *self, const update *work) {
    const hit_crowd *crowd = work->crowd;
    if (self->team_size == 1) {
        return (item_range){1, crowd->characters.slots};
    }
    const item_range costs = hit_team_share(self, work->cost, 1);
    item_range share = {1, 1};
    size_t before = 0;
    for (size_t i = 1; i < crowd->characters.slots; i++) {
        const size_t cost = character_at(crowd, i)->cost, middle = before + cost / 2;
        share.begin += middle < costs.begin;
        share.end += middle < costs.end;
        before += cost;
    }
    return share;
}

static void count_lanes(worker *self, size_t items, size_t lanes) {
    self->span.lanes_used += items;
    self->span.lanes_offered += round_up(items, lanes);
}

static void pose_character(worker *self, const update *work, rig *each, poses all) {
    pose_kernels_of(work->backend)->pose(each, all);
    for (size_t i = 0; self->profile && i < each->rounds[0].poses_end; i++) {
        count_lanes(self, ROW - each->pose_rows[i].first, work->backend->lanes);
    }
}

static void swing_character(worker *self, const update *work, rig *each, poses all) {
    chain_kernels_of(work->backend)->swing(each, all, work->dt);
    for (size_t i = 0; self->profile && i < each->joint_row_count; i++) {
        count_lanes(self, ROW - each->joint_rows[i].first, work->backend->lanes);
    }
}

static void drape_character(worker *self, const update *work, rig *each, poses all) {
    cloth_kernels_of(work->backend)->drape(each, all, work->dt);
    for (size_t i = 0; self->profile && i < each->cloth_count; i++) {
        const weave *grid = each->cloths[i]->sheet;
        self->span.lanes_used += grid->columns * grid->rows;
        self->span.lanes_offered += grid->slots;
    }
}

static const struct {
    const char *name;
    void (*run)(worker *self, const update *work, rig *each, poses all);
} stages[] = {{"pose", pose_character}, {"chain", swing_character}, {"cloth", drape_character}};

// Characters share nothing that changes, so no worker waits for another.
static void motion_stages(worker *self, void *job) {
    const update *work = job;
    const hit_crowd *crowd = work->crowd;
    const poses all = {crowd->locals.items, crowd->placements.items};
    const item_range share = share_by_cost(self, work);
    for (size_t stage = 0; stage < sizeof stages / sizeof *stages; stage++) {
        hit_stage_begin(self, stages[stage].name);
        for (size_t i = share.begin; i < share.end; i++) {
            rig *each = character_at(crowd, i)->compiled;
            if (each) {
                stages[stage].run(self, work, each, all);
            }
        }
        hit_stage_end(self);
    }
}

hit_status hit_crowd_update(hit_crowd *crowd, float dt, const hit_tuning *tuning,
                            hit_profile *profile) {
    if (!crowd) {
        return HIT_ERROR_NULL;
    }
    RETURN_ON_ERROR(check_share(dt) == HIT_OK ? hit_tuning_check(tuning) : HIT_ERROR_TIME_STEP);
    update work = {crowd, tuning, hit_tuning_backend(tuning, HIT_FAMILY_CHARACTERS), .dt = dt};
    hit_team_run(1, profile, gather_stage, &work);
    if (work.status == HIT_OK) {
        const int threads =
            hit_tuning_threads(tuning, HIT_FAMILY_CHARACTERS, crowd->counts.characters);
        hit_team_run(threads, profile, motion_stages, &work);
    }
    return work.status;
}
