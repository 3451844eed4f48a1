#include "tests/character/props.h"

int open_crowd(void **state) {
    hit_crowd *crowd = NULL;
    assert_ok(hit_crowd_create(NULL, &crowd));
    *state = crowd;
    return 0;
}

int close_crowd(void **state) {
    hit_crowd_destroy(*state);
    return 0;
}

double gap(hit_vec3 a, hit_vec3 b) { return length(step(widen(a), widen(b), -1)); }

hit_collider random_collider(random_stream *stream, hit_collider_kind kind) {
    const hit_shape box = random_shape(stream, HIT_OBB);
    hit_collider made = {kind, .rotation = box.rotation, .half_extents = box.half_extents};
    made.position = random_in_ball(stream, 0.7F);
    made.end = random_in_ball(stream, 0.7F);
    made.radius = random_between(stream, 0, 0.8F);
    made.end_radius = random_between(stream, 0, 0.8F);
    made.normal = random_on_sphere(stream, 3);
    return made;
}

hit_object add_object(hit_crowd *crowd, hit_object parent, hit_vec3 position) {
    hit_object made = NO_OBJECT;
    assert_ok(hit_object_create(crowd, parent, NULL, &made));
    move_object(crowd, made, position);
    return made;
}

void move_object(hit_crowd *crowd, hit_object object, hit_vec3 position) {
    hit_transform local = hit_transform_identity();
    local.position = position;
    assert_ok(hit_objects_set_local(crowd, &object, &local, 1));
}

hit_vec3 position_of(const hit_crowd *crowd, hit_object object) {
    hit_matrix world;
    assert_ok(hit_objects_world(crowd, &object, &world, 1));
    return world.position;
}

void run_frames(hit_crowd *crowd, int count) {
    for (int i = 0; i < count; i++) {
        assert_ok(hit_crowd_update(crowd, FRAME, NULL, NULL));
    }
}

hit_group group_of(hit_crowd *crowd, uint8_t tag) {
    hit_tags tags = {0};
    hit_tags_add(&tags, tag);
    hit_group group;
    assert_ok(hit_group_create(crowd, &tags, &group));
    return group;
}

void wear(hit_crowd *crowd, hit_object object, hit_collider collider, uint8_t tag,
          int32_t priority) {
    hit_tagged_shape shape = {.collider = collider};
    hit_tags_add(&shape.tags, tag);
    hit_asset asset;
    assert_ok(hit_asset_create(crowd, &shape, 1, &asset));
    assert_ok(
        hit_object_set_collision(crowd, object, &(hit_collision){&asset, 1, priority, false}));
}

strand add_strand(hit_crowd *crowd, hit_object parent, hit_vec3 start, hit_vec3 bone, size_t bones,
                  hit_chain_def def) {
    strand made = {.joints = {add_object(crowd, parent, start)}};
    hit_spring springs[8];
    for (size_t i = 0; i < bones; i++) {
        made.tip = made.joints[i + 1] = add_object(crowd, made.joints[i], bone);
        springs[i] = *def.springs;
    }
    def.joints = made.joints;
    def.joint_count = bones + 1;
    def.springs = springs;
    assert_ok(hit_chain_create(crowd, &def, &made.chain));
    return made;
}
