// The standard workloads of the pair, slide and escape kernels. An item depends only on the seed
// and its index, so any thread may make any item, and a small batch is the start of a large one.
#pragma once

#include <hitbench/queries.h>

#include "scenes/pairs/shape_pair.h"

// Half of them hit. Swept pairs start at least 0.05 m apart and move 2 to 3 m.
shape_pair standard_pair(pair_kind kind, uint64_t seed, size_t index);

// Two bodies and their contact. Half overlap, half approach, and a quarter have a fixed body.
typedef struct body_meeting {
    hit_vec3 position_a, position_b;
    float inverse_mass_a, inverse_mass_b;
    hit_vec3 velocity; // a's
    hit_contact contact;
} body_meeting;

body_meeting standard_meeting(uint64_t seed, size_t index);
