// The stages that visit every body: the first and last of a step, and the lists between.
#include "kernels/world/boxes.h"

// A body that moves further than this many half sizes in a step would meet too many others in a
// ball of that reach. It starts with none, and finds its pairs as a stray.
#define FAST 1.0F

typedef void leaf_pass(const step_job *job, step_share *share, int32_t leaf);

INLINE void for_each_waking_leaf(const step_job *job, step_share *share, leaf_pass *pass) {
    const leaf_range ranges[] = {share->fixed, share->free};
    for (int i = 0; i < 2; i++) {
        for (int32_t leaf = ranges[i].begin; leaf < ranges[i].end; leaf++) {
            if (!job->bodies.resting[leaf]) {
                pass(job, share, leaf);
            }
        }
    }
}

INLINE void store_boxes(box_block *block, int32_t i, vec3 centre, vec3 half) {
    const vec3 low = minus(centre, half), high = plus(centre, half);
    store(&block->low[0][i], low.x);
    store(&block->low[1][i], low.y);
    store(&block->low[2][i], low.z);
    store(&block->high[0][i], high.x);
    store(&block->high[1][i], high.y);
    store(&block->high[2][i], high.z);
}

INLINE void accelerate_lanes(const step_job *job, step_share *share, int32_t first) {
    const body_columns *bodies = &job->bodies;
    const indices at = indices_from(first);
    const lane_int tag = int_load(bodies->tag + first);
    const vec4 velocity = read_quads(bodies->velocity, &at);
    const vec3 wish =
        vec3_pick(has_flag(tag, TAG_FIXED), velocity.xyz, wished_velocity(job, &at, velocity.xyz));

    // A body that contacts held back in the last step will most likely be held again. Starting
    // from that guess settles a stack in one turn, where it would take a turn a layer.
    const lane_mask held = greater(velocity.w, zero());
    write_quads(bodies->pace, &at, vec3_pick(held, velocity.xyz, wish), from_bits(tag));
    int_store(bodies->call + first, int_pick(held, int_splat(call_for(0)), int_splat(NO_CALL)));

    // No slide on something still adds speed, so the body stays in a ball, whatever it hits.
    const vec3 position = read_quads(bodies->place, &at).xyz;
    const vec4 extent = read_quads(bodies->extent, &at);
    const lane travel = mul(root(length_squared(wish)), splat(job->dt));
    const lane_mask fast = greater(travel, mul(extent.w, splat(FAST)));
    const lane margin = add(splat(MARGIN), mul(sum_of_magnitudes(position), splat(ROUNDING)));
    const lane reach = add(pick(fast, zero(), travel), margin);
    write_quads(bodies->place, &at, position, reach);
    store_boxes(&bodies->boxes[first / LEAF], first % LEAF, position,
                plus(extent.xyz, (vec3){reach, reach, reach}));
    share->news |= any(fast) ? NEWS_STRAYS : 0;
}

INLINE void accelerate_leaf(const step_job *job, step_share *share, int32_t leaf) {
    const body_columns *bodies = &job->bodies;
    const int32_t first = leaf * LEAF;
    for (int32_t i = 0; i < LEAF; i += LANES) {
        accelerate_lanes(job, share, first + i);
        int_store(bodies->changed_in + first + i, int_splat(NEVER));
        int_store(bodies->suspect_in + first + i, int_splat(NEVER));
        int_store(bodies->strayed_in + first + i, int_splat(NEVER));
    }
    memset(bodies->path + first, 0, LEAF * sizeof(quad));
    memset(bodies->pressure + first, 0, LEAF * sizeof(quad));
    const box_tree *tree = tree_of_leaf(&job->forest, leaf);
    const int32_t index = leaf - tree->first_leaf;
    set_box(parent_of(&job->forest, tree, 0, index), (uint32_t)index % LEAF,
            box_around_block(&bodies->boxes[leaf]));
}

static void empty_lists(const step_job *job, leaf_range leaves) {
    _Static_assert(END_OF_LIST == -1, "every byte of it is the same");
    memset(job->bodies.first_pair + leaves.begin * LEAF, END_OF_LIST,
           (size_t)(leaves.end - leaves.begin) * LEAF * sizeof(int32_t));
}

void STAGE(accelerate)(const step_job *job, step_share *share) {
    empty_lists(job, share->fixed);
    empty_lists(job, share->free);
    for_each_waking_leaf(job, share, accelerate_leaf);
}

// Lists the free bodies whose entry in a column is at least `low` and below `high`.
INLINE void list_bodies(const step_job *job, step_share *share, const int32_t *column, int32_t low,
                        int32_t high) {
    const int32_t *tags = job->bodies.tag;
    const int32_t first_newcomer = job->forest.trees[job->forest.tree_count - 1].first_leaf * LEAF;
    int32_t *listed = share->called;
    size_t count = 0;
    for (int32_t i = share->free.begin * LEAF, end = share->free.end * LEAF; i < end; i += LANES) {
        const lane_int entry = int_load(column + i);
        lane_mask wanted =
            unless(int_less(entry, int_splat(high)), int_less(entry, int_splat(low)));
        if (i >= first_newcomer) {
            wanted = unless(wanted, has_flag(int_load(tags + i), TAG_FIXED));
        }
        count += int_store_selected(listed + count, wanted, lane_numbers() + i);
    }
    share->called_count = count;
}

void STAGE(list_called)(const step_job *job, step_share *share) {
    list_bodies(job, share, job->bodies.call, 0, call_for(share->turn - 1));
}

void STAGE(list_suspects)(const step_job *job, step_share *share) {
    list_bodies(job, share, job->bodies.suspect_in, 0, 1);
}

INLINE void list_strays_of_leaf(const step_job *job, step_share *share, int32_t leaf) {
    for (int32_t i = 0; i < LEAF; i += LANES) {
        const indices at = indices_from(leaf * LEAF + i);
        add_strays(job, share, &at, path_strays(job, &at, read_courses(job, &at)));
    }
}

void STAGE(list_strays)(const step_job *job, step_share *share) {
    for_each_waking_leaf(job, share, list_strays_of_leaf);
}

INLINE void move_leaf(const step_job *job, step_share *share, int32_t leaf) {
    (void)share;
    const body_columns *bodies = &job->bodies;
    bool resting = true;
    memcpy(bodies->previous + leaf * LEAF, bodies->place + leaf * LEAF, LEAF * sizeof(quad));
    memset(bodies->force + leaf * LEAF, 0, LEAF * sizeof(quad));
    for (int32_t i = 0; i < LEAF; i += LANES) {
        const indices at = indices_from(leaf * LEAF + i);
        const course body = read_courses(job, &at);
        const vec4 place = read_quads(bodies->place, &at);
        const lane_mask free_flight =
            both(equal(body.since, zero()),
                 same_vector(read_quads(bodies->pressure, &at).xyz, no_vector()));
        write_quads(bodies->place, &at, plus(place.xyz, final_shift(job, body)), place.w);
        write_quads(bodies->velocity, &at, body.velocity, pick(free_flight, zero(), splat(1.0F)));
        resting = resting && all(both(is_fixed(body), same_vector(body.velocity, no_vector())));
    }
    bodies->resting[leaf] = resting;
}

void STAGE(move)(const step_job *job, step_share *share) {
    for_each_waking_leaf(job, share, move_leaf);
}
