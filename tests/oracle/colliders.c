#include "tests/oracle/colliders.h"

static double from_sphere_at(const hit_collider *collider, point at, double t) {
    const point start = widen(collider->position), span = step(widen(collider->end), start, -1);
    const double growth = collider->kind == HIT_COLLIDER_TAPERED_CAPSULE
                              ? (double)collider->end_radius - collider->radius
                              : 0;
    return length(step(at, step(start, span, t), -1)) - (collider->radius + growth * t);
}

// The distance is convex along the row of spheres, so a ternary search finds the nearest.
static double from_capsule(const hit_collider *collider, point at) {
    double low = 0, high = 1;
    for (int i = 0; i < 70; i++) {
        const double third = (high - low) / 3;
        if (from_sphere_at(collider, at, low + third) <
            from_sphere_at(collider, at, high - third)) {
            high -= third;
        } else {
            low += third;
        }
    }
    return from_sphere_at(collider, at, low);
}

static double from_box(const hit_collider *box, point offset) {
    const point axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const double half[] = {box->half_extents.x, box->half_extents.y, box->half_extents.z};
    point nearest = {0, 0, 0};
    double shallowest = -INFINITY;
    for (int i = 0; i < 3; i++) {
        const point axis = rotate(box->rotation, axes[i]);
        nearest = step(nearest, axis, fmin(fmax(dot(offset, axis), -half[i]), half[i]));
        shallowest = fmax(shallowest, fabs(dot(offset, axis)) - half[i]);
    }
    return shallowest <= 0 ? shallowest : length(step(offset, nearest, -1));
}

double oracle_clearance(const hit_collider *collider, point at, double radius) {
    const point offset = step(at, widen(collider->position), -1), normal = widen(collider->normal);
    switch (collider->kind) {
    case HIT_COLLIDER_SPHERE:
        return length(offset) - collider->radius - radius;
    case HIT_COLLIDER_OBB:
        return from_box(collider, offset) - radius;
    case HIT_COLLIDER_PLANE:
        return dot(offset, normal) / length(normal) - radius;
    case HIT_COLLIDER_INSIDE_SPHERE:
        return collider->radius - length(offset) - fmin(radius, collider->radius);
    case HIT_COLLIDER_INSIDE_CAPSULE:
        return -from_capsule(collider, at) - fmin(radius, collider->radius);
    default:
        return from_capsule(collider, at) - radius;
    }
}

static double slope_along(const hit_collider *collider, point at, point axis) {
    const double nudge = 1e-6;
    return (oracle_clearance(collider, step(at, axis, nudge), 0) -
            oracle_clearance(collider, step(at, axis, -nudge), 0)) /
           (2 * nudge);
}

point oracle_push(const hit_collider *collider, point at, double radius) {
    const double clearance = oracle_clearance(collider, at, radius);
    if (clearance >= 0) {
        return at;
    }
    const point slope = {slope_along(collider, at, (point){1, 0, 0}),
                         slope_along(collider, at, (point){0, 1, 0}),
                         slope_along(collider, at, (point){0, 0, 1})};
    return step(at, slope, -clearance / length(slope));
}
