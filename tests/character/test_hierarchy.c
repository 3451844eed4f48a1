// Gathering against a naive model, on random hierarchies through random edits.
//
// Every shape is a plane at a height of its own. Each object has a loose particle that starts
// below them all, and ends on the highest that it meets: that shows what the update really uses.
#include "tests/character/props.h"

enum { OBJECTS = 10, ASSETS = 5, SHAPES = 3, GROUPS = 3, TAGS = 6, NONE = -1 };
enum { MOST_CANDIDATES = OBJECTS * ASSETS * SHAPES };

static const uint8_t tag_numbers[TAGS] = {0, 1, 31, 32, 100, 255};

typedef struct model_object {
    bool alive, has_component, disabled;
    int parent, attached_at, priority, group;
    int assets[2], asset_count;
    hit_object handle;
    hit_cloth probe;
} model_object;

// Tag sets are bits that index tag_numbers.
typedef struct model {
    random_stream stream;
    hit_crowd *crowd;
    model_object objects[OBJECTS];
    unsigned shape_tags[ASSETS][SHAPES], group_tags[GROUPS];
    float heights[ASSETS][SHAPES];
    hit_asset assets[ASSETS];
    hit_group groups[GROUPS];
    hit_sheet particle;
    int clock;
} model;

static int below(model *m, int count) { return (int)random_below(&m->stream, (uint32_t)count); }

static hit_tags real_tags(unsigned bits) {
    hit_tags tags = {0};
    for (int i = 0; i < TAGS; i++) {
        if (bits >> i & 1U) {
            hit_tags_add(&tags, tag_numbers[i]);
        }
    }
    return tags;
}

static hit_object handle_of(const model *m, int object) {
    return object == NONE ? NO_OBJECT : m->objects[object].handle;
}

static bool descends_from(const model *m, int object, int ancestor) {
    while (object != NONE && object != ancestor) {
        object = m->objects[object].parent;
    }
    return object != NONE;
}

static int live_object_or_none(model *m) {
    const int object = below(m, OBJECTS);
    return m->objects[object].alive ? object : NONE;
}

static void change_component(model *m, model_object *object) {
    object->has_component = below(m, 6) != 0;
    object->disabled = below(m, 6) == 0;
    object->priority = below(m, 4) - 1;
    object->assets[0] = below(m, ASSETS);
    object->assets[1] = below(m, ASSETS);
    const int named = below(m, 3);
    object->asset_count = named == 2 && object->assets[0] == object->assets[1] ? 1 : named;
    const hit_asset assets[] = {m->assets[object->assets[0]], m->assets[object->assets[1]]};
    const hit_collision collision = {assets, (size_t)named, object->priority, object->disabled};
    assert_ok(hit_object_set_collision(m->crowd, object->handle,
                                       object->has_component ? &collision : NULL));
}

static void create_object(model *m, model_object *object) {
    const int parent = live_object_or_none(m);
    *object = (model_object){true, .parent = parent, m->clock++, .group = below(m, GROUPS)};
    assert_ok(hit_object_create(m->crowd, handle_of(m, parent), NULL, &object->handle));
    const hit_cloth_def def = {
        m->particle, object->handle, {object->handle, &m->groups[object->group], 1}};
    assert_ok(hit_cloth_create(m->crowd, &def, &object->probe));
    change_component(m, object);
}

static void edit(model *m) {
    const int index = below(m, OBJECTS), choice = below(m, 10), parent = live_object_or_none(m);
    model_object *object = &m->objects[index];
    if (!object->alive) {
        create_object(m, object);
    } else if (choice == 0) {
        assert_ok(hit_object_destroy(m->crowd, object->handle));
        for (int i = 0; i < OBJECTS; i++) {
            m->objects[i].alive = m->objects[i].alive && !descends_from(m, i, index);
        }
    } else if (choice == 1) {
        m->group_tags[object->group] = (unsigned)below(m, 1 << TAGS);
        const hit_tags tags = real_tags(m->group_tags[object->group]);
        assert_ok(hit_group_set(m->crowd, m->groups[object->group], &tags));
    } else if (choice < 5) {
        const bool cycle = descends_from(m, parent, index);
        assert_int_equal(hit_object_set_parent(m->crowd, object->handle, handle_of(m, parent)),
                         cycle ? HIT_ERROR_CYCLE : HIT_OK);
        if (!cycle && parent != object->parent) {
            object->parent = parent;
            object->attached_at = m->clock++;
        }
    } else {
        change_component(m, object);
    }
}

typedef struct expected_shape {
    int object, asset, shape;
} expected_shape;

typedef struct listing {
    expected_shape shapes[MOST_CANDIDATES];
    size_t count;
} listing;

static void list_from(const model *m, int index, listing *into) {
    const model_object *object = &m->objects[index];
    for (int i = 0; i < object->asset_count * SHAPES; i++) {
        into->shapes[into->count++] =
            (expected_shape){index, object->assets[i / SHAPES], i % SHAPES};
    }
    for (int time = 0; time < m->clock; time++) {
        for (int i = 0; i < OBJECTS; i++) {
            const model_object *child = &m->objects[i];
            if (child->attached_at == time && child->alive && child->has_component &&
                child->parent == index) {
                list_from(m, i, into);
            }
        }
    }
}

// The first object of the highest priority that offers the tag.
static int winner_of(const model *m, const listing *set, int tag) {
    int winner = NONE;
    for (const expected_shape *each = set->shapes; each < set->shapes + set->count; each++) {
        const model_object *holder = &m->objects[each->object];
        if (!holder->disabled && m->shape_tags[each->asset][each->shape] >> tag & 1U &&
            (winner == NONE || holder->priority > m->objects[winner].priority)) {
            winner = each->object;
        }
    }
    return winner;
}

static hit_fate check_candidate(const model *m, expected_shape shape, const int *winners,
                                unsigned wanted, const hit_candidate *found) {
    const model_object *holder = &m->objects[shape.object];
    const unsigned tags = holder->disabled ? 0 : m->shape_tags[shape.asset][shape.shape];
    unsigned won = 0;
    int overridden_by = NONE;
    for (int tag = TAGS - 1; tag >= 0; tag--) {
        if (tags >> tag & 1U && m->objects[winners[tag]].priority == holder->priority) {
            won |= 1U << tag;
        } else if ((tags & wanted) >> tag & 1U) {
            overridden_by = winners[tag];
        }
    }
    const hit_fate fate = holder->disabled ? HIT_DISABLED
                          : won & wanted   ? HIT_GATHERED
                          : tags & wanted  ? HIT_OVERRIDDEN
                                           : HIT_NOT_IN_GROUPS;
    const hit_tags won_tags = real_tags(won);
    assert_int_equal(found->object.index, holder->handle.index);
    assert_int_equal(found->asset.index, m->assets[shape.asset].index);
    assert_int_equal(found->shape, shape.shape);
    assert_int_equal(found->fate, fate);
    assert_memory_equal(&found->won, &won_tags, sizeof won_tags);
    assert_int_equal(found->overridden_by.index, handle_of(m, overridden_by).index);
    return fate;
}

static void check_object(const model *m, int index) {
    const model_object *object = &m->objects[index];
    listing set = {.count = 0};
    if (object->has_component) {
        int top = index;
        while (m->objects[top].parent != NONE && m->objects[m->objects[top].parent].has_component) {
            top = m->objects[top].parent;
        }
        list_from(m, top, &set);
    }
    int winners[TAGS];
    hit_object found_winners[HIT_MAX_TAGS];
    assert_ok(hit_object_tag_winners(m->crowd, object->handle, found_winners));
    for (int tag = 0; tag < TAGS; tag++) {
        winners[tag] = winner_of(m, &set, tag);
        assert_int_equal(found_winners[tag_numbers[tag]].index, handle_of(m, winners[tag]).index);
    }
    hit_candidate found[MOST_CANDIDATES];
    size_t count = 0;
    assert_ok(hit_object_gather(m->crowd, object->handle, &m->groups[object->group], 1, found,
                                MOST_CANDIDATES, &count));
    assert_int_equal(count, set.count);
    float highest = 0;
    for (size_t i = 0; i < count; i++) {
        const expected_shape shape = set.shapes[i];
        if (check_candidate(m, shape, winners, m->group_tags[object->group], &found[i]) ==
            HIT_GATHERED) {
            highest = fmaxf(highest, m->heights[shape.asset][shape.shape]);
        }
    }
    hit_vec3 probe;
    assert_ok(hit_cloth_positions(m->crowd, object->probe, &probe));
    assert_near(probe.y, highest, 1e-5);
}

static void check_model(model *m) {
    const hit_tuning tuning =
        hit_tuning_with(hit_backend_at((size_t)below(m, (int)hit_backend_count())), 1);
    for (int i = 0; i < OBJECTS; i++) {
        assert_int_equal(hit_character_rest(m->crowd, m->objects[i].handle),
                         m->objects[i].alive ? HIT_OK : HIT_ERROR_STALE_HANDLE);
    }
    assert_ok(hit_crowd_update(m->crowd, 0, &tuning, NULL));
    assert_ok(hit_crowd_update(m->crowd, FRAME, &tuning, NULL));
    assert_int_equal(hit_crowd_count(m->crowd).characters_gathered, 0);
    for (int i = 0; i < OBJECTS; i++) {
        if (m->objects[i].alive) {
            check_object(m, i);
        }
    }
}

static void create_shared_parts(model *m) {
    for (int i = 0; i < ASSETS; i++) {
        hit_tagged_shape shapes[SHAPES];
        for (int j = 0; j < SHAPES; j++) {
            m->shape_tags[i][j] = 1U << below(m, TAGS);
            m->shape_tags[i][j] |= below(m, 2) ? 1U << below(m, TAGS) : 0;
            m->heights[i][j] = random_between(&m->stream, 0.1F, 1);
            shapes[j] = (hit_tagged_shape){
                {HIT_COLLIDER_PLANE, {0, m->heights[i][j], 0}, .normal = {0, 1, 0}},
                .tags = real_tags(m->shape_tags[i][j])};
        }
        assert_ok(hit_asset_create(m->crowd, shapes, SHAPES, &m->assets[i]));
    }
    for (int i = 0; i < GROUPS; i++) {
        m->group_tags[i] = (unsigned)below(m, 1 << TAGS);
        const hit_tags tags = real_tags(m->group_tags[i]);
        assert_ok(hit_group_create(m->crowd, &tags, &m->groups[i]));
    }
    const hit_sheet_def loose = {1, 1, &(hit_vec3){0, 0, 0}, &(bool){false}, .iterations = 1};
    assert_ok(hit_sheet_create(m->crowd, &loose, &m->particle));
}

static void gathering_agrees_with_the_model(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 2000; seed++) {
        model m = {.stream = random_start(seed, 0, 0)};
        assert_ok(hit_crowd_create(NULL, &m.crowd));
        create_shared_parts(&m);
        for (int i = 0; i < OBJECTS; i++) {
            create_object(&m, &m.objects[i]);
        }
        for (int round = 0; round < 4; round++) {
            check_model(&m);
            for (int edits = 1 + below(&m, 4); edits > 0; edits--) {
                edit(&m);
            }
        }
        hit_crowd_destroy(m.crowd);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(gathering_agrees_with_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
