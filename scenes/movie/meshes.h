// Triangles for the solids that a movie shows.
#pragma once

#include "scenes/movie/recording.h"

enum {
    ROD_SIDES = 16,
    ROD_CAP_RINGS = 6,
    MAX_MESH_POINTS = 2 * ROD_CAP_RINGS * ROD_SIDES,
    MAX_MESH_CORNERS = 6 * MAX_MESH_POINTS
};

typedef struct solid_mesh {
    hit_vec3 positions[MAX_MESH_POINTS], normals[MAX_MESH_POINTS];
    uint32_t corners[MAX_MESH_CORNERS];
    size_t point_count, corner_count;
} solid_mesh;

void box_mesh(solid_mesh *mesh); // from -1 to 1
void rod_mesh(rod_outline outline, solid_mesh *mesh);
