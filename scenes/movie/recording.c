#include "scenes/movie/recording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"
#include "scenes/base/vector.h"

// Things of no size still get a speck, so that they can be seen.
#define THINNEST 0.002F
#define PLANE_HALF_WIDTH 1.5F

typedef struct placement {
    hit_vec3 position;
    hit_quat rotation;
    hit_vec3 scale;
} placement;

movie *movie_create(size_t frames, float dt, failure *why) {
    if (frames > MAX_MOVIE_FRAMES) {
        fail(why, "a glTF file holds at most %u frames, not %zu", MAX_MOVIE_FRAMES, frames);
        return NULL;
    }
    movie *film = allocate(1, sizeof *film);
    film->dt = dt;
    film->frame_count = frames;
    return film;
}

void movie_destroy(movie *film) {
    if (!film) {
        return;
    }
    for (size_t i = 0; i < film->actor_count; i++) {
        for (track_kind kind = 0; kind < TRACK_COUNT; kind++) {
            free(film->actors[i].tracks[kind].frames);
        }
        free(film->actors[i].name);
        free(film->actors[i].corners);
    }
    free(film->actors);
    free(film);
}

static bool start_changing(movie *film, track *values, size_t width) {
    size_t bytes = film->frame_count * width * sizeof(float);
    film->track_bytes += bytes;
    if (film->track_bytes > MAX_MOVIE_BYTES) {
        film->failed = !fail(&film->why,
                             "the animation would pass %u MiB; record fewer steps or a smaller "
                             "scene",
                             MAX_MOVIE_BYTES >> 20U);
        return false;
    }
    values->frames = allocate(bytes, 1);
    for (size_t frame = 0; frame < film->frame; frame++) {
        memcpy(values->frames + frame * width, values->first, width * sizeof(float));
    }
    return true;
}

static void record(movie *film, actor *who, track_kind kind, const void *value) {
    track *values = &who->tracks[kind];
    size_t width = track_width(kind);
    if (!values->frames &&
        (film->failed || memcmp(values->first, value, width * sizeof(float)) == 0 ||
         !start_changing(film, values, width))) {
        return;
    }
    memcpy(values->frames + film->frame * width, value, width * sizeof(float));
}

static void place(movie *film, actor *who, placement where) {
    if (!isfinite(vec_length(where.position) + vec_length(where.scale) + where.rotation.w)) {
        film->failed =
            !fail(&film->why, "something in the scene is too large or too far away to draw");
        return;
    }
    if (who->frames_drawn == 0) {
        memcpy(who->tracks[TRACK_TRANSLATION].first, &where.position, sizeof where.position);
        memcpy(who->tracks[TRACK_ROTATION].first, &where.rotation, sizeof where.rotation);
        if (film->frame == 0) {
            memcpy(who->tracks[TRACK_SCALE].first, &where.scale, sizeof where.scale);
        }
    }
    record(film, who, TRACK_TRANSLATION, &where.position);
    record(film, who, TRACK_ROTATION, &where.rotation);
    record(film, who, TRACK_SCALE, &where.scale);
    who->frames_drawn = film->frame + 1;
}

static void hide(movie *film, actor *who) {
    for (track_kind kind = TRACK_TRANSLATION; kind <= TRACK_ROTATION; kind++) {
        const float *frames = who->tracks[kind].frames;
        if (frames) {
            record(film, who, kind, frames + (film->frame - 1) * track_width(kind));
        }
    }
    record(film, who, TRACK_SCALE, &(hit_vec3){0});
}

static bool add_actors(movie *film, size_t count) {
    size_t needed = film->actor_count + count;
    if (needed > MAX_MOVIE_ACTORS) {
        film->failed = !fail(&film->why, "a glTF file shows at most %u things; use a smaller scene",
                             MAX_MOVIE_ACTORS);
        return false;
    }
    film->actors = reserve(film->actors, &film->actor_capacity, needed, sizeof *film->actors);
    while (film->actor_count < needed) {
        film->actors[film->actor_count++] = (actor){.form = FORM_POINT};
    }
    return true;
}

// The part's actor, made on first use with `followers` points after it. NULL after a failure.
static actor *actor_of(movie *film, movie_part part, actor_form form, size_t followers) {
    if (film->failed) {
        return NULL;
    }
    if (*part.actor == 0) {
        size_t index = film->actor_count;
        if (!add_actors(film, 1 + followers)) {
            return NULL;
        }
        *part.actor = (uint32_t)index + 1;
        char *name =
            format_text("%s%s%s", part.owner ? part.owner : "", part.owner ? "/" : "", part.name);
        film->actors[index] = (actor){.form = form, .paint = part.paint, .name = name};
    }
    return &film->actors[*part.actor - 1];
}

static void draw_box(movie *film, movie_part part, placement where) {
    actor *box = actor_of(film, part, FORM_BOX, 0);
    where.scale = (hit_vec3){fmaxf(where.scale.x, THINNEST), fmaxf(where.scale.y, THINNEST),
                             fmaxf(where.scale.z, THINNEST)};
    if (box) {
        place(film, box, where);
    }
}

// Rounding lets like rods share a mesh, and keeps a length's last bits from being animated.
static float coarse(float value, int bits) {
    int exponent = 0;
    float fraction = frexpf(value, &exponent);
    return ldexpf(roundf(ldexpf(fraction, bits)), exponent - bits);
}

// A rod keeps the outline that it first had, and is stretched to any later length.
static void draw_upright_rod(movie *film, movie_part part, placement where, rod_outline size) {
    actor *rod = actor_of(film, part, FORM_ROD, 0);
    if (!rod) {
        return;
    }
    float radius = fmaxf(fmaxf(size.lower_radius, size.upper_radius), THINNEST);
    if (rod->frames_drawn == 0) {
        rod->rod = (rod_outline){coarse(fmaxf(size.lower_radius, THINNEST) / radius, 6),
                                 coarse(fmaxf(size.upper_radius, THINNEST) / radius, 6),
                                 coarse(size.half_length / radius, 6)};
    }
    float stretch = (size.half_length + radius) / (rod->rod.half_length + 1.0F);
    where.scale = (hit_vec3){coarse(radius, 12), coarse(stretch, 12), coarse(radius, 12)};
    place(film, rod, where);
}

void movie_draw_shape(movie *film, movie_part part, const hit_shape *shape) {
    hit_quat rotation = shape->kind == HIT_SPHERE ? NO_ROTATION : quat_unit(shape->rotation);
    placement where = {shape->position, rotation, shape->half_extents};
    float half_length = shape->kind == HIT_CAPSULE ? shape->half_length : 0.0F;
    if (shape->kind == HIT_OBB) {
        draw_box(film, part, where);
    } else if (shape->kind != HIT_NO_SHAPE) {
        draw_upright_rod(film, part, where,
                         (rod_outline){shape->radius, shape->radius, half_length});
    }
}

// The shortest turn that takes Y to a direction of any length.
static hit_quat turn_up_to(hit_vec3 direction) {
    float length = vec_length(direction);
    if (length < 1e-9F) {
        return NO_ROTATION;
    }
    hit_quat turn = {direction.z / length, 0.0F, -direction.x / length,
                     1.0F + direction.y / length};
    return turn.w < 1e-6F ? (hit_quat){1.0F, 0.0F, 0.0F, 0.0F} : quat_unit(turn);
}

void movie_draw_rod(movie *film, movie_part part, movie_ball from, movie_ball to) {
    hit_vec3 half = vec_scale(vec_sub(to.centre, from.centre), 0.5F);
    placement where = {.position = vec_add(from.centre, half), .rotation = turn_up_to(half)};
    draw_upright_rod(film, part, where, (rod_outline){from.radius, to.radius, vec_length(half)});
}

void movie_draw_plane(movie *film, movie_part part, hit_vec3 point, hit_vec3 normal) {
    draw_box(film, part,
             (placement){point, turn_up_to(normal), {PLANE_HALF_WIDTH, 0.0F, PLANE_HALF_WIDTH}});
}

static void make_triangles(actor *cloth, const movie_sheet *sheet) {
    const uint32_t columns = (uint32_t)sheet->columns;
    cloth->point_count = sheet->columns * sheet->rows;
    cloth->triangle_count = 2 * (sheet->columns - 1) * (sheet->rows - 1);
    cloth->corners = allocate(3 * cloth->triangle_count, sizeof *cloth->corners);
    uint32_t *next = cloth->corners;
    for (uint32_t at = 0; at + columns < cloth->point_count; at++) {
        const uint32_t below = at + columns,
                       square[] = {at, below, below + 1, at, below + 1, at + 1};
        if ((at + 1) % columns != 0) {
            next = mempcpy(next, square, sizeof square);
        }
    }
}

void movie_draw_sheet(movie *film, movie_part part, const movie_sheet *sheet) {
    if (sheet->columns * sheet->rows > MAX_MOVIE_SHEET_POINTS) {
        film->failed = !fail(&film->why, "a glTF file shows cloths of at most %u particles",
                             MAX_MOVIE_SHEET_POINTS);
    }
    actor *cloth = actor_of(film, part, FORM_SHEET, sheet->columns * sheet->rows);
    if (!cloth) {
        return;
    }
    if (!cloth->corners) {
        make_triangles(cloth, sheet);
    }
    placement where = {.rotation = NO_ROTATION, .scale = {1.0F, 1.0F, 1.0F}};
    place(film, cloth, where);
    for (size_t i = 0; i < cloth->point_count; i++) {
        where.position = sheet->points[i];
        place(film, cloth + 1 + i, where);
    }
}

bool movie_end_frame(movie *film, failure *why) {
    for (size_t i = 0; i < film->actor_count && !film->failed; i++) {
        if (film->actors[i].frames_drawn <= film->frame) {
            hide(film, &film->actors[i]);
        }
    }
    film->frame++;
    if (film->failed) {
        *why = film->why;
    }
    return !film->failed;
}
