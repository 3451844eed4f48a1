// What a movie holds, shared by the code that records it and the code that writes it.
#pragma once

#include "scenes/movie/movie.h"

typedef enum track_kind { TRACK_TRANSLATION, TRACK_ROTATION, TRACK_SCALE, TRACK_COUNT } track_kind;

static inline size_t track_width(track_kind kind) { return kind == TRACK_ROTATION ? 4 : 3; }

typedef struct track {
    float first[4];
    float *frames; // NULL for as long as it has not changed
} track;

typedef enum actor_form {
    FORM_BOX,
    FORM_ROD,
    FORM_SHEET, // its points are the actors that follow it
    FORM_POINT
} actor_form;

// Two balls on the Y axis and the cone between them. The larger radius is 1.
typedef struct rod_outline {
    float lower_radius, upper_radius, half_length;
} rod_outline;

typedef struct actor {
    actor_form form;
    movie_paint paint;
    char *name;
    track tracks[TRACK_COUNT];
    size_t frames_drawn;
    rod_outline rod;
    uint32_t *corners; // a sheet's
    size_t point_count, triangle_count;
} actor;

struct movie {
    float dt;
    size_t frame, frame_count;
    actor *actors;
    size_t actor_count, actor_capacity;
    size_t track_bytes;
    bool failed;
    failure why;
};
