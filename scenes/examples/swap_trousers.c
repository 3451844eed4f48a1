// An apron string lies against whatever covers the leg, without knowing what that is.
#include <hitbench/character_motion.h>

#include <stdio.h>
#include <stdlib.h>

enum { TAG_LEG };

static void check(hit_status status) {
    if (status != HIT_OK) {
        fprintf(stderr, "%s\n", hit_status_message(status));
        exit(1);
    }
}

static hit_object add_object(hit_crowd *crowd, hit_object parent, hit_vec3 position) {
    hit_transform local = hit_transform_identity();
    local.position = position;
    hit_object object;
    check(hit_object_create(crowd, parent, &local, &object));
    return object;
}

static void wear_leg(hit_crowd *crowd, hit_object object, float radius, int32_t priority) {
    hit_tagged_shape leg = {.collider = {HIT_COLLIDER_CAPSULE, .radius = radius, .end = {0, 1, 0}}};
    hit_tags_add(&leg.tags, TAG_LEG);
    hit_asset asset;
    check(hit_asset_create(crowd, &leg, 1, &asset));
    check(hit_object_set_collision(crowd, object, &(hit_collision){&asset, 1, priority, false}));
}

// How far the object is from the leg's axis after a second.
static float settle(hit_crowd *crowd, hit_object object) {
    for (int frame = 0; frame < 60; frame++) {
        check(hit_crowd_update(crowd, 1.0F / 60, NULL, NULL));
    }
    hit_matrix world;
    check(hit_objects_world(crowd, &object, &world, 1));
    return world.position.z;
}

int main(void) {
    hit_crowd *crowd = NULL;
    check(hit_crowd_create(NULL, &crowd));
    const hit_object body = add_object(crowd, (hit_object){0}, (hit_vec3){0, 0, 0});
    wear_leg(crowd, body, 0.08F, 0);

    // The apron's empty component joins it to the body's.
    const hit_object apron = add_object(crowd, body, (hit_vec3){0, 1, 0.05F});
    const hit_object hem = add_object(crowd, apron, (hit_vec3){0, -0.5F, 0});
    check(hit_object_set_collision(crowd, apron, &(hit_collision){0}));

    hit_tags tags = {0};
    hit_tags_add(&tags, TAG_LEG);
    hit_group lower_body;
    check(hit_group_create(crowd, &tags, &lower_body));

    const hit_spring spring = hit_spring_defaults();
    const hit_chain_def string = {.joints = (hit_object[]){apron, hem},
                                  .joint_count = 2,
                                  .springs = &spring,
                                  .collides_with = {apron, &lower_body, 1}};
    hit_chain chain;
    check(hit_chain_create(crowd, &string, &chain));
    const float bare = settle(crowd, hem);

    // Trousers of a higher priority take over the tag.
    wear_leg(crowd, add_object(crowd, body, (hit_vec3){0, 0, 0}), 0.15F, 1);
    const float dressed = settle(crowd, hem);

    printf("The hem hangs %.2f m out over a bare leg, and %.2f m over trousers.\n", bare, dressed);
    hit_crowd_destroy(crowd);
    return dressed > bare + 0.06F ? 0 : 1;
}
