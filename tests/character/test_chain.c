// What chains do beyond the specification's update: links, riders, edits and odd rigs.
#include "tests/character/props.h"

static const hit_vec3 origin = {0, 0, 0}, down = {0, -0.1F, 0}, along = {0.1F, 0, 0};
static const hit_spring limp = {.drag = 0.4F, .gravity = {0, -1, 0}};

static void a_limp_chain_hangs_and_rests_on_request(void **state) {
    hit_crowd *crowd = *state;
    const hit_object root = add_object(crowd, NO_OBJECT, origin);
    const strand rope =
        add_strand(crowd, root, origin, along, 4, (hit_chain_def){.springs = &limp});
    run_frames(crowd, 200);
    assert_near(gap(position_of(crowd, rope.tip), (hit_vec3){0, -0.4F, 0}), 0, 1e-4);
    assert_ok(hit_crowd_update(crowd, 0, NULL, NULL));
    assert_near(position_of(crowd, rope.tip).y, -0.4, 1e-4);

    move_object(crowd, root, (hit_vec3){50, 0, 0});
    assert_ok(hit_character_rest(crowd, rope.tip));
    run_frames(crowd, 1);
    assert_near(gap(position_of(crowd, rope.tip), (hit_vec3){50.4F, 0, 0}), 0, 1e-4);
}

static void a_centre_takes_away_the_inertia_of_its_own_motion(void **state) {
    hit_crowd *crowd = *state;
    const hit_object root = add_object(crowd, NO_OBJECT, origin);
    const strand carried =
        add_strand(crowd, root, origin, down, 3, (hit_chain_def){.springs = &limp, .centre = root});
    const strand trailing =
        add_strand(crowd, root, origin, down, 3, (hit_chain_def){.springs = &limp});
    for (int i = 0; i <= 10; i++) {
        move_object(crowd, root, (hit_vec3){0.1F * (float)i, 0, 0});
        run_frames(crowd, 1);
    }
    assert_near(position_of(crowd, carried.tip).x, 1, 1e-5);
    assert_true(position_of(crowd, trailing.tip).x < 0.9F);
}

static void links_hold_neighbours_together(void **state) {
    hit_crowd *crowd = *state;
    const hit_object root = add_object(crowd, NO_OBJECT, origin);
    const hit_spring left = {.drag = 0.4F, .gravity = {-0.1F, -0.1F, 0}};
    const hit_spring right = {.drag = 0.4F, .gravity = {0.1F, -0.1F, 0}};
    const strand a = add_strand(crowd, root, origin, down, 4, (hit_chain_def){.springs = &left});
    const strand b = add_strand(crowd, root, along, down, 4, (hit_chain_def){.springs = &right});
    assert_ok(hit_chain_link(crowd, a.chain, b.chain, 1));
    assert_int_equal(hit_chain_link(crowd, a.chain, a.chain, 1), HIT_ERROR_IN_USE);
    run_frames(crowd, 200);
    assert_near(gap(position_of(crowd, a.tip), position_of(crowd, b.tip)), 0.1, 0.003);

    const hit_transform doubled = {origin, {0, 0, 0, 1}, {2, 2, 2}};
    assert_ok(hit_objects_set_local(crowd, &root, &doubled, 1));
    run_frames(crowd, 200);
    assert_near(gap(position_of(crowd, a.tip), position_of(crowd, b.tip)), 0.2, 0.003);

    assert_ok(hit_chain_link(crowd, a.chain, (hit_chain){0}, 0));
    run_frames(crowd, 400);
    assert_true(gap(position_of(crowd, a.tip), position_of(crowd, b.tip)) > 1);
}

static void a_chain_meets_a_collider_on_another_chain_where_it_is_now(void **state) {
    hit_crowd *crowd = *state;
    const hit_object root = add_object(crowd, NO_OBJECT, origin);
    const hit_group group = group_of(crowd, 0);
    const strand flail =
        add_strand(crowd, root, origin, along, 3, (hit_chain_def){.springs = &limp});
    const hit_spring inert = {.drag = 1};
    const hit_chain_def def = {.springs = &inert, .collides_with = {flail.tip, &group, 1}};
    const strand target =
        add_strand(crowd, root, (hit_vec3){0.25F, -0.15F, -5}, (hit_vec3){0, 0, 5}, 1, def);
    run_frames(crowd, 1);
    wear(crowd, flail.tip, (hit_collider){.radius = 0.1F}, 0, 0);
    int touches = 0;
    for (int i = 0; i < 8; i++) {
        run_frames(crowd, 1);
        hit_candidate ball;
        size_t count = 0;
        assert_ok(hit_object_gather(crowd, flail.tip, NULL, 0, &ball, 1, &count));
        const double clearance =
            oracle_clearance(&ball.placed, widen(position_of(crowd, target.tip)), 0);
        touches += clearance < 1e-3;
        assert_true(clearance > -1e-4);
    }
    assert_true(touches > 1);
}

// The cage is too roomy to touch the chain, unless it is met at the origin or on the shelf.
static void equipment_put_on_a_chain_is_not_met_where_it_came_from(void **state) {
    hit_crowd *crowd = *state;
    const hit_collider cage = {HIT_COLLIDER_INSIDE_SPHERE, .radius = 2};
    const hit_group group = group_of(crowd, 0);
    const hit_spring spring = hit_spring_defaults();
    for (int from_shelf = 0; from_shelf < 2; from_shelf++) {
        const hit_object body = add_object(crowd, NO_OBJECT, (hit_vec3){10, 0, 0});
        const hit_object shelf = add_object(crowd, NO_OBJECT, (hit_vec3){0, 0, 10});
        const strand hair =
            add_strand(crowd, body, origin, (hit_vec3){0, -0.3F, 0}, 1,
                       (hit_chain_def){.springs = &spring, .collides_with = {body, &group, 1}});
        const hit_object stocked = add_object(crowd, shelf, origin);
        run_frames(crowd, 3);
        const hit_vec3 before = position_of(crowd, hair.tip);

        const hit_object clip = from_shelf ? stocked : add_object(crowd, hair.joints[0], origin);
        assert_ok(hit_object_set_parent(crowd, clip, hair.joints[0]));
        const hit_object path[] = {body, hair.joints[0], clip};
        for (size_t i = 0; i < 3; i++) {
            assert_ok(hit_object_set_collision(crowd, path[i], &(hit_collision){0}));
        }
        wear(crowd, add_object(crowd, clip, origin), cage, 0, 0);
        run_frames(crowd, 1);
        assert_true(gap(position_of(crowd, hair.tip), before) < 1e-5);
    }
}

static void each_chain_meets_only_its_own_groups(void **state) {
    hit_crowd *crowd = *state;
    const hit_object root = add_object(crowd, NO_OBJECT, origin);
    wear(crowd, root, (hit_collider){HIT_COLLIDER_PLANE, {0, -0.02F, 0}, .normal = {0, 1, 0}}, 7,
         0);
    const hit_group groups[] = {group_of(crowd, 7), group_of(crowd, 8)};
    strand ropes[20];
    for (size_t i = 0; i < 20; i++) {
        const hit_chain_def def = {.springs = &limp, .collides_with = {root, &groups[i % 2], 1}};
        ropes[i] = add_strand(crowd, root, origin, along, 1, def);
    }
    run_frames(crowd, 100);
    for (size_t i = 0; i < 20; i++) {
        assert_near(position_of(crowd, ropes[i].tip).y, i % 2 ? -0.1 : -0.02, 0.002);
    }
}

static void edits_elsewhere_leave_a_swing_as_it_was(void **state) {
    hit_crowd *crowd = *state;
    const hit_object roots[] = {add_object(crowd, NO_OBJECT, origin),
                                add_object(crowd, NO_OBJECT, origin)};
    const hit_chain_def def = {.springs = &limp, .lagging_length = true};
    const strand left_alone = add_strand(crowd, roots[0], origin, along, 5, def);
    const strand disturbed = add_strand(crowd, roots[1], origin, along, 5, def);
    for (int i = 0; i < 12; i++) {
        const strand extra = add_strand(crowd, disturbed.joints[i % 5], origin, down, 2, def);
        run_frames(crowd, 1);
        assert_int_equal(hit_crowd_count(crowd).characters_gathered, i ? 1 : 2);
        assert_ok(i % 2 ? hit_object_destroy(crowd, extra.tip)
                        : hit_object_set_parent(crowd, extra.joints[0], roots[1]));
    }
    assert_true(position_of(crowd, left_alone.tip).y < -0.1F);
    assert_near(gap(position_of(crowd, left_alone.tip), position_of(crowd, disturbed.tip)), 0, 0);
}

static void odd_rigs_stay_finite(void **state) {
    hit_crowd *crowd = *state;
    const hit_object root = add_object(crowd, NO_OBJECT, origin);
    const hit_group group = group_of(crowd, 0);
    wear(crowd, root, (hit_collider){.radius = 0.05F}, 0, 0);
    const hit_spring upward = {.drag = 1, .gravity = {0, 60, 0}};
    hit_chain_def def = {.springs = &upward, .centre = root, .collides_with = {root, &group, 1}};
    const strand flipped = add_strand(crowd, root, along, down, 1, def);
    const strand empty = add_strand(crowd, root, origin, origin, 3, def);
    assert_ok(hit_chain_link(crowd, empty.chain, flipped.chain, 0));
    const float scales[] = {1, 0, 1e-6F, 1e3F, -1, 1};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        const hit_transform local = {origin, {0, 0, 0, 1}, {scales[i], scales[i], scales[i]}};
        assert_ok(hit_objects_set_local(crowd, &root, &local, 1));
        run_frames(crowd, 30);
        assert_near(gap(position_of(crowd, empty.tip), origin), 0, 0);
        assert_near(gap(position_of(crowd, flipped.tip), position_of(crowd, flipped.joints[0])),
                    0.1 * fabsf(scales[i]), 1e-4);
    }
    assert_near(position_of(crowd, flipped.tip).y, 0.1, 1e-5);
}

static void bad_chains_are_refused(void **state) {
    hit_crowd *crowd = *state;
    const hit_object root = add_object(crowd, NO_OBJECT, origin);
    const strand rope = add_strand(crowd, root, origin, down, 2, (hit_chain_def){.springs = &limp});
    const hit_object backwards[] = {rope.tip, root}, across[] = {root, rope.tip};
    const hit_object free_pair[] = {root, add_object(crowd, root, down)};
    hit_chain_def def = {backwards, 2, .springs = &limp};
    hit_chain chain;
    assert_int_equal(hit_chain_create(crowd, &def, &chain), HIT_ERROR_INDEX);
    def.joints = across;
    assert_int_equal(hit_chain_create(crowd, &def, &chain), HIT_ERROR_IN_USE);
    def = (hit_chain_def){free_pair, 2, .springs = &(hit_spring){.drag = 2}};
    assert_int_equal(hit_chain_create(crowd, &def, &chain), HIT_ERROR_OUT_OF_RANGE);
    assert_int_equal(hit_object_set_parent(crowd, rope.tip, root), HIT_ERROR_IN_USE);
    assert_ok(hit_object_destroy(crowd, rope.tip));
    assert_int_equal(hit_chain_destroy(crowd, rope.chain), HIT_ERROR_STALE_HANDLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        crowd_test(a_limp_chain_hangs_and_rests_on_request),
        crowd_test(a_centre_takes_away_the_inertia_of_its_own_motion),
        crowd_test(links_hold_neighbours_together),
        crowd_test(a_chain_meets_a_collider_on_another_chain_where_it_is_now),
        crowd_test(equipment_put_on_a_chain_is_not_met_where_it_came_from),
        crowd_test(each_chain_meets_only_its_own_groups),
        crowd_test(edits_elsewhere_leave_a_swing_as_it_was),
        crowd_test(odd_rigs_stay_finite),
        crowd_test(bad_chains_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
