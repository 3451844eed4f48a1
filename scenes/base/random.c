#include "scenes/base/random.h"

#include <math.h>

#define SMALLEST_SIZE 0.25F
#define LARGEST_SIZE 0.75F

typedef struct disc_point {
    float x, y, squared_length;
} disc_point;

// Never the centre, so that callers may divide by the length.
static disc_point random_in_disc(random_stream *stream) {
    disc_point point;
    do {
        point.x = random_between(stream, -1, 1);
        point.y = random_between(stream, -1, 1);
        point.squared_length = point.x * point.x + point.y * point.y;
    } while (point.squared_length >= 1 || point.squared_length == 0);
    return point;
}

hit_vec3 random_in_box(random_stream *stream, hit_vec3 low, hit_vec3 high) {
    hit_vec3 point;
    point.x = random_between(stream, low.x, high.x);
    point.y = random_between(stream, low.y, high.y);
    point.z = random_between(stream, low.z, high.z);
    return point;
}

hit_vec3 random_in_ball(random_stream *stream, float radius) {
    hit_vec3 p;
    do {
        p = random_in_box(stream, (hit_vec3){-1, -1, -1}, (hit_vec3){1, 1, 1});
    } while (p.x * p.x + p.y * p.y + p.z * p.z > 1);
    return (hit_vec3){p.x * radius, p.y * radius, p.z * radius};
}

hit_vec3 random_heading(random_stream *stream, float length) {
    const disc_point p = random_in_disc(stream);
    const float scale = length / sqrtf(p.squared_length);
    return (hit_vec3){p.x * scale, 0, p.y * scale};
}

// This and the next are Marsaglia's methods (1972), which need no trigonometry.
hit_vec3 random_on_sphere(random_stream *stream, float radius) {
    const disc_point p = random_in_disc(stream);
    const float scale = 2 * radius * sqrtf(1 - p.squared_length);
    return (hit_vec3){p.x * scale, p.y * scale, radius * (1 - 2 * p.squared_length)};
}

hit_quat random_rotation(random_stream *stream) {
    const disc_point p = random_in_disc(stream);
    const disc_point q = random_in_disc(stream);
    const float scale = sqrtf((1 - p.squared_length) / q.squared_length);
    return (hit_quat){p.x, p.y, q.x * scale, q.y * scale};
}

static float random_size(random_stream *stream) {
    return random_between(stream, SMALLEST_SIZE, LARGEST_SIZE);
}

hit_shape random_shape(random_stream *stream, hit_shape_kind kind) {
    hit_shape shape = {.kind = kind, .rotation = {0, 0, 0, 1}};
    if (kind != HIT_SPHERE) {
        shape.rotation = random_rotation(stream);
    }
    if (kind == HIT_OBB) {
        shape.half_extents.x = random_size(stream);
        shape.half_extents.y = random_size(stream);
        shape.half_extents.z = random_size(stream);
    } else {
        shape.radius = random_size(stream);
    }
    if (kind == HIT_CAPSULE) {
        shape.half_length = random_size(stream);
    }
    return shape;
}
