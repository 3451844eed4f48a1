// What a query asks about.
#pragma once

#include <hitbench/shapes.h>

typedef struct shape_pair {
    hit_shape a, b;
    hit_vec3 motion; // a's; zero unless the pair is swept
    bool swept;
} shape_pair;

// What the pairs of one batch have in common.
typedef struct pair_kind {
    hit_shape_kind a, b;
    bool swept;
} pair_kind;

enum { SHAPE_KIND_COUNT = HIT_NO_SHAPE };
