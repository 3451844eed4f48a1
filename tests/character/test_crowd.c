// A crowd as a whole: the same bits however it runs, colliders that follow joints, and failure.
#include "tests/character/props.h"
#include "tests/ledger.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

#include "bench/cases/digest.h"
#include "scenes/characters/crowd_cast.h"
#include "scenes/characters/troupe.h"

static uint64_t digest_of_first_copy(const troupe *players, const cast *figure) {
    hit_matrix worlds[256];
    hit_vec3 cape[256];
    assert_true(figure->object_count <= 256);
    assert_ok(hit_objects_world(troupe_crowd(players), troupe_objects(players, 0), worlds,
                                figure->object_count));
    assert_ok(hit_cloth_positions(troupe_crowd(players), *troupe_cloths(players, 0), cape));
    assert_true(isfinite(cape[255].x) && isfinite(worlds[figure->object_count - 2].position.x));
    return digest_add(digest_add(DIGEST_START, worlds, figure->object_count * sizeof *worlds), cape,
                      sizeof cape);
}

static void backends_threads_company_and_rewinding_change_no_bit(void **state) {
    (void)state;
    cast figure = crowd_cast(STYLE_COSTUME, 3);
    // Sheets and rows whose last vectors are partial.
    figure.cloths[0].sheet.columns = 32;
    figure.cloths[0].sheet.rows = 8;
    figure.chains[15].joints.count = 3;
    failure why;
    troupe *alone = troupe_create(&figure, 1, &why), *many = troupe_create(&figure, 5, &why);
    assert_ok(troupe_advance(many, NULL, NULL));
    assert_ok(troupe_rewind(many, NULL));
    const hit_tuning plain = hit_tuning_with(hit_backend_at(0), 1);
    for (size_t frame = 0; frame < 40; frame++) {
        const hit_tuning varied =
            hit_tuning_with(hit_backend_at(frame % hit_backend_count()), 1 + (int)frame % 7);
        assert_ok(troupe_advance(alone, &plain, NULL));
        assert_ok(troupe_advance(many, &varied, NULL));
        assert_int_equal(digest_of_first_copy(many, &figure), digest_of_first_copy(alone, &figure));
    }
    troupe_destroy(alone);
    troupe_destroy(many);
    cast_free(&figure);
}

static void the_hosts_rounding_mode_changes_no_bit(void **state) {
    (void)state;
    hit_vec3 tips[2];
    const hit_spring spring = {0, 0.3F, 0.1F, {0.3F, -1, 0}};
    for (int i = 0; i < 2; i++) {
        fesetround(i ? FE_UPWARD : FE_TONEAREST);
        hit_crowd *crowd = NULL;
        assert_ok(hit_crowd_create(NULL, &crowd));
        const hit_vec3 bone = {0.1F, 0.03F, 0.07F};
        const strand a =
            add_strand(crowd, NO_OBJECT, bone, bone, 4, (hit_chain_def){.springs = &spring});
        const strand b =
            add_strand(crowd, a.joints[0], bone, bone, 4, (hit_chain_def){.springs = &spring});
        assert_ok(hit_chain_link(crowd, a.chain, b.chain, 0.7F));
        run_frames(crowd, 20);
        tips[i] = position_of(crowd, b.tip);
        hit_crowd_destroy(crowd);
    }
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    assert_memory_equal(&tips[0], &tips[1], sizeof *tips);
}

static void an_update_reports_its_stages_and_gathers_only_what_changed(void **state) {
    (void)state;
    cast figure = crowd_cast(STYLE_CROWD, 1);
    failure why;
    troupe *players = troupe_create(&figure, 3, &why);
    const cast_collision coat = crowd_garment(&figure, 2, 1);
    assert_ok(troupe_equip(players, 1, crowd_slot_object(2), &coat));
    hit_span spans[5];
    hit_profile profile = {spans, 5, 0};
    assert_ok(troupe_advance(players, NULL, &profile));
    const char *const stages[] = {STAGE_ANIMATE, "gather", "pose", "chain", "cloth"};
    assert_int_equal(profile.count, 5);
    for (size_t i = 0; i < 5; i++) {
        assert_string_equal(spans[i].stage, stages[i]);
    }
    const hit_crowd_counts counts = hit_crowd_count(troupe_crowd(players));
    assert_int_equal(counts.characters, 3);
    assert_int_equal(counts.characters_gathered, 1);
    assert_in_range(counts.colliders, 3 * 22, 3 * 26);
    assert_int_equal(counts.chain_joints, 3 * 32 * 5);
    assert_int_equal(spans[3].lanes_used, counts.chain_joints);
    assert_int_equal(counts.cloth_particles, 3 * 16 * 16);
    troupe_destroy(players);
    cast_free(&figure);
}

static void colliders_follow_the_wearers_joints_and_their_scale(void **state) {
    hit_crowd *crowd = *state;
    const hit_object body = add_object(crowd, NO_OBJECT, (hit_vec3){10, 0, 0});
    hit_object bones[] = {NO_OBJECT, add_object(crowd, body, (hit_vec3){0, 0, 5})};
    const hit_transform turned = {{0, 1, 0}, {0, 0, 1, 1}, {2, 3, -4}}; // X to Y, and Y to -X
    assert_ok(hit_object_create(crowd, body, &turned, &bones[0]));
    assert_ok(hit_object_set_skeleton(crowd, body, bones, 2));
    const hit_tagged_shape shapes[] = {
        {{HIT_COLLIDER_TAPERED_CAPSULE, {1, 0, 0}, 0.1F, .end_radius = 0.2F}, {{1}}, 1, 2},
        {{HIT_COLLIDER_OBB, .rotation = {0, 0, 0, 1}, .half_extents = {1, 1, 1}}, {{1}}, 1, 0},
        {{HIT_COLLIDER_PLANE, .normal = {1, 1, 0}}, {{1}}, 1, 0},
        {{HIT_COLLIDER_SPHERE, .radius = 1}, {{1}}, 3, 0}};
    hit_asset asset;
    assert_ok(hit_asset_create(crowd, shapes, 4, &asset));
    const hit_object coat = add_object(crowd, NO_OBJECT, (hit_vec3){1, 0, 0});
    assert_ok(hit_object_set_collision(crowd, coat, &(hit_collision){&asset, .asset_count = 1}));
    assert_int_equal(hit_asset_destroy(crowd, asset), HIT_ERROR_IN_USE);
    assert_ok(hit_object_set_parent(crowd, coat, body));
    run_frames(crowd, 1);

    hit_candidate found[4];
    size_t count = 0;
    assert_ok(hit_object_gather(crowd, coat, NULL, 0, found, 4, &count));
    assert_near(gap(found[0].placed.position, (hit_vec3){10, 3, 0}), 0, 1e-5);
    assert_near(gap(found[0].placed.end, (hit_vec3){10, 0, 5}), 0, 1e-5);
    assert_near(found[0].placed.radius, 0.4, 1e-6);
    assert_near(found[0].placed.end_radius, 0.2, 1e-6);
    assert_near(oracle_clearance(&found[1].placed, (point){14, 5, 6}, 0), 3, 1e-5);
    assert_near(gap(found[2].placed.normal, (hit_vec3){-2 / sqrtf(13), 3 / sqrtf(13), 0}), 0, 1e-6);
    assert_near(gap(found[3].placed.position, (hit_vec3){11, 0, 0}), 0, 1e-6);
}

static size_t colliders_after_a_frame(hit_crowd *crowd) {
    run_frames(crowd, 1);
    return hit_crowd_count(crowd).colliders;
}

// Each strand has a component of its own, as when every one is a piece of equipment.
static void strands_of_one_set_share_one_list_of_its_colliders(void **state) {
    (void)state;
    enum { STRANDS = 500 };
    ledger books = {0};
    const hit_allocator allocator = allocator_of(&books);
    hit_crowd *crowd = NULL;
    assert_ok(hit_crowd_create(&allocator, &crowd));
    const hit_group group = group_of(crowd, 0);
    const hit_spring spring = hit_spring_defaults();
    const hit_object head = add_object(crowd, NO_OBJECT, (hit_vec3){0});
    for (int i = 0; i < STRANDS; i++) {
        const hit_object piece = add_object(crowd, head, (hit_vec3){0});
        wear(crowd, piece, (hit_collider){.kind = HIT_COLLIDER_SPHERE}, 0, i == 0);
        add_strand(crowd, piece, (hit_vec3){1, 0, 0}, (hit_vec3){0, -1, 0}, 1,
                   (hit_chain_def){.springs = &spring, .collides_with = {piece, &group, 1}});
    }
    assert_int_equal(colliders_after_a_frame(crowd), STRANDS);
    assert_ok(hit_object_set_collision(crowd, head, &(hit_collision){0}));
    assert_int_equal(colliders_after_a_frame(crowd), 1);

    const size_t bytes_with_one = books.bytes;
    const hit_tagged_shape ball = {{.kind = HIT_COLLIDER_SPHERE}, .tags = {{1}}};
    hit_asset balls[STRANDS];
    for (int i = 0; i < STRANDS; i++) {
        assert_ok(hit_asset_create(crowd, &ball, 1, &balls[i]));
    }
    assert_ok(hit_object_set_collision(crowd, head, &(hit_collision){balls, STRANDS, 2, false}));
    assert_int_equal(colliders_after_a_frame(crowd), STRANDS);
    assert_true(books.bytes - bytes_with_one < sizeof(uint32_t) * STRANDS * STRANDS);

    assert_ok(hit_object_set_collision(crowd, head, NULL));
    assert_int_equal(colliders_after_a_frame(crowd), STRANDS);
    hit_crowd_destroy(crowd);
}

// Only one allocation fails, so a call that changed nothing succeeds the second time.
#define RETRY(call) assert_ok((call) == HIT_OK ? HIT_OK : (call))

static hit_vec3 swing_on_credit(ledger *books) {
    const hit_allocator allocator = allocator_of(books);
    hit_crowd *crowd = NULL;
    RETRY(hit_crowd_create(&allocator, &crowd));
    const hit_transform local = {{0.1F, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    hit_object joints[3];
    for (int i = 0; i < 3; i++) {
        RETRY(hit_object_create(crowd, i ? joints[i - 1] : NO_OBJECT, &local, &joints[i]));
    }
    const hit_tagged_shape floor = {{HIT_COLLIDER_PLANE, .normal = {0, 1, 0}}, .tags = {{1}}};
    hit_asset asset;
    hit_group group;
    RETRY(hit_asset_create(crowd, &floor, 1, &asset));
    RETRY(hit_group_create(crowd, &floor.tags, &group));
    RETRY(hit_object_set_skeleton(crowd, joints[0], joints, 3));
    const hit_spring spring = {.gravity = {0, -1, 1}};
    const hit_chain_def def = {joints + 1, 2, &spring, joints[0], {joints[0], &group, 1}, false};
    hit_chain chain;
    hit_sheet sheet;
    hit_cloth cloth;
    RETRY(hit_chain_create(crowd, &def, &chain));
    RETRY(
        hit_sheet_create(crowd, &(hit_sheet_def){1, 1, &local.position, .iterations = 1}, &sheet));
    RETRY(hit_cloth_create(crowd, &(hit_cloth_def){sheet, joints[2], def.collides_with}, &cloth));
    for (int i = 0; i < 4; i++) {
        RETRY(hit_crowd_update(crowd, FRAME, NULL, NULL));
        RETRY(hit_object_set_collision(crowd, joints[0], &(hit_collision){&asset, 1, i, false}));
    }
    hit_vec3 end;
    assert_ok(hit_cloth_positions(crowd, cloth, &end));
    hit_crowd_destroy(crowd);
    assert_int_equal(books->bytes, 0);
    return end;
}

static void running_out_of_memory_changes_nothing_and_leaks_nothing(void **state) {
    (void)state;
    ledger ample = {0};
    const hit_vec3 expected = swing_on_credit(&ample);
    for (int call = 1; call <= ample.calls; call++) {
        assert_near(gap(swing_on_credit(&(ledger){.failing_call = call}), expected), 0, 0);
    }
}

static void bad_calls_change_nothing(void **state) {
    hit_crowd *crowd = *state;
    const hit_object objects[] = {add_object(crowd, NO_OBJECT, (hit_vec3){1, 0, 0}),
                                  add_object(crowd, NO_OBJECT, (hit_vec3){2, 0, 0})};
    const hit_transform locals[] = {hit_transform_identity(), {.scale = {1, 1, 1}}};
    assert_int_equal(hit_objects_set_local(crowd, objects, locals, 2), HIT_ERROR_ROTATION);
    assert_int_equal(hit_crowd_update(crowd, -1, NULL, NULL), HIT_ERROR_TIME_STEP);
    assert_int_equal(hit_crowd_update(crowd, NAN, NULL, NULL), HIT_ERROR_TIME_STEP);
    assert_int_equal(hit_crowd_update(NULL, FRAME, NULL, NULL), HIT_ERROR_NULL);
    hit_asset asset;
    assert_int_equal(hit_asset_create(crowd, &(hit_tagged_shape){0}, 1, &asset), HIT_ERROR_NO_TAG);
    assert_ok(hit_object_destroy(crowd, objects[1]));
    assert_int_equal(add_object(crowd, NO_OBJECT, (hit_vec3){0, 0, 0}).index, objects[1].index);
    assert_int_equal(hit_object_destroy(crowd, objects[1]), HIT_ERROR_STALE_HANDLE);
    run_frames(crowd, 1);
    assert_near(position_of(crowd, objects[0]).x, 1, 0);
}

static void check_refusal(cast *figure, const char *words) {
    failure why;
    assert_null(troupe_create(figure, 2, &why));
    if (!strstr(why.message, words)) {
        fail_msg("\"%s\" lacks \"%s\"", why.message, words);
    }
    cast_free(figure);
    *figure = crowd_cast(STYLE_CROWD, 1);
}

static void a_troupe_names_the_part_at_fault(void **state) {
    (void)state;
    cast figure = crowd_cast(STYLE_CROWD, 1);
    figure.objects[2].parent = 3;
    check_refusal(&figure, "is its own ancestor");
    figure.objects[5].parent = CAST_NONE;
    check_refusal(&figure, "shape \"skull\": \"head\" belongs to another character");
    figure.chains[1].joints.items[2] = 0;
    check_refusal(&figure, "chain \"hair 1\": joint \"base\" must be a descendant");
    figure.chains[1].joints = figure.chains[0].joints;
    check_refusal(&figure, "chain \"hair 1\" overlaps");
    cast_free(&figure);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(backends_threads_company_and_rewinding_change_no_bit),
        cmocka_unit_test(the_hosts_rounding_mode_changes_no_bit),
        cmocka_unit_test(an_update_reports_its_stages_and_gathers_only_what_changed),
        crowd_test(colliders_follow_the_wearers_joints_and_their_scale),
        cmocka_unit_test(strands_of_one_set_share_one_list_of_its_colliders),
        cmocka_unit_test(running_out_of_memory_changes_nothing_and_leaks_nothing),
        crowd_test(bad_calls_change_nothing),
        cmocka_unit_test(a_troupe_names_the_part_at_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
