#include "scenes/movie/meshes.h"

#include <math.h>

#include "scenes/base/vector.h"

#define QUARTER_TURN 1.5707964F

static void add_triangle(solid_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    mesh->corners[mesh->corner_count++] = a;
    mesh->corners[mesh->corner_count++] = b;
    mesh->corners[mesh->corner_count++] = c;
}

static void add_point(solid_mesh *mesh, hit_vec3 position, hit_vec3 normal) {
    mesh->positions[mesh->point_count] = position;
    mesh->normals[mesh->point_count++] = normal;
}

void box_mesh(solid_mesh *mesh) {
    static const hit_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    mesh->point_count = mesh->corner_count = 0;
    for (uint32_t face = 0; face < 6; face++) {
        hit_vec3 normal = vec_scale(axes[face % 3], face < 3 ? 1.0F : -1.0F);
        hit_vec3 across = axes[(face + 1) % 3];
        hit_vec3 up = vec_cross(normal, across);
        add_point(mesh, vec_sub(vec_sub(normal, across), up), normal);
        add_point(mesh, vec_sub(vec_add(normal, across), up), normal);
        add_point(mesh, vec_add(vec_add(normal, across), up), normal);
        add_point(mesh, vec_add(vec_sub(normal, across), up), normal);
        add_triangle(mesh, 4 * face, 4 * face + 1, 4 * face + 2);
        add_triangle(mesh, 4 * face, 4 * face + 2, 4 * face + 3);
    }
}

static void add_ring(solid_mesh *mesh, float height, float radius, float latitude) {
    for (int side = 0; side < ROD_SIDES; side++) {
        float longitude = 4.0F * QUARTER_TURN * (float)side / ROD_SIDES;
        hit_vec3 normal = {cosf(latitude) * sinf(longitude), sinf(latitude),
                           cosf(latitude) * cosf(longitude)};
        add_point(mesh, vec_add((hit_vec3){0.0F, height, 0.0F}, vec_scale(normal, radius)), normal);
    }
}

void rod_mesh(rod_outline outline, solid_mesh *mesh) {
    // The caps end at the latitude where the cone touches both balls.
    float taper = outline.lower_radius - outline.upper_radius;
    float seam = asinf(taper / fmaxf(2.0F * outline.half_length, fabsf(taper) + 1e-6F));
    mesh->point_count = mesh->corner_count = 0;
    for (int ring = 0; ring < ROD_CAP_RINGS; ring++) {
        add_ring(mesh, -outline.half_length, outline.lower_radius,
                 (seam + QUARTER_TURN) * (float)ring / (ROD_CAP_RINGS - 1) - QUARTER_TURN);
    }
    for (int ring = 0; ring < ROD_CAP_RINGS; ring++) {
        add_ring(mesh, outline.half_length, outline.upper_radius,
                 (QUARTER_TURN - seam) * (float)ring / (ROD_CAP_RINGS - 1) + seam);
    }

    for (uint32_t point = 0; point < MAX_MESH_POINTS - ROD_SIDES; point++) {
        uint32_t beside = point - point % ROD_SIDES + (point + 1) % ROD_SIDES;
        add_triangle(mesh, point, beside, beside + ROD_SIDES);
        add_triangle(mesh, point, beside + ROD_SIDES, point + ROD_SIDES);
    }
}
