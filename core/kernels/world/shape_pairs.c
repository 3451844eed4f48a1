#include "kernels/world/shape_pairs.h"

#include "kernels/pairs/pairs.h"

INLINE solid read_solids(const step_job *job, hit_shape_kind kind, const indices *bodies) {
    const vec3 size = read_quads(job->bodies.size, bodies).xyz;
    solid shape = {
        .radius = kind == HIT_OBB ? zero() : size.x, .half_length = size.y, .half_extents = size};
    if (kind != HIT_SPHERE) {
        shape.rotation = read_rotations(job, bodies);
    }
    return shape;
}

// Takes `by` off every side, but never more than a quarter of a size.
INLINE solid shrunk(solid shape, lane by) {
    const lane most = splat(0.25F);
    const vec3 half = shape.half_extents;
    shape.radius = sub(shape.radius, min(by, mul(shape.radius, most)));
    shape.half_extents = minus(half, vec3_min((vec3){by, by, by}, scaled(half, most)));
    return shape;
}

// How much further the whole shape reaches along a direction than the shrunk one.
INLINE lane reach_lost(hit_shape_kind kind, solid whole, solid less, vec3 along) {
    if (kind != HIT_OBB) {
        return sub(whole.radius, less.radius);
    }
    return dot(vec3_absolute(into_frame(frame_of(whole.rotation), along)),
               minus(whole.half_extents, less.half_extents));
}

#define DEFINE_PAIR(name, kind_a, kind_b)                                                          \
    static body_contact name##_bodies_contact(const step_job *job, const pair_bodies *bodies,      \
                                              const vec3 *offset) {                                \
        const solid a = read_solids(job, kind_a, &bodies->a);                                      \
        const solid b = read_solids(job, kind_b, &bodies->b);                                      \
        return (body_contact){name##_contact(*offset, a, b), add(a.radius, b.radius)};             \
    }                                                                                              \
    static deep_impact name##_bodies_sweep(const step_job *job, const pair_bodies *bodies,         \
                                           const body_sweep *sweep) {                              \
        const solid a = read_solids(job, kind_a, &bodies->a);                                      \
        const solid b = read_solids(job, kind_b, &bodies->b);                                      \
        const lane by = mul(sweep->depth, splat(0.5F));                                            \
        const solid less_a = shrunk(a, by), less_b = shrunk(b, by);                                \
        const impact hit = name##_sweep(sweep->offset, less_a, less_b, sweep->motion);             \
        return (deep_impact){hit, add(reach_lost(kind_a, a, less_a, hit.normal),                   \
                                      reach_lost(kind_b, b, less_b, hit.normal))};                 \
    }
EACH_PAIR(DEFINE_PAIR)

#define PAIR_ENTRY(name, kind_a, kind_b) {name##_bodies_contact, name##_bodies_sweep},
static const struct {
    body_contact (*contact)(const step_job *, const pair_bodies *, const vec3 *);
    deep_impact (*sweep)(const step_job *, const pair_bodies *, const body_sweep *);
} geometry[SHAPE_PAIRS] = {EACH_PAIR(PAIR_ENTRY)};

body_contact contact_of_bodies(const step_job *job, int shapes, const pair_bodies *bodies,
                               const vec3 *offset) {
    return geometry[shapes].contact(job, bodies, offset);
}

deep_impact sweep_of_bodies(const step_job *job, int shapes, const pair_bodies *bodies,
                            const body_sweep *sweep) {
    return geometry[shapes].sweep(job, bodies, sweep);
}
