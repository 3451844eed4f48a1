// Many bodies at once: every pair found, the same bits everywhere, and memory.
#include <hitbench/queries.h>

#include <fenv.h>
#include <math.h>
#include <stdlib.h>

#include "bench/cases/digest.h"
#include "scenes/base/allocate.h"
#include "scenes/base/random.h"
#include "scenes/bodies/body_figures.h"
#include "tests/ledger.h"
#include "tests/oracle/oracle.h"
#include "tests/world/yard.h"

enum { MOB = 400 };

typedef struct mob {
    yard yard;
    hit_body bodies[MOB];
} mob;

// Every kind of trouble at once: sizes far apart, overlaps, platforms, and some very fast or far.
static hit_body_def troublemaker(uint64_t seed, size_t number) {
    random_stream random = random_start(seed, 0, number);
    hit_body_def def = hit_body_defaults(random_shape(&random, (hit_shape_kind)(number % 3)));
    def.shape.position = random_in_ball(&random, number % 97 == 0 ? 9e5F : 9);
    def.velocity = random_in_ball(&random, number % 13 == 0  ? 900.0F
                                           : number % 8 == 0 ? 0.0F
                                                             : 6.0F);
    def.scale = number % 67 == 0 ? 9 : number % 11 == 0 ? 0.03F : number % 43 == 0 ? 0 : 1;
    def.mass = random_between(&random, 0.1F, 10);
    def.gravity = random_in_ball(&random, 10);
    def.fixed = number % 4 == 0;
    def.shape.kind = number % 59 == 0 ? HIT_NO_SHAPE : def.shape.kind;
    return def;
}

static void gather_mob(mob *self, uint64_t seed, const hit_allocator *allocator) {
    assert_ok(hit_world_create(allocator, &self->yard.world));
    for (size_t i = 0; i < MOB; i++) {
        self->bodies[i] = put(&self->yard, troublemaker(seed, i));
    }
}

static hit_body_contact *contacts_of(const hit_world *world, size_t *count) {
    assert_ok(hit_world_contacts(world, NULL, 0, count));
    hit_body_contact *contacts = allocate(*count, sizeof *contacts);
    assert_ok(hit_world_contacts(world, contacts, *count, count));
    return contacts;
}

static uint64_t digest_of(const mob *self) {
    size_t count = 0;
    hit_body_contact *contacts = contacts_of(self->yard.world, &count);
    uint64_t digest = digest_add(DIGEST_START, contacts, count * sizeof *contacts);
    free(contacts);
    for (size_t i = 0; i < MOB; i++) {
        hit_body_state body;
        assert_ok(hit_body_get(self->yard.world, self->bodies[i], &body));
        const hit_vec3 vectors[] = {body.now.shape.position, body.now.velocity, body.force,
                                    body.previous_position};
        assert_true(isfinite(vectors[0].x + vectors[0].y + vectors[0].z + vectors[1].x));
        digest = digest_add(digest, vectors, sizeof vectors);
    }
    return digest;
}

static void replace_some(mob *self, size_t round) {
    for (size_t i = round * 7 % 50; i < MOB; i += 50) {
        assert_ok(hit_world_remove(self->yard.world, self->bodies[i]));
        self->bodies[i] = put(&self->yard, troublemaker(round + 100, i));
    }
}

static uint64_t history_under(const hit_tuning *tuning, int rounding) {
    mob self;
    gather_mob(&self, 1, NULL);
    uint64_t history = DIGEST_START;
    for (size_t round = 0; round < 25; round++) {
        replace_some(&self, round);
        fesetround(rounding);
        assert_ok(hit_body_add_force(self.yard.world, self.bodies[1], (hit_vec3){0.1F, 0, 0}));
        assert_ok(hit_body_add_force(self.yard.world, self.bodies[1], (hit_vec3){70, 0, 0}));
        assert_ok(hit_body_set_scale(self.yard.world, self.bodies[2], 1.1F));
        assert_ok(hit_world_step(self.yard.world, DT, tuning, NULL));
        fesetround(FE_TONEAREST);
        const uint64_t now = digest_of(&self);
        history = digest_add(history, &now, sizeof now);
    }
    hit_world_destroy(self.yard.world);
    return history;
}

static void no_tuning_changes_a_bit(void **state) {
    (void)state;
    const uint64_t expected = history_under(NULL, FE_TONEAREST);
    const int threads[] = {1, 2, 3, 8};
    const float cell_scales[] = {0.125F, 8, 0};
    for (size_t i = 0; i < hit_backend_count() * 4; i++) {
        hit_tuning tuning = hit_tuning_with(hit_backend_at(i / 4), threads[i % 4]);
        tuning.threads_from[HIT_FAMILY_STEP] = 1;
        tuning.cell_scale = cell_scales[i % 3];
        assert_int_equal(history_under(&tuning, i % 5 ? FE_TONEAREST : FE_UPWARD), expected);
    }
}

static void a_copy_goes_on_as_the_original_does(void **state) {
    (void)state;
    mob original, copy;
    gather_mob(&original, 2, NULL);
    gather_mob(&copy, 3, NULL);
    advance(&copy.yard, 2);
    advance(&original.yard, 3);
    replace_some(&original, 0);
    assert_ok(hit_world_copy(copy.yard.world, original.yard.world));
    const yard own = copy.yard;
    copy = original;
    copy.yard = own;
    for (size_t round = 1; round < 6; round++) {
        assert_int_equal(digest_of(&copy), digest_of(&original));
        replace_some(&original, round);
        replace_some(&copy, round);
        advance(&original.yard, 2);
        advance(&copy.yard, 2);
    }
    hit_world_destroy(original.yard.world);
    hit_world_destroy(copy.yard.world);
}

static hit_shape shape_now(const mob *self, size_t number, bool *fixed) {
    hit_body_state body;
    assert_ok(hit_body_get(self->yard.world, self->bodies[number], &body));
    hit_shape shape = body.now.shape;
    const float scale = body.now.scale;
    const hit_vec3 half = shape.half_extents;
    shape.radius *= scale;
    shape.half_length *= scale;
    shape.half_extents = (hit_vec3){half.x * scale, half.y * scale, half.z * scale};
    *fixed = body.now.fixed;
    return shape;
}

static void every_overlapping_pair_is_a_contact_once(void **state) {
    (void)state;
    mob self;
    gather_mob(&self, 4, NULL);
    advance(&self.yard, 1);
    replace_some(&self, 0);
    hit_shape shapes[MOB];
    bool fixed[MOB];
    for (size_t i = 0; i < MOB; i++) {
        shapes[i] = shape_now(&self, i, &fixed[i]);
    }
    advance(&self.yard, 1);

    size_t count = 0, overlaps = 0;
    hit_body_contact *contacts = contacts_of(self.yard.world, &count);
    for (size_t a = 0; a < MOB; a++) {
        for (size_t b = 0; b < a; b++) {
            const uint32_t slot_a = self.bodies[a].slot, slot_b = self.bodies[b].slot;
            int listed = 0;
            for (size_t i = 0; i < count; i++) {
                listed += (contacts[i].a.slot == slot_a && contacts[i].b.slot == slot_b) ||
                          (contacts[i].a.slot == slot_b && contacts[i].b.slot == slot_a);
            }
            hit_contact touch;
            const bool can_meet = hit_contact_pair(&shapes[a], &shapes[b], &touch) == HIT_OK &&
                                  !(fixed[a] && fixed[b]);
            const bool must_meet = can_meet && touch.separation < -1e-3F;
            assert_in_range(listed, must_meet, can_meet);
            overlaps += must_meet;
        }
    }
    assert_true(overlaps > 20);
    free(contacts);
    hit_world_destroy(self.yard.world);
}

// Tries a call with no memory, then with one allocation, and so on until it succeeds.
#define UNTIL_IT_FITS(self, book, refusals, call)                                                  \
    for (int allowed = 0;; allowed++) {                                                            \
        const uint64_t before = digest_of(self);                                                   \
        (book).failing_call = (book).calls + allowed + 1;                                          \
        const hit_status status = (call);                                                          \
        (book).failing_call = 0;                                                                   \
        if (status == HIT_OK) {                                                                    \
            break;                                                                                 \
        }                                                                                          \
        assert_int_equal(status, HIT_ERROR_OUT_OF_MEMORY);                                         \
        assert_int_equal(digest_of(self), before);                                                 \
        (refusals)++;                                                                              \
    }

// Newcomers gather in mobs of their own, as one dense mob would be slow to step.
static hit_body_def newcomer(size_t number) {
    hit_body_def def = troublemaker(50, number);
    const size_t mob_number = 1 + number / 100;
    def.shape.position.x += 100 * (float)mob_number;
    return def;
}

static void running_out_of_memory_changes_nothing(void **state) {
    (void)state;
    ledger book = {0};
    const hit_allocator allocator = allocator_of(&book);
    mob poor, rich;
    gather_mob(&poor, 5, &allocator);
    gather_mob(&rich, 5, NULL);
    size_t failed_steps = 0, failed_adds = 0, failed_copies = 0;
    for (size_t round = 0; round < 4; round++) {
        UNTIL_IT_FITS(&poor, book, failed_steps, hit_world_step(poor.yard.world, DT, NULL, NULL))
        advance(&rich.yard, 1);
        replace_some(&poor, round);
        replace_some(&rich, round);
        for (size_t i = 0; i < 150; i++) {
            const hit_body_def def = newcomer(round * 150 + i);
            UNTIL_IT_FITS(&poor, book, failed_adds, hit_world_add(poor.yard.world, &def, NULL))
            put(&rich.yard, def);
        }
        assert_int_equal(digest_of(&poor), digest_of(&rich));
    }
    for (size_t i = 600; i < 1600; i++) {
        put(&rich.yard, newcomer(i));
    }
    advance(&rich.yard, 1);
    UNTIL_IT_FITS(&poor, book, failed_copies, hit_world_copy(poor.yard.world, rich.yard.world))
    assert_int_equal(digest_of(&poor), digest_of(&rich));
    assert_true(failed_steps > 10 && failed_adds > 10 && failed_copies > 10);
    hit_world_destroy(poor.yard.world);
    hit_world_destroy(rich.yard.world);
    assert_int_equal(book.bytes, 0);
}

static void too_many_bodies_at_one_point_are_refused(void **state) {
    (void)state;
    ledger book = {0};
    const hit_allocator allocator = allocator_of(&book);
    yard self = {0};
    assert_ok(hit_world_create(&allocator, &self.world));
    hit_body last = {0};
    for (int i = 0; i < 100000; i++) {
        last = put(&self, mover(&self, ORIGIN, STILL, EARTH));
    }
    const hit_tuning tuning = hit_tuning_with(NULL, 2);
    assert_int_equal(hit_world_step(self.world, DT, &tuning, NULL), HIT_ERROR_TOO_CROWDED);
    assert_near(speed_of(&self, last), 0, 0);
    assert_true(book.peak_bytes < (size_t)100000 * 1024);
    hit_world_destroy(self.world);
}

static void a_settled_pile_overlaps_little_and_allocates_nothing(void **state) {
    (void)state;
    enum { SIZE = 600 };
    body_scene scene;
    failure why;
    assert_true(body_scene_generate("pile", SIZE, 1, &scene, &why));
    ledger book = {0};
    const hit_allocator allocator = allocator_of(&book);
    yard self = {0};
    assert_ok(hit_world_create(&allocator, &self.world));
    for (size_t i = 0; i < scene.count; i++) {
        put(&self, scene.bodies[i].def);
    }
    advance(&self, (int)scene.warm_steps);
    book.failing_call = book.calls + 1;
    advance(&self, 60);
    assert_true(book.peak_bytes < (size_t)SIZE * 1024);

    for (uint32_t i = 0; i < scene.count; i++) {
        scene.bodies[i].def.shape.position = centre_of(&self, (hit_body){i, 1});
    }
    const body_figures figures = body_scene_figures(&scene);
    assert_true(figures.mean_overlap <= 0.008 && figures.overlap_p99 <= 0.035);
    assert_int_equal(figures.outside, 0);

    // The figures against every pair, by the oracle.
    double deepest = 0, contacts = 0;
    for (size_t a = 0; a < SIZE; a++) {
        for (size_t b = a + 1; b < scene.count; b++) {
            const hit_shape *p = &scene.bodies[a].def.shape, *q = &scene.bodies[b].def.shape;
            hit_contact touch;
            assert_ok(hit_contact_pair(p, q, &touch));
            const double gap = touch.separation < 0.1F ? oracle_separation(p, q, STILL, 0) : 1;
            deepest = fmax(deepest, -gap);
            contacts += gap <= 0.001;
        }
    }
    assert_near(figures.deepest_overlap, deepest, 1e-5);
    assert_near(figures.contacts_per_body, contacts / SIZE, 0.02);
    assert_true(contacts > 2 * SIZE);
    hit_world_destroy(self.world);
    body_scene_free(&scene);
}

static void built_in_scenes_keep_their_bodies_at_every_size(void **state) {
    (void)state;
    const size_t sizes[] = {1, 2, 9, 100};
    failure why;
    for (size_t i = 0; body_scene_builtin_name(i / 4); i++) {
        body_scene scene;
        assert_true(
            body_scene_generate(body_scene_builtin_name(i / 4), sizes[i % 4], i, &scene, &why));
        assert_in_range(scene.count, sizes[i % 4], sizes[i % 4] + 6);
        scene.warm_steps += 300;
        assert_true(body_scene_warm(&scene, NULL, &why));
        const body_figures figures = body_scene_figures(&scene);
        assert_int_equal(figures.outside, 0);
        assert_near(figures.deepest_overlap, 0, 0.005);
        scene.bodies[0].def.fixed = false;
        scene.bodies[0].def.shape.position.y = -1000;
        assert_int_equal(body_scene_figures(&scene).outside, scene.room_high.y > 0);
        body_scene_free(&scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_tuning_changes_a_bit),
        cmocka_unit_test(a_copy_goes_on_as_the_original_does),
        cmocka_unit_test(every_overlapping_pair_is_a_contact_once),
        cmocka_unit_test(running_out_of_memory_changes_nothing),
        cmocka_unit_test(too_many_bodies_at_one_point_are_refused),
        cmocka_unit_test(a_settled_pile_overlaps_little_and_allocates_nothing),
        cmocka_unit_test(built_in_scenes_keep_their_bodies_at_every_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
