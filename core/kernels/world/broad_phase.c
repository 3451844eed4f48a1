// The broad phase: trees of boxes, sixteen to a node. A pair is a candidate just when its two boxes
// overlap, so the trees' shape decides the cost and never the result.
#include <math.h>

#include "kernels/world/boxes.h"
#include "kernels/world/narrow_phase.h"

enum { BATCH = 512, ALL_OF_BLOCK = (1 << LEAF) - 1 };

// The box that a stray sweeps out.
typedef struct trail {
    float start[3], motion[3], half[3];
} trail;

typedef struct search {
    const step_job *job;
    step_share *share;
    box around;
    trail along;
    int32_t seeker; // a leaf or a body
    size_t count;
    int32_t first[BATCH + LEAF * LEAF + LANES], second[BATCH + LEAF * LEAF + LANES];
    shape_queue queues[SHAPE_PAIRS];
} search;

INLINE lane_mask overlapping_lanes(const box_block *block, int first, box other) {
    lane_mask overlaps = every_lane();
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        overlaps = both(
            both(overlaps, less_equal(load(&block->low[axis][first]), splat(other.high[axis]))),
            less_equal(splat(other.low[axis]), load(&block->high[axis][first])));
    }
    return overlaps;
}

INLINE uint32_t overlapping(const box_block *block, box other) {
    uint32_t bits = 0;
    for (int first = 0; first < LEAF; first += LANES) {
        bits |= mask_bits(overlapping_lanes(block, first, other)) << first;
    }
    return bits;
}

// The boxes that a trail is within on all three axes at once.
INLINE uint32_t crossed(const box_block *block, const trail *along) {
    uint32_t bits = 0;
    for (int first = 0; first < LEAF; first += LANES) {
        lane entry = zero(), exit = splat(1.0F);
        for (int axis = 0; axis < 3; axis++) {
            const float start = along->start[axis], half = along->half[axis];
            const bool forward = along->motion[axis] >= 0;
            const lane per_motion = splat(1 / larger(fabsf(along->motion[axis]), 1e-6F));
            const lane low = sub(load(&block->low[axis][first]), splat(start + half));
            const lane high = sub(load(&block->high[axis][first]), splat(start - half));
            entry = max(entry, mul(forward ? low : negate(high), per_motion));
            exit = min(exit, mul(forward ? high : negate(low), per_motion));
        }
        bits |= mask_bits(less_equal(entry, exit)) << first;
    }
    return bits;
}

// Past either limit the step is abandoned, so nothing more need be found.
INLINE bool gives_up(const search *self) {
    return self->share->candidates > self->job->candidate_limit ||
           self->share->box_tests > self->job->box_test_limit;
}

INLINE void queue_candidate(search *self, queue_pass *pass, int32_t a, int32_t b) {
    const int32_t tag_a = self->job->bodies.tag[a], tag_b = self->job->bodies.tag[b];
    const int32_t exchange = -(tag_b < tag_a);
    const int32_t bodies = (a ^ b) & exchange, tags = (tag_a ^ tag_b) & exchange;
    enqueue(self->job, self->share, self->queues, pass, shape_pair_of(tag_a ^ tags, tag_b ^ tags),
            a ^ bodies, b ^ bodies);
}

static void queue_batch(search *self) {
    for (size_t i = 0, count = self->count; i < count; i++) {
        queue_candidate(self, keep_near_pairs, self->first[i], self->second[i]);
    }
    self->share->candidates += self->count;
    self->count = 0;
}

// Pairs some bodies of one leaf with the bodies of another, or with the earlier ones of their own.
INLINE void pair_with_leaf(search *self, int32_t leaf, uint32_t bodies, int32_t other, bool same) {
    const box_block *own = &self->job->bodies.boxes[leaf],
                    *theirs = &self->job->bodies.boxes[other];
    size_t count = self->count;
    FOR_EACH_BIT(i, bodies) {
        const box around = box_at(own, i);
        const lane_int body = int_splat(leaf * LEAF + (int32_t)i);
        for (int first = 0; first < (same ? (int)i : LEAF); first += LANES) {
            const lane_int partners = lane_numbers() + (other * LEAF + first);
            const lane_mask overlaps = overlapping_lanes(theirs, first, around);
            int_store(self->first + count, body);
            count += int_store_selected(self->second + count,
                                        same ? both(overlaps, int_less(partners, body)) : overlaps,
                                        partners);
        }
    }
    self->count = count;
    self->share->box_tests += (size_t)__builtin_popcount(bodies);
    if (count >= BATCH) {
        queue_batch(self);
    }
}

static void meet_leaf(search *self, int32_t other, const box *around_other) {
    const box_block *boxes = self->job->bodies.boxes;
    const int32_t leaf = self->seeker;
    if (other == leaf) {
        pair_with_leaf(self, leaf, ALL_OF_BLOCK - 1, leaf, true);
        return;
    }
    // Only bodies within the other leaf's box can matter, so go by whichever leaf has fewer.
    const uint32_t own = overlapping(&boxes[leaf], *around_other);
    const uint32_t theirs = overlapping(&boxes[other], self->around);
    const bool by_own = __builtin_popcount(own) < __builtin_popcount(theirs);
    self->share->box_tests += 2;
    pair_with_leaf(self, by_own ? leaf : other, by_own ? own : theirs, by_own ? other : leaf,
                   false);
}

static void meet_newcomer(search *self, int32_t leaf, const box *around_leaf) {
    (void)around_leaf;
    const body_columns *bodies = &self->job->bodies;
    self->share->box_tests += 2;
    FOR_EACH_BIT(i, overlapping(&bodies->boxes[leaf], self->around)) {
        const int32_t partner = leaf * LEAF + (int32_t)i;
        if (partner < self->seeker &&
            !(bodies->tag[partner] & bodies->tag[self->seeker] & TAG_FIXED)) {
            self->share->candidates++;
            queue_candidate(self, keep_near_pairs, self->seeker, partner);
        }
    }
}

static void meet_stray(search *self, int32_t leaf, const box *around_leaf) {
    (void)around_leaf;
    const body_columns *bodies = &self->job->bodies;
    const int32_t tag = bodies->tag[self->seeker];
    FOR_EACH_BIT(i, crossed(&bodies->boxes[leaf], &self->along)) {
        const int32_t partner = leaf * LEAF + (int32_t)i;
        const bool known = self->share->known[partner / 64] >> (partner % 64) & 1;
        // Two strays that can meet both find each other, and the pair is left to one of them.
        const bool theirs =
            bodies->strayed_in[partner] == self->share->turn && bodies->tag[partner] <= tag;
        if (!known && !theirs && !(bodies->tag[partner] & tag & TAG_FIXED)) {
            self->share->candidates++;
            queue_candidate(self, keep_every_pair, self->seeker, partner);
        }
    }
}

typedef void leaf_visit(search *self, int32_t leaf, const box *around_leaf);

// Visits the leaves up to `last_leaf` that the search's box overlaps, or that its trail crosses.
INLINE void search_tree(search *self, const box_tree *tree, int32_t last_leaf, bool by_trail,
                        leaf_visit *visit) {
    struct {
        int level;
        int32_t index;
    } stack[MAX_HEIGHT * LEAF];
    stack[0].level = tree->height - 1;
    stack[0].index = 0;
    const box_block *nodes = self->job->forest.nodes;
    const int32_t last = last_leaf - tree->first_leaf;
    for (int depth = 1; depth > 0;) {
        const int level = stack[--depth].level;
        const int32_t first_child = stack[depth].index * LEAF;
        const box_block *node = &nodes[tree->first_node[level] + stack[depth].index];
        const int32_t last_child = (last >> (4 * level)) - first_child;
        const uint32_t children =
            (by_trail ? crossed(node, &self->along) : overlapping(node, self->around)) &
            (last_child < LEAF ? (2U << last_child) - 1 : ALL_OF_BLOCK);
        self->share->box_tests += by_trail ? 0 : 2;
        if (level == 0) {
            FOR_EACH_BIT(i, children) {
                const box around = box_at(node, i);
                visit(self, tree->first_leaf + first_child + (int32_t)i, &around);
            }
            if (gives_up(self)) {
                return;
            }
            continue;
        }
        FOR_EACH_BIT(i, children) {
            stack[depth].level = level - 1;
            stack[depth++].index = first_child + (int32_t)i;
        }
    }
}

INLINE void search_forest(search *self, int32_t last_leaf, bool by_trail, leaf_visit *visit) {
    const box_forest *forest = &self->job->forest;
    for (int i = 0; i < forest->tree_count; i++) {
        const box_tree *tree = &forest->trees[i];
        if (tree->leaf_count > 0 && tree->first_leaf <= last_leaf) {
            search_tree(self, tree, last_leaf, by_trail, visit);
        }
    }
}

static void start_search(search *self, const step_job *job, step_share *share) {
    self->job = job;
    self->share = share;
    self->count = 0;
    open_queues(self->queues);
}

// Each leaf looks only at those before it, so each pair is found once. Fixed leaves look at none.
void STAGE(find_pairs)(const step_job *job, step_share *share) {
    const box_forest *forest = &job->forest;
    search self;
    start_search(&self, job, share);
    for (int32_t leaf = share->free.begin; leaf < share->free.end && !gives_up(&self); leaf++) {
        const box_tree *tree = tree_of_leaf(forest, leaf);
        const int32_t index = leaf - tree->first_leaf;
        if (tree != &forest->trees[forest->tree_count - 1]) {
            self.seeker = leaf;
            self.around = box_at(parent_of(forest, tree, 0, index), (uint32_t)index % LEAF);
            search_forest(&self, leaf, false, meet_leaf);
            continue;
        }
        // A leaf of newcomers may span the world, so they search one by one.
        for (uint32_t i = 0; i < LEAF; i++) {
            self.seeker = leaf * LEAF + (int32_t)i;
            self.around = box_at(&job->bodies.boxes[leaf], i);
            search_forest(&self, leaf, false, meet_newcomer);
        }
    }
    queue_batch(&self);
    drain_queues(job, share, self.queues, keep_near_pairs);
    share->news |= share->box_tests > job->box_test_limit ? NEWS_STALE_TREES : 0;
}

// From where a body last slid to the end of the step, or all around that end as far as its push.
static trail trail_of(const step_job *job, int32_t body, bool of_push) {
    const body_columns *bodies = &job->bodies;
    const quad path = bodies->path[body];
    const float time_left = (1 - lesser(path.w, 1)) * job->dt;
    trail along;
    float size = 0, push = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float motion = bodies->pace[body].xyz[axis] * time_left;
        along.start[axis] = bodies->place[body].xyz[axis] + path.xyz[axis] + (of_push ? motion : 0);
        along.motion[axis] = of_push ? 0 : motion;
        size += fabsf(along.start[axis]) + fabsf(motion);
        push += of_push ? fabsf(bodies->next_path[body].xyz[axis] - path.xyz[axis] - motion) : 0;
    }
    for (int axis = 0; axis < 3; axis++) {
        along.half[axis] = bodies->extent[body].xyz[axis] + push + (MARGIN + size * ROUNDING);
    }
    return along;
}

static void flip_known_partners(const step_job *job, step_share *share, int32_t body) {
    for (int32_t pair = job->bodies.first_pair[body]; pair != END_OF_LIST;) {
        const pair_ends *ends = &job->pairs.log.ends[pair];
        const int side = side_of(ends, body);
        share->known[ends->body[!side] / 64] ^= UINT64_C(1) << (ends->body[!side] % 64);
        pair = ends->next[side];
    }
}

static void find_stray_pairs(const step_job *job, step_share *share, bool of_push) {
    search self;
    start_search(&self, job, share);
    for (size_t i = 0; i < share->stray_count && !gives_up(&self); i++) {
        self.seeker = share->strays[i];
        self.along = trail_of(job, self.seeker, of_push);
        flip_known_partners(job, share, self.seeker);
        search_forest(&self, job->forest.leaves, true, meet_stray);
        flip_known_partners(job, share, self.seeker);
    }
    drain_queues(job, share, self.queues, keep_every_pair);
}

void STAGE(find_path_pairs)(const step_job *job, step_share *share) {
    find_stray_pairs(job, share, false);
}

void STAGE(find_push_pairs)(const step_job *job, step_share *share) {
    find_stray_pairs(job, share, true);
}

static void widen(box_block *block, int32_t index, const trail *along) {
    const int32_t i = index % LEAF;
    for (int axis = 0; axis < 3; axis++) {
        const float start = along->start[axis], end = start + along->motion[axis];
        block->low[axis][i] = lesser(block->low[axis][i], lesser(start, end) - along->half[axis]);
        block->high[axis][i] = larger(block->high[axis][i], larger(start, end) + along->half[axis]);
    }
}

void STAGE(widen_for_paths)(const step_job *job, step_share *share) {
    for (size_t i = 0; i < share->stray_count; i++) {
        const int32_t body = share->strays[i];
        const trail along = trail_of(job, body, false);
        const box_tree *tree = tree_of_leaf(&job->forest, body / LEAF);
        widen(&job->bodies.boxes[body / LEAF], body, &along);
        int32_t index = body / LEAF - tree->first_leaf;
        for (int level = 0; level < tree->height; level++, index /= LEAF) {
            widen(parent_of(&job->forest, tree, level, index), index, &along);
        }
    }
}

static void refit_tree(const box_forest *forest, const box_tree *tree) {
    const box nothing = {{FAR_AWAY, FAR_AWAY, FAR_AWAY}, {-FAR_AWAY, -FAR_AWAY, -FAR_AWAY}};
    int32_t count = tree->leaf_count;
    for (int level = 0; level < tree->height; level++, count = (count + LEAF - 1) / LEAF) {
        for (int32_t i = 0; level > 0 && i < count; i++) {
            set_box(parent_of(forest, tree, level, i), (uint32_t)i % LEAF,
                    box_around_block(&forest->nodes[tree->first_node[level - 1] + i]));
        }
        for (int32_t i = count; i % LEAF != 0; i++) {
            set_box(parent_of(forest, tree, level, i), (uint32_t)i % LEAF, nothing);
        }
    }
}

void STAGE(refit)(const step_job *job, step_share *share) {
    (void)share;
    for (int i = 0; i < job->forest.tree_count; i++) {
        refit_tree(&job->forest, &job->forest.trees[i]);
    }
}
