// Finds each pair of overlapping boxes once: a leaf looks only at those before it, and leaves of
// fixed bodies look at none. The work flows through lists, each emptied by a loop that has no
// branch to mispredict:
//
//   a node's leaves -> leaves near that node -> pairs of leaves -> a body and a leaf -> two bodies
#include "kernels/world/prefetch.h"
#include "kernels/world/search.h"

enum { NEIGHBOUR_BLOCKS = 16, BATCH = 256 };

typedef struct list_of_two {
    size_t count;
    int32_t first[2 * BATCH], second[2 * BATCH];
} list_of_two;

typedef struct pair_search {
    shape_queues queues;
    queue_lengths lengths;

    box around;     // what is searched for
    int32_t body;   // a newcomer
    leaf_range own; // or some leaves of one node
    const box_block *own_node;
    int32_t own_node_start;

    size_t neighbour_count;
    float neighbour_boxes[6][NEIGHBOUR_BLOCKS * LEAF + LEAF];
    int32_t neighbours[NEIGHBOUR_BLOCKS * LEAF + LEAF];
    list_of_two probes, candidates;
} pair_search;

static void queue_candidates(pair_search *self) {
    const int32_t *tags = self->queues.job->bodies.tag;
    const list_of_two *list = &self->candidates;
    queue_lengths lengths = self->lengths;
    for (size_t i = 0, count = list->count; i < count; i++) {
        lengths = queue_candidate(&self->queues, lengths, tags, list->first[i], list->second[i]);
    }
    self->lengths = lengths;
    self->queues.share->candidates += list->count;
    self->candidates.count = 0;
}

// Tests each body against its leaf. In its own leaf it takes only the bodies before it.
static void run_probes(pair_search *self) {
    const box_block *boxes = self->queues.job->bodies.boxes;
    list_of_two *found = &self->candidates;
    size_t count = found->count;
    for (size_t i = 0, probes = self->probes.count; i < probes; i++) {
        const uint32_t body = (uint32_t)self->probes.first[i];
        const int32_t start = self->probes.second[i];
        const box around = box_at(&boxes[body / LEAF], body % LEAF);
        const uint32_t place = body - (uint32_t)start, before = place < LEAF ? place : LEAF;
        for (int first = 0; first < (LANES < LEAF ? (int)before : LEAF); first += LANES) {
            const lane_mask overlaps =
                both(overlapping_lanes(&boxes[(uint32_t)start / LEAF], first, around),
                     int_less(lane_numbers() + first, int_splat((int32_t)before)));
            int_store(found->first + count, int_splat((int32_t)body));
            count += int_store_selected(found->second + count, overlaps,
                                        lane_numbers() + (start + first));
        }
        if (RARELY(count >= BATCH)) {
            found->count = count;
            queue_candidates(self);
            count = 0;
        }
    }
    found->count = count;
    self->queues.share->box_tests += self->probes.count;
    self->probes.count = 0;
}

INLINE lane_mask lanes_of(uint32_t bits) {
    return int_less(int_splat(0),
                    (int_splat(1) << lane_numbers()) & (int32_t)(bits & ALL_OF_BLOCK));
}

INLINE size_t add_probes(pair_search *self, size_t count, int32_t leaf, uint32_t bodies,
                         int32_t other) {
    for (int first = 0; first < LEAF; first += LANES) {
        int_store(self->probes.second + count, int_splat(other * LEAF));
        count += int_store_selected(self->probes.first + count, lanes_of(bodies >> first),
                                    lane_numbers() + (leaf * LEAF + first));
    }
    if (RARELY(count >= BATCH)) {
        self->probes.count = count;
        run_probes(self);
        return 0;
    }
    return count;
}

INLINE box neighbour_box(const pair_search *self, int32_t i) {
    const float(*at)[NEIGHBOUR_BLOCKS * LEAF + LEAF] = self->neighbour_boxes;
    return (box){{at[0][i], at[1][i], at[2][i]}, {at[3][i], at[4][i], at[5][i]}};
}

// Writes the places in the list of the neighbours before a leaf that overlap its box.
INLINE size_t neighbours_of(const pair_search *self, int32_t leaf, box around, int32_t *places) {
    size_t count = 0;
    for (size_t i = 0; i < self->neighbour_count; i += LANES) {
        lane_mask overlaps = int_less(int_load(self->neighbours + i), int_splat(leaf));
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            overlaps =
                both(overlaps, ranges_overlap(self->neighbour_boxes[axis] + i,
                                              self->neighbour_boxes[axis + 3] + i, around, axis));
        }
        count += int_store_selected(places + count, overlaps, lane_numbers() + (int32_t)i);
    }
    return count;
}

static void pair_with_neighbours(pair_search *self) {
    const box_block *boxes = self->queues.job->bodies.boxes;
    step_share *share = self->queues.share;
    int_store(self->neighbours + self->neighbour_count, int_splat(INT32_MAX));
    share->box_tests += 4 * self->neighbour_count;
    size_t probes = self->probes.count;
    for (int32_t leaf = self->own.begin; leaf < self->own.end; leaf++) {
        const box around = box_at(self->own_node, (uint32_t)(leaf - self->own_node_start));
        if (leaf + LEAF < share->free.end && outgrows_cache(self->queues.job)) {
            prefetch_leaf(self->queues.job, leaf + LEAF);
        }
        int32_t places[NEIGHBOUR_BLOCKS * LEAF + LEAF];
        const size_t count = neighbours_of(self, leaf, around, places);
        share->box_tests += 2 * count;
        for (size_t i = 0; i < count; i++) {
            // Only bodies within the other leaf's box can matter. Go by the leaf that has fewer.
            const int32_t other = self->neighbours[places[i]];
            const uint32_t own = overlapping(&boxes[leaf], neighbour_box(self, places[i]));
            const uint32_t theirs = overlapping(&boxes[other], around);
            const int32_t exchange = -(__builtin_popcount(theirs) < __builtin_popcount(own));
            const int32_t leaves = (leaf ^ other) & exchange;
            probes = add_probes(self, probes, leaf ^ leaves,
                                own ^ ((own ^ theirs) & (uint32_t)exchange), other ^ leaves);
        }
    }
    self->probes.count = probes;
    self->neighbour_count = 0;
}

INLINE uint32_t overlaps_search(void *search, const box_block *block) {
    pair_search *self = search;
    self->queues.share->box_tests += 4;
    return overlapping(block, self->around);
}

INLINE bool add_neighbours(void *search, const box_block *node, int32_t first_leaf,
                           uint32_t leaves) {
    pair_search *self = search;
    if (self->own.begin - first_leaf > CACHED_LEAVES / 8 && outgrows_cache(self->queues.job)) {
        FOR_EACH_BIT(i, leaves) { prefetch_leaf(self->queues.job, first_leaf + (int32_t)i); }
    }
    for (int first = 0; first < LEAF; first += LANES) {
        const lane_mask wanted = lanes_of(leaves >> first);
        const size_t count = self->neighbour_count;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            store_selected(self->neighbour_boxes[axis] + count, wanted,
                           load(&node->low[axis][first]));
            store_selected(self->neighbour_boxes[axis + 3] + count, wanted,
                           load(&node->high[axis][first]));
        }
        self->neighbour_count += int_store_selected(self->neighbours + count, wanted,
                                                    lane_numbers() + (first_leaf + first));
    }
    if (self->neighbour_count > (NEIGHBOUR_BLOCKS - 1) * LEAF) {
        pair_with_neighbours(self);
    }
    return !gives_up(self->queues.job, self->queues.share);
}

// Returns the leaf after the last that it has done.
static int32_t search_from_node(pair_search *self, const box_tree *tree, int32_t leaf) {
    const box_forest *forest = &self->queues.job->forest;
    const int32_t index = leaf - tree->first_leaf, share_end = self->queues.share->free.end;
    const int32_t tree_end = tree->first_leaf + tree->leaf_count;
    const int32_t last_end = share_end < tree_end ? share_end : tree_end;
    self->own_node = parent_of(forest, tree, 0, index);
    self->own_node_start = leaf - index % LEAF;
    const int32_t node_end = self->own_node_start + LEAF;
    self->own = (leaf_range){leaf, node_end < last_end ? node_end : last_end};
    self->around = box_around_block(self->own_node);
    search_forest(forest, self->own.end - 1, self, overlaps_search, add_neighbours);
    pair_with_neighbours(self);
    for (int32_t each = leaf; each < self->own.end; each++) {
        self->probes.count = add_probes(self, self->probes.count, each, ALL_OF_BLOCK - 1, each);
    }
    return self->own.end;
}

INLINE bool meet_newcomer(void *search, const box_block *node, int32_t first_leaf,
                          uint32_t leaves) {
    (void)node;
    pair_search *self = search;
    const body_columns *bodies = &self->queues.job->bodies;
    FOR_EACH_BIT(leaf, leaves) {
        FOR_EACH_BIT(i, overlaps_search(self, &bodies->boxes[first_leaf + (int32_t)leaf])) {
            const int32_t partner = first_leaf * LEAF + (int32_t)(leaf * LEAF + i);
            if (partner < self->body &&
                !(bodies->tag[partner] & bodies->tag[self->body] & TAG_FIXED)) {
                self->queues.share->candidates++;
                self->lengths =
                    queue_candidate(&self->queues, self->lengths, bodies->tag, self->body, partner);
            }
        }
    }
    return !gives_up(self->queues.job, self->queues.share);
}

// A leaf of newcomers may span the world, so they search one by one.
static int32_t search_from_newcomers(pair_search *self, int32_t leaf) {
    const step_job *job = self->queues.job;
    for (uint32_t i = 0; i < LEAF; i++) {
        self->body = leaf * LEAF + (int32_t)i;
        self->around = box_at(&job->bodies.boxes[leaf], i);
        search_forest(&job->forest, leaf, self, overlaps_search, meet_newcomer);
    }
    return leaf + 1;
}

void STAGE(find_pairs)(const step_job *job, step_share *share) {
    const box_tree *newcomers = &job->forest.trees[job->forest.tree_count - 1];
    pair_search self;
    open_queues(&self.queues, job, share, keep_near_pairs);
    self.lengths = self.neighbour_count = self.probes.count = self.candidates.count = 0;
    for (int32_t leaf = share->free.begin; leaf < share->free.end && !gives_up(job, share);) {
        const box_tree *tree = tree_of_leaf(&job->forest, leaf);
        leaf = tree == newcomers ? search_from_newcomers(&self, leaf)
                                 : search_from_node(&self, tree, leaf);
    }
    run_probes(&self);
    queue_candidates(&self);
    drain_queues(&self.queues, self.lengths);
    share->news |= share->box_tests > job->box_test_limit ? NEWS_STALE_TREES : 0;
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
