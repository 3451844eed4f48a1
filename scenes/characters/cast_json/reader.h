// What the parts of the reader share.
#pragma once

#include "scenes/characters/cast_json/names.h"
#include "scenes/characters/cast_reading.h"

typedef struct cast_reader {
    cast *out;
    name_index tags, groups, assets, objects, chains, cloths;
    hit_vec3 gravity;
    size_t shape_count, particle_count; // so far
} cast_reader;

bool read_tags(cast_reader *reader, field at, hit_tags *tags, failure *why);

// All but the name.
bool read_cast_shape(cast_reader *reader, field at, cast_shape *shape, failure *why);

// The objects that read_chains will add, for chains that are given as points.
size_t count_chain_points(field chains);
bool read_chains(cast_reader *reader, field list, failure *why);
bool read_cloths(cast_reader *reader, field list, failure *why);
