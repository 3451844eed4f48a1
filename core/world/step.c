// A step, as its stages in order. Nothing that a caller sees changes before the last of them, so a
// step that runs out of room can simply start again with more.
#include <string.h>

#include "kernels/world/world_kernels.h"
#include "world/world.h"

enum {
    TOUCH_TURNS = 16,
    SWEEP_TURNS = 64,
    SLOW_SWEEP_TURNS = 8, // after these only fast bodies are worth going on for
    ESCAPE_TURNS = 4,
    FIRST_SWEEP_TURN = TOUCH_TURNS + 1,
    FIRST_ESCAPE_TURN = FIRST_SWEEP_TURN + SWEEP_TURNS,
};
_Static_assert(FIRST_ESCAPE_TURN + ESCAPE_TURNS < LAST_TURN, "every turn has its own calls");

// A step is refused if more boxes than this overlap.
enum { CANDIDATES = 1 << 20, CANDIDATES_A_BODY = 64 };

// Arranging costs about as much as this many of the broad phase's tests.
enum { TESTS_TO_ARRANGE = 1000, TESTS_TO_ARRANGE_A_BODY = 24 };

enum { BAD_NEWS = NEWS_POOL_FULL | NEWS_STALE_TREES | NEWS_CROWDED };

typedef struct attempt {
    step_job job;
    const world_kernels *kernels;
    hit_world *world;
    int team_size;
    unsigned bad_news;
} attempt;

// One thread's view of an attempt.
typedef struct stepper {
    worker *thread;
    const step_job *job;
    const world_kernels *kernels;
    crew_member *crew;
    step_share *share;
    int bulletin;
    unsigned news; // the whole team's, at the last meeting
} stepper;

static void run(stepper *self, const char *name, step_stage *stage) {
    step_share *share = self->share;
    share->lanes_used = share->lanes_offered = 0;
    hit_stage_begin(self->thread, name);
    stage(self->job, share);
    self->thread->span.lanes_used = share->lanes_used;
    self->thread->span.lanes_offered = share->lanes_offered;
    hit_stage_end(self->thread);
}

// A barrier at which the threads pool their news. Returns whether any has this news.
static bool meet(stepper *self, unsigned about) {
    step_share *share = self->share;
    self->bulletin = !self->bulletin;
    self->crew[self->thread->index].bulletins[self->bulletin] =
        (bulletin){share->news, share->first_noted, share->candidates};
    share->news = 0;
    hit_team_wait(self->thread);
    size_t candidates = 0;
    self->news = 0;
    for (int i = 0; i < self->thread->team_size; i++) {
        self->news |= self->crew[i].bulletins[self->bulletin].news;
        candidates += self->crew[i].bulletins[self->bulletin].candidates;
    }
    self->news |= candidates > self->job->candidate_limit ? NEWS_CROWDED : 0;
    return self->news & about;
}

// Ends a search for pairs: puts those that were noted on the lists of this thread's bodies.
static bool link_noted_pairs(stepper *self, bool own_too) {
    if (meet(self, BAD_NEWS)) {
        return false;
    }
    const pair_columns *pairs = &self->job->pairs;
    hit_stage_begin(self->thread, "pairs");
    for (int i = 0; i < self->thread->team_size; i++) {
        int32_t pair = self->crew[i].bulletins[self->bulletin].first_noted;
        for (; pair != END_OF_LIST && (own_too || i != self->thread->index);
             pair = pairs->next_noted[pair]) {
            for (int side = 0; side < 2; side++) {
                if (share_owns(self->share, pairs->log.ends[pair].body[side])) {
                    link_pair(self->job, pair, side);
                }
            }
        }
    }
    hit_stage_end(self->thread);
    self->share->first_noted = END_OF_LIST;
    return true;
}

static void adopt_pace(const body_columns *bodies, int32_t body) {
    bodies->pace[body] = bodies->next_pace[body];
    int32_t tag = 0;
    memcpy(&tag, &bodies->next_pace[body].w, sizeof tag);
    if (tag & TAG_DRIVEN) {
        bodies->drive[body] = bodies->next_drive[body];
    }
}

static void adopt_paces(const step_job *job, step_share *share) {
    for (size_t i = 0; i < share->called_count; i++) {
        adopt_pace(&job->bodies, share->called[i]);
    }
}

static void adopt_courses(const step_job *job, step_share *share) {
    for (size_t i = 0; i < share->called_count; i++) {
        const int32_t body = share->called[i];
        if (job->bodies.next_path[body].w != WAITS) {
            job->bodies.path[body] = job->bodies.next_path[body];
            adopt_pace(&job->bodies, body);
        }
        job->bodies.changed_in[body] = share->turn;
    }
}

static void adopt_pushes(const step_job *job, step_share *share) {
    for (size_t i = 0; i < share->called_count; i++) {
        const int32_t body = share->called[i];
        job->bodies.path[body] = job->bodies.next_path[body];
        job->bodies.suspect_in[body] = share->turn;
    }
}

static bool find_pairs(stepper *self) {
    hit_team_wait(self->thread);
    if (self->thread->index == 0) {
        run(self, "refit", self->kernels->refit);
    }
    hit_team_wait(self->thread);
    run(self, "pairs", self->kernels->find_pairs);
    return link_noted_pairs(self, false);
}

// Each turn lets a change of speed pass one body further along a chain of bodies in touch.
static void slide_in_touch(stepper *self) {
    step_share *share = self->share;
    unsigned strays = self->news & NEWS_STRAYS;
    for (bool unsettled = true; unsettled && share->turn < TOUCH_TURNS; share->turn++) {
        run(self, "slide", self->kernels->list_called);
        hit_team_wait(self->thread);
        run(self, "slide", self->kernels->slide_in_touch);
        unsettled = meet(self, NEWS_WORK);
        strays |= self->news & NEWS_STRAYS;
        run(self, "slide", adopt_paces);
    }
    share->turn = TOUCH_TURNS;
    if (strays) {
        run(self, "strays", self->kernels->list_strays);
    }
    meet(self, NEWS_STRAYS);
}

// Finds pairs for the bodies that have left the space in which the broad phase looked for them.
static bool follow_strays(stepper *self) {
    if (self->thread->index == 0) {
        hit_stage_begin(self->thread, "strays");
        for (int i = 0; i < self->thread->team_size; i++) {
            self->kernels->widen_for_paths(self->job, &self->crew[i].share);
        }
        hit_stage_end(self->thread);
    }
    hit_team_wait(self->thread);
    run(self, "strays", self->kernels->find_path_pairs);
    self->share->stray_count = 0;
    if (!link_noted_pairs(self, true)) {
        return false;
    }
    hit_team_wait(self->thread);
    return true;
}

static bool sweep_and_slide(stepper *self) {
    step_share *share = self->share;
    for (int turn = FIRST_SWEEP_TURN; !share->last_try; turn++) {
        if ((self->news & NEWS_STRAYS) && !follow_strays(self)) {
            return false;
        }
        share->turn = turn;

        run(self, "sweep",
            turn == FIRST_SWEEP_TURN ? self->kernels->sweep_all : self->kernels->sweep_again);
        if (!meet(self, NEWS_WORK)) {
            break;
        }
        share->last_try =
            turn + 1 >=
            FIRST_SWEEP_TURN + (self->news & NEWS_FAST_HITS ? SWEEP_TURNS : SLOW_SWEEP_TURNS);
        run(self, "slide", self->kernels->list_called);
        run(self, "slide", self->kernels->slide_at_hits);
        meet(self, NEWS_STRAYS);
        run(self, "slide", self->kernels->log_hits);
        run(self, "slide", adopt_courses);
        hit_team_wait(self->thread);
    }
    share->last_try = false;
    return true;
}

// Bodies that would be pushed beyond their reach first find what is there, and then try again.
static bool escape_again_with_more_pairs(stepper *self) {
    step_share *share = self->share;
    run(self, "strays", self->kernels->find_push_pairs);
    for (size_t i = 0; i < share->stray_count; i++) {
        self->job->bodies.suspect_in[share->strays[i]] = share->turn;
    }
    if (!link_noted_pairs(self, true)) {
        return false;
    }
    hit_team_wait(self->thread);
    const step_share first_try = *share;
    share->called = share->strays;
    share->called_count = share->stray_count;
    share->scan_from = share->turn;
    run(self, "escape", self->kernels->find_overlaps);
    meet(self, NEWS_WORK);
    share->last_try = true;
    run(self, "escape", self->kernels->escape);
    *share = first_try;
    share->stray_count = 0;
    hit_team_wait(self->thread);
    return true;
}

static bool escape(stepper *self) {
    step_share *share = self->share;
    share->scan_from = 0;
    run(self, "escape", self->kernels->list_suspects);
    for (int turn = FIRST_ESCAPE_TURN; turn < FIRST_ESCAPE_TURN + ESCAPE_TURNS; turn++) {
        share->turn = turn;
        run(self, "escape", self->kernels->find_overlaps);
        if (!meet(self, NEWS_WORK)) {
            break;
        }
        run(self, "escape", self->kernels->list_called);
        run(self, "escape", self->kernels->escape);
        if (meet(self, NEWS_STRAYS) && !escape_again_with_more_pairs(self)) {
            return false;
        }
        run(self, "escape", adopt_pushes);
        hit_team_wait(self->thread);
        share->scan_from = turn;
    }
    return true;
}

static leaf_range share_of_leaves(const worker *thread, int32_t first, int32_t end) {
    const item_range share = hit_team_share(thread, (size_t)(end - first), 1);
    return (leaf_range){first + (int32_t)share.begin, first + (int32_t)share.end};
}

static stepper start_stepper(worker *thread, const attempt *step) {
    const hit_world *world = step->world;
    const box_forest *forest = &step->job.forest;
    const leaf_range fixed = share_of_leaves(thread, 0, forest->fixed_leaves);
    const leaf_range free = share_of_leaves(thread, forest->fixed_leaves, forest->leaves);
    const int32_t bodies_before = (fixed.begin + free.begin - forest->fixed_leaves) * LEAF;
    step_share *share = &world->crew[thread->index].share;
    *share = (step_share){.fixed = fixed,
                          .free = free,
                          .called = world->bodies.called + bodies_before,
                          .strays = world->bodies.strays + bodies_before,
                          .known = world->known + (size_t)thread->index * known_words(world),
                          .pool_part = thread->index,
                          .first_chunk = END_OF_LIST,
                          .last_chunk = END_OF_LIST,
                          .first_noted = END_OF_LIST};
    return (stepper){thread, &step->job, step->kernels, world->crew, .share = share};
}

static bool run_stages(stepper *self) {
    run(self, "accelerate", self->kernels->accelerate);
    if (!find_pairs(self)) {
        return false;
    }
    slide_in_touch(self);
    if (!sweep_and_slide(self) || !escape(self)) {
        return false;
    }
    run(self, "move", self->kernels->move);
    return true;
}

static void step_on_team(worker *thread, void *context) {
    attempt *step = context;
    stepper self = start_stepper(thread, step);
    const bool finished = run_stages(&self);
    if (thread->index == 0) {
        step->team_size = thread->team_size;
        step->bad_news = finished ? 0 : self.news & BAD_NEWS;
    }
}

static size_t tests_to_arrange(const hit_world *world) {
    return TESTS_TO_ARRANGE + TESTS_TO_ARRANGE_A_BODY * (size_t)world->census.body_count;
}

// Leaves swell as their bodies drift apart. Arranging them afresh once that has cost as much as
// arranging does is never far from the best schedule.
static bool is_time_to_arrange(const hit_world *world, const hit_tuning *tuning) {
    const world_census *census = &world->census;
    const double patience = tuning && tuning->cell_scale != 0 ? tuning->cell_scale : 1;
    const uint32_t newcomers = (uint32_t)(census->stored - census->first_newcomer);
    return (double)census->wasted_box_tests > patience * (double)tests_to_arrange(world) ||
           newcomers > LEAF + census->body_count / 8 ||
           (uint32_t)census->stored > 2 * census->body_count + MAX_TREES * LEAF;
}

static void empty_pool(hit_world *world, size_t parts) {
    const size_t chunks = world->pairs.chunk_capacity;
    for (size_t i = 0; i < parts; i++) {
        world->pool[i] = (pool_part){chunks * i / parts, chunks * (i + 1) / parts};
    }
    for (size_t i = 0; i < chunks; i++) {
        world->pairs.log.chunk_size[i] = 0;
    }
    if (chunks > 0) {
        // Lanes with nothing to do read pair 0, so it must name real bodies.
        world->pairs.log.ends[0] = (pair_ends){0};
        world->pairs.plane[0] = (quad){0};
        world->pairs.terms[0] = (pair_terms){0};
    }
}

static void run_attempt(hit_world *world, attempt *step, int threads, hit_profile *profile) {
    hit_world_lay_out_forest(world);
    const size_t least = world->census.least_box_tests;
    empty_pool(world, (size_t)threads);
    step->job.pool = world->pool;
    step->job.pool_parts = threads;
    step->job.bodies = world->bodies;
    step->job.pairs = world->pairs;
    step->job.forest = world->forest;
    step->job.box_test_limit = least == SIZE_MAX ? SIZE_MAX : 2 * (least + tests_to_arrange(world));
    hit_team_run(threads, profile, step_on_team, step);
}

static size_t chunks_wanted(const hit_world *world, const attempt *step) {
    size_t pairs = 0;
    for (int i = 0; i < step->team_size; i++) {
        pairs += world->crew[i].share.pairs;
    }
    const size_t counted = pairs / (PAIR_CHUNK - LEAF) + (size_t)step->team_size;
    const size_t least = world->pairs.chunk_capacity + 1;
    const size_t needed = counted > least ? counted : least;
    return needed + needed / 6;
}

static void conclude(hit_world *world, const attempt *step) {
    world_census *census = &world->census;
    size_t tests = 0;
    for (int i = 0; i < step->team_size; i++) {
        tests += world->crew[i].share.box_tests;
    }
    census->least_box_tests = tests < census->least_box_tests ? tests : census->least_box_tests;
    census->wasted_box_tests += tests - census->least_box_tests;
    census->steps++;

    const pair_log spare = world->contacts;
    world->contacts = world->pairs.log;
    world->contacts.chunk_count = world->pairs.chunk_capacity;
    world->pairs.log = spare;
    int32_t *spare_lists = world->bodies.first_met;
    world->bodies.first_met = world->bodies.first_pair;
    world->bodies.first_pair = spare_lists;
    hit_world_release_retired(world);
}

hit_status hit_world_step(hit_world *world, float dt, const hit_tuning *tuning,
                          hit_profile *profile) {
    const hit_status status = world ? hit_tuning_check(tuning) : HIT_ERROR_NULL;
    if (status != HIT_OK) {
        return status;
    }
    if (!(dt >= HIT_MIN_TIME_STEP && dt <= HIT_MAX_TIME_STEP)) {
        return HIT_ERROR_TIME_STEP;
    }
    const size_t count = world->census.body_count;
    const int threads = hit_tuning_threads(tuning, HIT_FAMILY_STEP, count);
    attempt step = {.job = {.dt = dt, .candidate_limit = CANDIDATES + CANDIDATES_A_BODY * count},
                    .kernels = world_kernels_of(hit_tuning_backend(tuning, HIT_FAMILY_STEP)),
                    .world = world};
    bool arranges = is_time_to_arrange(world, tuning);
    size_t chunks = 0;
    do {
        if ((arranges && !hit_world_arrange(world, threads, profile)) ||
            !hit_world_reserve_leaves(world, 1) || !hit_world_reserve_pairs(world, chunks) ||
            !hit_world_reserve_crew(world, (size_t)threads)) {
            return HIT_ERROR_OUT_OF_MEMORY;
        }
        run_attempt(world, &step, threads, profile);
        if (step.bad_news & NEWS_CROWDED) {
            return HIT_ERROR_TOO_CROWDED;
        }
        arranges = step.bad_news & NEWS_STALE_TREES;
        chunks = step.bad_news & NEWS_POOL_FULL ? chunks_wanted(world, &step) : 0;
    } while (step.bad_news);
    conclude(world, &step);
    return HIT_OK;
}
