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

enum { SHAPE_KIND_COUNT = HIT_NO_SHAPE, PAIR_KIND_COUNT = SHAPE_KIND_COUNT * SHAPE_KIND_COUNT * 2 };

static inline pair_kind kind_of_pair(const shape_pair *pair) {
    return (pair_kind){pair->a.kind, pair->b.kind, pair->swept};
}

// Below PAIR_KIND_COUNT.
static inline uint32_t pair_kind_index(pair_kind kind) {
    return ((uint32_t)kind.a * SHAPE_KIND_COUNT + kind.b) * 2 + kind.swept;
}
