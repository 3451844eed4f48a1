// Records a run frame by frame, and writes it as an animated glTF.
#pragma once

#include <hitbench/shapes.h>

#include <stdio.h>

#include "scenes/base/failure.h"

#define MAX_MOVIE_FRAMES 1000000U
#define MAX_MOVIE_ACTORS 200000U
#define MAX_MOVIE_SHEET_POINTS 65536U
#define MAX_MOVIE_BYTES (512U << 20U)

typedef struct movie movie;

typedef enum movie_paint {
    PAINT_SPHERE,
    PAINT_CAPSULE,
    PAINT_BOX,
    PAINT_GLASS, // for what would hide the rest: walls, and colliders that hold things in
    PAINT_COLLIDER,
    PAINT_BONE,
    PAINT_CHAIN,
    PAINT_CLOTH,
    PAINT_COUNT
} movie_paint;

// One thing to draw. It is hidden in any frame that does not draw it.
typedef struct movie_part {
    uint32_t *actor;          // the caller keeps it between frames, and starts it at zero
    const char *owner, *name; // its node is "owner/name", or "name" if `owner` is NULL
    movie_paint paint;
} movie_part;

typedef struct movie_ball {
    hit_vec3 centre;
    float radius;
} movie_ball;

typedef struct movie_sheet {
    const hit_vec3 *points; // row by row
    size_t columns, rows;   // both 2 or more
} movie_sheet;

movie *movie_create(size_t frames, float dt, failure *why);
void movie_destroy(movie *film); // takes NULL too

// Drawing reports its failures at the end of the frame.
void movie_draw_shape(movie *film, movie_part part, const hit_shape *shape);
void movie_draw_rod(movie *film, movie_part part, movie_ball from, movie_ball to);
void movie_draw_plane(movie *film, movie_part part, hit_vec3 point, hit_vec3 normal);
void movie_draw_sheet(movie *film, movie_part part, const movie_sheet *sheet);
bool movie_end_frame(movie *film, failure *why);

// Once every frame has ended: one self-contained file, as GLB if `binary`.
void movie_write(const movie *film, bool binary, FILE *to);
