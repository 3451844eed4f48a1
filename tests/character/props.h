// What the character tests build their scenes from. Every call is asserted to succeed.
#pragma once

#include "tests/test.h"

#include <hitbench/character_motion.h>

#include "scenes/base/random.h"
#include "tests/oracle/colliders.h"

#define FRAME (1.0F / 60)
#define NO_OBJECT ((hit_object){0, 0})

// Set-up and tear-down for tests whose state is an empty crowd.
int open_crowd(void **state);
int close_crowd(void **state);
#define crowd_test(test) cmocka_unit_test_setup_teardown(test, open_crowd, close_crowd)

double gap(hit_vec3 a, hit_vec3 b);

// Within a metre or so of the origin, with every field filled in.
hit_collider random_collider(random_stream *stream, hit_collider_kind kind);

hit_object add_object(hit_crowd *crowd, hit_object parent, hit_vec3 position);
void move_object(hit_crowd *crowd, hit_object object, hit_vec3 position);
hit_vec3 position_of(const hit_crowd *crowd, hit_object object);
void run_frames(hit_crowd *crowd, int count);

hit_group group_of(hit_crowd *crowd, uint8_t tag);

// Gives the object a component with one shape.
void wear(hit_crowd *crowd, hit_object object, hit_collider collider, uint8_t tag,
          int32_t priority);

// A chain of up to 8 bones in a straight line.
typedef struct strand {
    hit_object joints[9], tip;
    hit_chain chain;
} strand;

// `def` gives one spring for all the joints, and everything but the joints.
strand add_strand(hit_crowd *crowd, hit_object parent, hit_vec3 start, hit_vec3 bone, size_t bones,
                  hit_chain_def def);
