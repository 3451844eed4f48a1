#include "tests/oracle/oracle.h"

#include <math.h>

#include "tests/oracle/point.h"

// centre + the sum of weight × generator, with each weight in [-1, 1], grown by a radius.
typedef struct zonotope {
    point centre, generators[6];
    int count;
    double radius;
} zonotope;

static void add_generator(zonotope *body, hit_quat rotation, point local) {
    if (length(local) > 0) {
        body->generators[body->count++] = rotate(rotation, local);
    }
}

static void add_shape(zonotope *body, const hit_shape *shape) {
    if (shape->kind == HIT_OBB) {
        add_generator(body, shape->rotation, (point){shape->half_extents.x, 0, 0});
        add_generator(body, shape->rotation, (point){0, shape->half_extents.y, 0});
        add_generator(body, shape->rotation, (point){0, 0, shape->half_extents.z});
        return;
    }
    body->radius += shape->radius;
    if (shape->kind == HIT_CAPSULE) {
        add_generator(body, shape->rotation, (point){0, shape->half_length, 0});
    }
}

static zonotope difference(const hit_shape *a, const hit_shape *b, hit_vec3 motion, double time) {
    zonotope body = {
        .centre = step(step(widen(a->position), widen(b->position), -1), widen(motion), time)};
    add_shape(&body, a);
    add_shape(&body, b);
    return body;
}

static double core_gap_along(const zonotope *body, point direction) {
    double gap = dot(body->centre, direction);
    for (int i = 0; i < body->count; i++) {
        gap -= fabs(dot(body->generators[i], direction));
    }
    return gap / length(direction);
}

// The normal of the face that two generators span; false if they are parallel.
static bool face_normal(point u, point v, point *normal) {
    *normal = cross(u, v);
    return length(*normal) > 1e-10 * length(u) * length(v);
}

// The widest gap along any face's normal: minus the depth, if the origin is inside.
static double widest_face_gap(const zonotope *body) {
    double widest = -INFINITY;
    for (int i = 0; i < body->count; i++) {
        for (int j = 0; j < i; j++) {
            point normal;
            if (face_normal(body->generators[i], body->generators[j], &normal)) {
                const point outward =
                    step((point){0}, normal, copysign(1, dot(normal, body->centre)));
                widest = fmax(widest, core_gap_along(body, outward));
            }
        }
    }
    return widest;
}

// The distance to the piece made by freeing generators i and j about a corner, if the origin's
// projection falls within it. An index of -1 frees nothing.
static double piece_distance(const zonotope *body, point corner, int i, int j) {
    if (i < 0) {
        return length(corner);
    }
    const point u = body->generators[i];
    if (j < 0) {
        return length(step(corner, u, fmin(1, fmax(-1, -dot(corner, u) / dot(u, u)))));
    }
    const point v = body->generators[j];
    point normal;
    if (!face_normal(u, v, &normal)) {
        return INFINITY;
    }
    const double area = dot(normal, normal);
    const bool within =
        fabs(dot(corner, cross(v, normal))) <= area && fabs(dot(corner, cross(normal, u))) <= area;
    return within ? fabs(dot(corner, normal)) / sqrt(area) : INFINITY;
}

static double nearest_piece(const zonotope *body, int i, int j) {
    const unsigned freed = (i < 0 ? 0 : 1U << i) | (j < 0 ? 0 : 1U << j);
    double nearest = INFINITY;
    for (unsigned signs = 0; signs < 1U << body->count; signs++) {
        if (signs & freed) {
            continue;
        }
        point corner = body->centre;
        for (int k = 0; k < body->count; k++) {
            const double weight = (signs >> k) & 1U ? 1 : -1;
            corner = step(corner, body->generators[k], (freed >> k) & 1U ? 0 : weight);
        }
        nearest = fmin(nearest, piece_distance(body, corner, i, j));
    }
    return nearest;
}

double oracle_separation(const hit_shape *a, const hit_shape *b, hit_vec3 motion, double time) {
    const zonotope body = difference(a, b, motion, time);
    double span = 0;
    for (int i = 0; i < body.count; i++) {
        span += length(body.generators[i]);
    }
    double distance = nearest_piece(&body, -1, -1);
    for (int i = 0; i < body.count; i++) {
        for (int j = -1; j < i; j++) {
            distance = fmin(distance, nearest_piece(&body, i, j));
        }
    }
    // From inside, some piece is no farther than the way out. A flat zonotope, whose faces do not
    // close it in, fails that test.
    const double depth = -widest_face_gap(&body);
    const bool inside = isfinite(depth) && depth > 0 && distance <= depth + 1e-7 * span;
    return (inside ? -depth : distance) - body.radius;
}

double oracle_gap_along(const hit_shape *a, const hit_shape *b, hit_vec3 motion, double time,
                        hit_vec3 direction) {
    const zonotope body = difference(a, b, motion, time);
    return core_gap_along(&body, widen(direction)) - body.radius;
}

// The separation is convex in time, so a golden-section search finds its least value.
double oracle_deepest_before(const hit_shape *a, const hit_shape *b, hit_vec3 motion, double end) {
    const double ratio = (sqrt(5) - 1) / 2;
    double far = 0, near = end, best = end * ratio;
    double deepest = oracle_separation(a, b, motion, best);
    for (int round = 0; round < 36; round++) {
        const double probe = best + (far - best) * (1 - ratio);
        const double separation = oracle_separation(a, b, motion, probe);
        if (separation < deepest) {
            near = best;
            best = probe;
            deepest = separation;
        } else {
            far = near;
            near = probe;
        }
    }
    return deepest;
}
