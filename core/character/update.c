// A crowd's update: gather for the characters that were edited, then move each one.
#include <omp.h>

#include "backend/team.h"
#include "character/crowd.h"
#include "kernels/character/character_kernels.h"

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

typedef enum stage { POSE, CHAIN, CLOTH, STAGES } stage;

// A character goes through all the stages while it is in the cache. A worker's time in each is
// added up, and reported as one span after another.
typedef struct stopwatch {
    bool running;
    double start, last_lap;
    hit_span totals[STAGES];
} stopwatch;

static void lap(stopwatch *watch, stage done) {
    if (watch->running) {
        const double now = omp_get_wtime();
        watch->totals[done].end += now - watch->last_lap;
        watch->last_lap = now;
    }
}

static void count_row(hit_span *total, size_t first, size_t lanes) {
    total->lanes_used += ROW - first;
    total->lanes_offered += round_up(ROW - first, lanes);
}

static void count_lanes(stopwatch *watch, const character *each, size_t lanes) {
    const rig *compiled = each->compiled;
    for (size_t i = 0; i < compiled->rounds[0].poses_end; i++) {
        count_row(&watch->totals[POSE], compiled->pose_rows[i].first, lanes);
    }
    for (size_t i = 0; i < compiled->joint_row_count; i++) {
        count_row(&watch->totals[CHAIN], compiled->joint_rows[i].first, lanes);
    }
    for (size_t i = 0; i < compiled->cloth_count; i++) {
        watch->totals[CLOTH].lanes_offered += compiled->cloths[i]->sheet->slots;
    }
    watch->totals[CLOTH].lanes_used += each->particle_count;
}

static void report(worker *self, const stopwatch *watch) {
    static const char *const names[STAGES] = {"pose", "chain", "cloth"};
    double clock = watch->start;
    for (stage each = POSE; each < STAGES; each++) {
        hit_span span = watch->totals[each];
        span.stage = names[each];
        span.thread = self->index;
        span.begin = clock;
        span.end = clock += span.end;
        hit_profile_add(self->profile, span);
    }
    self->lap = clock;
}

static memory_range range_of(const void *memory, size_t bytes) {
    enum { MOST_BYTES = 1 << 17 };
    const char *begin = memory;
    return (memory_range){begin, bytes ? begin + (bytes < MOST_BYTES ? bytes : MOST_BYTES) : begin};
}

static void list_memory(const hit_crowd *crowd, const character *next, memory_range *ranges) {
    ranges[0] = range_of(next->outfit_memory, next->outfit_bytes);
    ranges[1] = range_of(local_at(crowd, next->root), next->object_span * sizeof(hit_transform));
    ranges[2] = range_of(placement_at(crowd, next->root), next->object_span * sizeof(placement));
    ranges[3] = range_of(next->compiled, next->rig_bytes);
    ranges[4] = range_of(next->cloth, next->cloth_bytes);
}

// Characters share nothing that changes, so no worker waits for another.
static void motion_stages(worker *self, void *job) {
    const update *work = job;
    const hit_crowd *crowd = work->crowd;
    const poses all = {crowd->locals.items, crowd->placements.items};
    const item_range share = share_by_cost(self, work);
    stopwatch watch = {.running = self->profile != NULL};
    watch.start = watch.last_lap = self->lap;
    for (size_t i = share.begin; i < share.end; i++) {
        const character *each = character_at(crowd, i);
        if (!each->compiled) {
            continue;
        }
        memory_range ranges[CHARACTER_RANGES];
        lookahead ahead = {.next = ranges, .end = ranges};
        if (i + 1 < share.end && each[1].compiled) {
            list_memory(crowd, each + 1, ranges);
            ahead.end += CHARACTER_RANGES;
        }
        pose_kernels_of(work->backend)->pose(each->compiled, all, &ahead);
        lap(&watch, POSE);
        chain_kernels_of(work->backend)->swing(each->compiled, all, work->dt, &ahead);
        lap(&watch, CHAIN);
        cloth_kernels_of(work->backend)->drape(each->compiled, all, work->dt, &ahead);
        lap(&watch, CLOTH);
        if (watch.running) {
            count_lanes(&watch, each, work->backend->lanes);
        }
    }
    if (watch.running) {
        report(self, &watch);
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
        const size_t characters = crowd->counts.characters;
        const size_t threads =
            (size_t)hit_tuning_threads(tuning, HIT_FAMILY_CHARACTERS, characters);
        hit_team_run((int)(threads < characters ? threads : characters), profile, motion_stages,
                     &work);
    }
    return work.status;
}
