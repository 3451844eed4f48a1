// A stray is a body that leaves the ball in which the broad phase looked for its pairs: a very fast
// one, or one that is pushed. It searches the trees again by itself.
#include <math.h>

#include "kernels/world/search.h"

// The box that a stray sweeps out.
typedef struct trail {
    float start[3], motion[3], half[3];
} trail;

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

typedef struct stray_search {
    shape_queues queues;
    queue_lengths lengths;
    int32_t body;
    trail along;
    float per_motion[3];
} stray_search;

// The boxes that a trail is within on all three axes at once.
INLINE uint32_t crossed(void *search, const box_block *block) {
    const stray_search *self = search;
    const trail *along = &self->along;
    uint32_t bits = 0;
    for (int first = 0; first < LEAF; first += LANES) {
        lane entry = zero(), exit = splat(1.0F);
        for (int axis = 0; axis < 3; axis++) {
            const float start = along->start[axis], half = along->half[axis];
            const bool forward = along->motion[axis] >= 0;
            const lane per_motion = splat(self->per_motion[axis]);
            const lane low = sub(load(&block->low[axis][first]), splat(start + half));
            const lane high = sub(load(&block->high[axis][first]), splat(start - half));
            entry = max(entry, mul(forward ? low : negate(high), per_motion));
            exit = min(exit, mul(forward ? high : negate(low), per_motion));
        }
        bits |= mask_bits(less_equal(entry, exit)) << first;
    }
    return bits;
}

// Another stray's box holds its whole trail, and is mostly empty. Two trails that are skew can be
// told apart along the axis that is square to both.
static bool passes_clear_of_stray(const step_job *job, const trail *own, int32_t partner) {
    const trail other = trail_of(job, partner, false);
    const float *a = own->motion, *b = other.motion, ball = 2 * job->bodies.place[partner].w;
    double apart = 0, reach = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3, last = (axis + 2) % 3;
        const double square_to_both = (double)a[next] * b[last] - (double)a[last] * b[next];
        apart += square_to_both * (own->start[axis] - other.start[axis]);
        reach += fabs(square_to_both) * (own->half[axis] + other.half[axis] + ball);
    }
    return fabs(apart) > reach;
}

INLINE bool meet_stray(void *search, const box_block *node, int32_t first_leaf, uint32_t leaves) {
    (void)node;
    stray_search *self = search;
    step_share *share = self->queues.share;
    const body_columns *bodies = &self->queues.job->bodies;
    const int32_t tag = bodies->tag[self->body];
    FOR_EACH_BIT(leaf, leaves) {
        FOR_EACH_BIT(i, crossed(self, &bodies->boxes[first_leaf + (int32_t)leaf])) {
            const int32_t partner = first_leaf * LEAF + (int32_t)(leaf * LEAF + i);
            const bool known = share->known[partner / 64] >> (partner % 64) & 1;
            // Two strays that can meet both find each other, and the pair is left to one of them.
            const bool theirs =
                bodies->strayed_in[partner] == share->turn && bodies->tag[partner] <= tag;
            if (!known && !theirs && !(bodies->tag[partner] & tag & TAG_FIXED) &&
                !(bodies->strayed_in[partner] != NEVER &&
                  passes_clear_of_stray(self->queues.job, &self->along, partner))) {
                share->candidates++;
                self->lengths =
                    queue_candidate(&self->queues, self->lengths, bodies->tag, self->body, partner);
            }
        }
    }
    return !gives_up(self->queues.job, share);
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
    stray_search self;
    open_queues(&self.queues, job, share, keep_every_pair);
    self.lengths = 0;
    for (size_t i = 0; i < share->stray_count && !gives_up(job, share); i++) {
        self.body = share->strays[i];
        self.along = trail_of(job, self.body, of_push);
        for (int axis = 0; axis < 3; axis++) {
            self.per_motion[axis] = 1 / larger(fabsf(self.along.motion[axis]), 1e-6F);
        }
        flip_known_partners(job, share, self.body);
        search_forest(&job->forest, job->forest.leaves, &self, crossed, meet_stray);
        flip_known_partners(job, share, self.body);
    }
    drain_queues(&self.queues, self.lengths);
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
