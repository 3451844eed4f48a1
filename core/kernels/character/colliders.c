// Making colliders ready, one a lane.
#include "kernels/character/character_kernels.h"
#include "kernels/character/rows.h"

// The colliders of one vector.
typedef struct batch {
    const hit_collider *local;
    ready_collider *ready;
    int32_t index[LANES];
    lane_int kind_bit;
    bool worn; // or else in the world already
} batch;

#define READ(from, field)                                                                          \
    load_records(&(from)->local->field, FLOATS_IN(hit_collider), (from)->index)
#define WRITE(to, field, record)                                                                   \
    store_records(&(to)->ready->field, FLOATS_IN(ready_collider), (to)->index, record)

enum {
    TAPERED = 1 << HIT_COLLIDER_TAPERED_CAPSULE,
    CAPSULES = 1 << HIT_COLLIDER_CAPSULE | 1 << HIT_COLLIDER_INSIDE_CAPSULE | TAPERED,
    BOXES = 1 << HIT_COLLIDER_OBB,
    PLANES = 1 << HIT_COLLIDER_PLANE,
};

INLINE lane_mask among(const batch *shapes, int32_t kinds) {
    return int_less(int_splat(0), shapes->kind_bit & int_splat(kinds));
}

INLINE lane_record record_pick(lane_mask mask, lane_record if_set, lane_record if_clear) {
    return record_of(vec3_pick(mask, leading_vec3(if_set), leading_vec3(if_clear)),
                     pick(mask, if_set.field[3], if_clear.field[3]));
}

// A ready_collider's first three records.
typedef struct readied {
    lane_record origin, axis, taper;
} readied;

// A round collider's end and its radius, in the world.
INLINE lane_record placed_ball(const batch *shapes, affine joint, lane_record local) {
    return shapes->worn ? record_of(placed_point(joint, leading_vec3(local)),
                                    mul(local.field[3], largest_scale(joint.axes)))
                        : local;
}

INLINE readied ready_round(const batch *shapes, affine joint, affine end_joint) {
    const lane_record first = placed_ball(shapes, joint, READ(shapes, position.x));
    const lane_record second = placed_ball(shapes, end_joint, READ(shapes, end.x));
    const vec3 start = leading_vec3(first), end = leading_vec3(second);
    const lane radius = first.field[3], one = splat(1.0F);
    const vec3 span = vec3_pick(among(shapes, CAPSULES), minus(end, start), vec3_splat(0, 1, 0));
    const direction axis = direction_of(span, vec3_splat(0, 1, 0));
    const lane_mask tapered = among(shapes, TAPERED);
    if (!any(tapered)) {
        return (readied){record_of(start, radius), record_of(axis.unit, axis.length),
                         (lane_record){{radius, zero(), one, zero()}}};
    }
    const lane end_radius = pick(tapered, second.field[3], radius);
    const lane growth = keep(tapered, sub(end_radius, radius)), largest = max(radius, end_radius);

    // Where one end's sphere holds the other's, only the larger is left.
    const lane_mask swallowed = both(tapered, greater_equal(absolute(growth), axis.length));
    const lane_mask cone = unless(tapered, swallowed);
    const lane sine = keep(cone, divide(growth, axis.length));
    const lane cosine = root(max(mul(sub(one, sine), add(one, sine)), splat(1e-12F)));
    const vec3 origin = vec3_pick(both(swallowed, greater(growth, zero())), end, start);
    return (readied){
        record_of(origin, largest), record_of(axis.unit, keep(invert(swallowed), axis.length)),
        (lane_record){{pick(cone, radius, largest), sine, cosine, divide(sine, cosine)}}};
}

// A normal turns with the inverse transpose.
INLINE lane_record ready_normal(const batch *shapes, frame joint) {
    const vec3 up = vec3_splat(0, 1, 0);
    const vec3 local = direction_of(trailing_vec3(READ(shapes, half_extents.z)), up).unit;
    const cofactors inverse = cofactors_of(joint);
    const vec3 normal = vec3_flip_sign(out_of_frame(inverse.rows, local), inverse.volume);
    return record_of(direction_of(normal, local).unit, zero());
}

// A joint may shear a box. It is squared up again about its X axis.
INLINE void ready_boxes(const batch *shapes, frame joint, readied *out) {
    const frame axes = placed_frame(joint, frame_of(quat_in(READ(shapes, rotation.x))));
    const vec3 half = leading_vec3(READ(shapes, half_extents.x));
    const direction x = direction_of(axes.x, vec3_splat(1, 0, 0));
    const direction z = direction_of(cross(x.unit, axes.y), unit_across(x.unit));
    const lane_record y = record_of(cross(z.unit, x.unit), mul(half.y, z.length));
    const lane_mask boxes = among(shapes, BOXES);
    out->axis = record_pick(boxes, record_of(x.unit, mul(half.x, x.length)), out->axis);
    out->taper = record_pick(boxes, y, out->taper);
    WRITE(shapes, box_z.unit.x, record_of(z.unit, mul(half.z, absolute(dot(axes.z, z.unit)))));
}

INLINE void make_ready(const worn_colliders *colliders, const placement *placements, bool worn) {
    const affine identity = {{vec3_splat(1, 0, 0), vec3_splat(0, 1, 0), vec3_splat(0, 0, 1)},
                             vec3_splat(0, 0, 0)};
    for (size_t first = 0; first < colliders->count; first += LANES) {
        batch shapes = {.local = colliders->local, .ready = colliders->ready, .worn = worn};
        number_items(shapes.index, first, colliders->count);
        int32_t kind_bits[LANES];
        for (size_t i = 0; i < LANES; i++) {
            const hit_collider_kind kind = shapes.local[shapes.index[i]].kind;
            shapes.ready[shapes.index[i]].kind = kind;
            kind_bits[i] = 1 << kind;
        }
        shapes.kind_bit = int_load(kind_bits);

        const affine joint = worn ? load_worlds(placements, colliders->joint + first) : identity;
        const affine end = worn ? load_worlds(placements, colliders->end_joint + first) : identity;
        readied out = ready_round(&shapes, joint, end);
        const lane_mask planes = among(&shapes, PLANES);
        if (any(planes)) {
            out.axis = record_pick(planes, ready_normal(&shapes, joint.axes), out.axis);
        }
        if (any(among(&shapes, BOXES))) {
            ready_boxes(&shapes, joint.axes, &out);
        }
        WRITE(&shapes, origin.x, out.origin);
        WRITE(&shapes, axis.unit.x, out.axis);
        WRITE(&shapes, taper.radius, out.taper);
    }
}

static void prepare(const hit_collider *in_world, size_t count, ready_collider *ready) {
    make_ready(&(worn_colliders){.count = count, .local = in_world, .ready = ready}, NULL, false);
}

static void place(const worn_colliders *colliders, const placement *placements) {
    make_ready(colliders, placements, true);
}

const collider_kernels THIS_BACKEND(collider_kernels) = {prepare, place};
