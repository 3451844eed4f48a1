#include "tests/oracle/judge.h"

#include <hitbench/queries.h>

#include <math.h>

#include "tests/oracle/oracle.h"

static const double distance_tolerance = 1e-5, normal_tolerance = 2e-4;

static double length_of(double x, double y, double z) { return sqrt(x * x + y * y + z * z); }
static double size_of(hit_vec3 v) { return length_of(v.x, v.y, v.z); }

static double reach_of(const hit_shape *shape) {
    if (shape->kind == HIT_OBB) {
        return size_of(shape->half_extents);
    }
    return shape->radius + (shape->kind == HIT_CAPSULE ? shape->half_length : 0);
}

static double scale_of(const shape_pair *pair, double travel) {
    const hit_vec3 a = pair->a.position, b = pair->b.position;
    const double distance = length_of((double)a.x - b.x, (double)a.y - b.y, (double)a.z - b.z);
    return fmax(reach_of(&pair->a) + reach_of(&pair->b) + distance + travel, 1e-6);
}

static double gap_at(const shape_pair *pair, double time) {
    return oracle_separation(&pair->a, &pair->b, pair->motion, time);
}

static const char *fault_of_normal(const shape_pair *pair, double time, hit_vec3 normal,
                                   double least_gap) {
    if (!(fabs(size_of(normal) - 1) <= 1e-5)) {
        return "the normal is not a unit vector";
    }
    const double gap = oracle_gap_along(&pair->a, &pair->b, pair->motion, time, normal);
    return gap >= least_gap ? NULL : "the normal does not give the gap";
}

static const char *fault_of_contact(const shape_pair *pair, bool overlap, hit_contact contact) {
    const double scale = scale_of(pair, 0), tolerance = distance_tolerance * scale;
    const double exact = gap_at(pair, 0), given = contact.separation;
    if (fabs(exact) > tolerance && overlap != (exact < 0)) {
        return "overlap is wrong";
    }
    const bool may_fall_short = pair->a.kind == HIT_OBB && pair->b.kind == HIT_OBB && exact > 0;
    const double least = may_fall_short ? 0.57 * exact : exact;
    if (!(given >= least - tolerance && given <= exact + tolerance)) {
        return "the separation is wrong";
    }
    return fault_of_normal(pair, 0, contact.normal, given - normal_tolerance * scale);
}

static const char *fault_of_sweep(const shape_pair *pair, bool overlap, hit_impact impact) {
    const double scale = scale_of(pair, size_of(pair->motion));
    const double tolerance = distance_tolerance * scale, time = impact.time;
    if (overlap && time != 0) {
        return "shapes that start in touch do not hit at time 0";
    }
    if (time == HIT_MISS) {
        const double deepest = oracle_deepest_before(&pair->a, &pair->b, pair->motion, 1);
        return deepest < -tolerance ? "the sweep misses" : NULL;
    }
    const double gap = time >= 0 && time <= 1 ? gap_at(pair, time) : INFINITY;
    if (gap > tolerance) {
        return "the sweep hits where the shapes are apart";
    }
    if (time > 0 &&
        fmin(gap, oracle_deepest_before(&pair->a, &pair->b, pair->motion, time)) < -tolerance) {
        return "the sweep hits late";
    }
    return fault_of_normal(pair, time, impact.normal, fmin(gap, 0) - normal_tolerance * scale);
}

const char *fault_of_pair(const shape_pair *pair) {
    bool overlap = false;
    hit_contact contact;
    hit_impact impact;
    if (hit_overlap_pair(&pair->a, &pair->b, &overlap) != HIT_OK ||
        hit_contact_pair(&pair->a, &pair->b, &contact) != HIT_OK ||
        hit_sweep_pair(&pair->a, &pair->b, pair->motion, &impact) != HIT_OK) {
        return "a call failed";
    }
    const char *fault = fault_of_contact(pair, overlap, contact);
    return fault || !pair->swept ? fault : fault_of_sweep(pair, overlap, impact);
}
