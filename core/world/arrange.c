// Puts the bodies in the order of the broad phase's trees. Bodies of about one size share a tree,
// which is split again and again across its longest side until each part is one leaf.
#include <string.h>

#include "world/world.h"

enum {
    OCTAVES = 256,    // a float's exponents
    SIZE_CLASSES = 6, // each of four octaves; the commonest sizes are in the second
    SHAPELESS = 2 * SIZE_CLASSES,
    GROUPS = SHAPELESS + 1,
};
_Static_assert(GROUPS + 1 == MAX_TREES, "a tree for each group, and one for newcomers");

typedef struct item {
    float position[3];
    int32_t index; // where the body was; negative for padding
} item;

typedef struct item_span {
    item *items;
    size_t count;
} item_span;

typedef struct arrangement {
    hit_world *world;
    item *items;
    int32_t *new_index;
    item_span groups[GROUPS];
    size_t stored;
} arrangement;

// Moves the items below the pivot to the front without a branch, and returns their number.
static size_t partition(item *items, size_t count, int axis, float pivot, bool or_equal) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        const item each = items[i];
        items[i] = items[below];
        items[below] = each;
        below += or_equal ? each.position[axis] <= pivot : each.position[axis] < pivot;
    }
    return below;
}

static float median_of(float a, float b, float c) {
    const float low = a < b ? a : b, high = a < b ? b : a;
    return c < low ? low : c > high ? high : c;
}

// Leaves the `wanted` lowest items at the front.
static void select_lowest(item_span span, size_t wanted, int axis) {
    uint64_t random = span.count;
    while (wanted > 0 && wanted < span.count) {
        float samples[3];
        for (int i = 0; i < 3; i++) {
            random = random * 6364136223846793005U + 1442695040888963407U;
            samples[i] = span.items[(random >> 32) * span.count >> 32].position[axis];
        }
        const float pivot = median_of(samples[0], samples[1], samples[2]);
        size_t below = partition(span.items, span.count, axis, pivot, false);
        if (below > wanted) {
            span.count = below;
            continue;
        }
        below = below ? below : partition(span.items, span.count, axis, pivot, true);
        span = (item_span){span.items + below, span.count - below};
        wanted = below < wanted ? wanted - below : 0;
    }
}

// Going by a sample keeps a lone faraway body from choosing the axis.
static int longest_axis(item_span span) {
    const item *first = span.items;
    float low[3], high[3];
    memcpy(low, first->position, sizeof low);
    memcpy(high, first->position, sizeof high);
    for (size_t i = 0, stride = (span.count / 32) | 1; i < span.count; i += stride) {
        for (int axis = 0; axis < 3; axis++) {
            const float at = first[i].position[axis];
            low[axis] = at < low[axis] ? at : low[axis];
            high[axis] = at > high[axis] ? at : high[axis];
        }
    }
    const float x = high[0] - low[0], y = high[1] - low[1], z = high[2] - low[2];
    return x >= y && x >= z ? 0 : z >= y ? 2 : 1;
}

// About half, in whole subtrees. Zero for a single leaf.
static size_t lower_part(size_t count) {
    size_t subtree = LEAF;
    while (subtree * LEAF < count) {
        subtree *= LEAF;
    }
    return count <= LEAF ? 0 : (count + subtree - 1) / subtree / 2 * subtree;
}

static void split(item_span span) {
    if (span.count > LEAF) {
        select_lowest(span, lower_part(span.count), longest_axis(span));
    }
}

static item_span half_of(item_span span, bool upper) {
    const size_t lower = lower_part(span.count);
    return upper ? (item_span){span.items + lower, span.count - lower}
                 : (item_span){span.items, lower};
}

static void split_into_leaves(item_span span) {
    item_span stack[4 * (MAX_HEIGHT + 1)];
    stack[0] = span;
    for (int depth = 1; depth > 0;) {
        const item_span top = stack[--depth];
        if (top.count > LEAF) {
            split(top);
            stack[depth++] = half_of(top, true);
            stack[depth++] = half_of(top, false);
        }
    }
}

// The parts are the same size whatever is in them, so each thread can find its own.
static item_span part_at(item_span span, int depth, size_t part) {
    for (int level = depth - 1; level >= 0; level--) {
        span = half_of(span, part >> level & 1);
    }
    return span;
}

static void sort_groups(worker *self, const arrangement *job) {
    const size_t team_size = (size_t)self->team_size;
    for (int depth = 0;; depth++) {
        const size_t parts = (size_t)1 << depth;
        const bool is_last = team_size == 1 || parts >= 8 * team_size;
        hit_stage_begin(self, "arrange");
        for (size_t group = 0; group < SHAPELESS; group++) {
            for (size_t part = ((size_t)self->index + group) % team_size; part < parts;
                 part += team_size) {
                (is_last ? split_into_leaves : split)(part_at(job->groups[group], depth, part));
            }
        }
        hit_stage_end(self);
        hit_team_wait(self);
        if (is_last) {
            return;
        }
    }
}

// Padding takes any body's value here, and is vacated afterwards.
static inline void reorder(worker *self, const arrangement *job, item_range own, void *column,
                           size_t item_bytes) {
    char *from = column, *spare = (char *)job->world->bodies.pressure;
    for (size_t i = own.begin; i < own.end; i++) {
        const int32_t old = job->items[i].index;
        memcpy(spare + own.begin * sizeof(quad) + (i - own.begin) * item_bytes,
               from + (size_t)(old < 0 ? 0 : old) * item_bytes, item_bytes);
    }
    hit_team_wait(self);
    memcpy(from + own.begin * item_bytes, spare + own.begin * sizeof(quad),
           (own.end - own.begin) * item_bytes);
}

static void renumber_contacts(const worker *self, const arrangement *job) {
    const pair_log *log = &job->world->contacts;
    const item_range chunks = hit_team_share(self, log->chunk_count, 1);
    for (size_t chunk = chunks.begin; chunk < chunks.end; chunk++) {
        pair_ends *ends = log->ends + chunk * PAIR_CHUNK;
        for (int32_t i = 0; i < log->chunk_size[chunk]; i++) {
            ends[i].body[0] = job->new_index[ends[i].body[0]];
            ends[i].body[1] = job->new_index[ends[i].body[1]];
        }
    }
}

static void arrange_on_team(worker *self, void *context) {
    const arrangement *job = context;
    hit_world *world = job->world;
    const body_columns *bodies = &world->bodies;
    sort_groups(self, job);

    hit_stage_begin(self, "arrange");
    const item_range own = hit_team_share(self, job->stored, LEAF);
    quad *const records[] = {bodies->place,    bodies->rotation, bodies->size,  bodies->extent,
                             bodies->velocity, bodies->gravity,  bodies->force, bodies->previous};
    for (size_t i = 0; i < sizeof records / sizeof(quad *); i++) {
        reorder(self, job, own, records[i], sizeof(quad));
    }
    reorder(self, job, own, bodies->tag, sizeof(int32_t));
    reorder(self, job, own, bodies->first_met, sizeof(int32_t));
    for (int32_t i = (int32_t)own.begin; i < (int32_t)own.end; i++) {
        if (job->items[i].index < 0) {
            hit_world_vacate(world, i);
        } else {
            world->slots[tag_slot(bodies->tag[i])].index = i;
            job->new_index[job->items[i].index] = i;
        }
    }
    hit_team_wait(self);
    renumber_contacts(self, job);
    hit_stage_end(self);
}

static int octave_of(const hit_world *world, int32_t index) {
    uint32_t bits = 0;
    memcpy(&bits, &world->bodies.extent[index].w, sizeof bits);
    return (int)(bits >> 23) % OCTAVES;
}

// Finds the group of every stored body, with GROUPS for a vacancy, and counts each group.
static void choose_groups(const hit_world *world, int32_t *group_of, size_t *counts) {
    const int32_t *tags = world->bodies.tag;
    uint32_t octaves[2][OCTAVES] = {0}, totals[2] = {0};
    for (int32_t i = 0; i < world->census.stored; i++) {
        const uint32_t has_shape = tag_kind(tags[i]) != HIT_NO_SHAPE;
        octaves[tags[i] & TAG_FIXED][octave_of(world, i)] += has_shape;
        totals[tags[i] & TAG_FIXED] += has_shape;
    }
    int median[2] = {0};
    for (int fixed = 0; fixed < 2; fixed++) {
        for (uint32_t seen = octaves[fixed][0]; seen * 2 < totals[fixed];) {
            seen += octaves[fixed][++median[fixed]];
        }
    }
    for (int32_t i = 0; i < world->census.stored; i++) {
        const int fixed = tags[i] & TAG_FIXED;
        const int size = (octave_of(world, i) - median[fixed] + 6) / 4;
        const int size_class = size < 0 ? 0 : size < SIZE_CLASSES ? size : SIZE_CLASSES - 1;
        group_of[i] = tags[i] == TAG_VACANT               ? GROUPS
                      : tag_kind(tags[i]) == HIT_NO_SHAPE ? SHAPELESS
                                                          : size_class + (fixed ? 0 : SIZE_CLASSES);
        counts[group_of[i]]++;
    }
}

// Gives each group its leaves and its tree.
static void plant_trees(arrangement *job, const size_t *counts) {
    box_forest *forest = &job->world->forest;
    int32_t leaves = 0;
    forest->tree_count = 0;
    for (int group = 0; group < GROUPS; group++) {
        forest->fixed_leaves = group == SIZE_CLASSES ? leaves : forest->fixed_leaves;
        const int32_t leaf_count = (int32_t)leaves_for(counts[group]);
        item *items = job->items + leaves * LEAF;
        job->groups[group] = (item_span){items, 0};
        for (size_t i = counts[group]; i % LEAF != 0; i++) {
            items[i].index = -1;
        }
        if (leaf_count > 0) {
            forest->trees[forest->tree_count++] =
                (box_tree){.first_leaf = leaves, .leaf_count = leaf_count};
        }
        leaves += leaf_count;
    }
    forest->trees[forest->tree_count++] = (box_tree){.first_leaf = leaves};
    job->stored = (size_t)leaves * LEAF;
}

bool hit_world_arrange(hit_world *world, int threads, hit_profile *profile) {
    world_census *census = &world->census;
    size_t counts[GROUPS + 1] = {0}, leaves = 0;
    choose_groups(world, world->bodies.called, counts);
    for (int group = 0; group < GROUPS; group++) {
        leaves += leaves_for(counts[group]);
    }
    if (leaves > world->leaf_capacity) {
        if (!hit_world_reserve_leaves(world, leaves)) {
            return false;
        }
        choose_groups(world, world->bodies.called, (size_t[GROUPS + 1]){0});
    }

    // The step's own columns are free between steps.
    const body_columns *bodies = &world->bodies;
    arrangement job = {.world = world, .items = (item *)bodies->path, .new_index = bodies->strays};
    plant_trees(&job, counts);
    for (int32_t i = 0; i < census->stored; i++) {
        if (bodies->called[i] < GROUPS) {
            item_span *group = &job.groups[bodies->called[i]];
            const float *position = bodies->place[i].xyz;
            group->items[group->count++] = (item){{position[0], position[1], position[2]}, i};
        }
    }
    hit_team_run(threads, profile, arrange_on_team, &job);
    census->stored = census->first_newcomer = (int32_t)job.stored;
    census->least_box_tests = SIZE_MAX;
    census->wasted_box_tests = 0;
    hit_world_wake_all(world);
    return true;
}

void hit_world_lay_out_forest(hit_world *world) {
    box_forest *forest = &world->forest;
    box_tree *newcomers = &forest->trees[forest->tree_count - 1];
    const int32_t leaves = (int32_t)leaves_for((size_t)world->census.stored);
    forest->leaves = leaves;
    newcomers->leaf_count = leaves - newcomers->first_leaf;
    int32_t nodes = 0;
    for (box_tree *tree = forest->trees; tree <= newcomers; tree++) {
        tree->height = 0;
        for (int32_t count = tree->leaf_count; count > (tree->height > 0);) {
            count = (count + LEAF - 1) / LEAF;
            tree->first_node[tree->height++] = nodes;
            nodes += count;
        }
    }
}
