// A particle a lane against one collider. A particle whose radius is NaN touches nothing.
#pragma once

#include "kernels/character/affine.h"
#include "kernels/character/ready_collider.h"
#include "kernels/pairs/sphere_obb.h"

typedef struct particle {
    vec3 position;
    lane radius;
} particle;

// A particle that overlaps gets clear by moving `depth` along `normal`.
typedef struct way_out {
    vec3 normal;
    lane depth;
} way_out;

INLINE bool keeps_inside(hit_collider_kind kind) {
    return kind == HIT_COLLIDER_INSIDE_SPHERE || kind == HIT_COLLIDER_INSIDE_CAPSULE;
}

INLINE bool is_ball(hit_collider_kind kind) {
    return kind == HIT_COLLIDER_SPHERE || kind == HIT_COLLIDER_INSIDE_SPHERE;
}

INLINE frame box_axes(const ready_collider *box) {
    return (frame){vec3_of(box->axis.unit), vec3_of(box->box_y.unit), vec3_of(box->box_z.unit)};
}

INLINE vec3 box_half_extents(const ready_collider *box) {
    return vec3_splat(box->axis.length, box->box_y.length, box->box_z.length);
}

// How far from the centre or axis a particle that is kept inside may go.
INLINE lane room_inside(const ready_collider *collider, lane radius) {
    return max(zero(), sub(splat(collider->radius), radius));
}

// The cheap test that nearly every particle fails. It may pass one that is only close.
INLINE lane_mask is_near(hit_collider_kind kind, const ready_collider *collider, particle p) {
    vec3 offset = minus(p.position, vec3_of(collider->origin));
    const vec3 axis = vec3_of(collider->axis.unit);
    if (kind == HIT_COLLIDER_PLANE) {
        return less(dot(offset, axis), p.radius);
    }
    if (kind == HIT_COLLIDER_OBB) {
        const vec3 local = into_frame(box_axes(collider), offset);
        return is_within(positive_part(beyond_faces(local, box_half_extents(collider))), p.radius);
    }
    if (!is_ball(kind)) {
        const lane along = clamp(dot(offset, axis), zero(), splat(collider->axis.length));
        offset = minus(offset, scaled(axis, along));
    }
    return keeps_inside(kind)
               ? greater(length_squared(offset), square(room_inside(collider, p.radius)))
               : less(length_squared(offset), square(add(splat(collider->radius), p.radius)));
}

INLINE way_out out_of_box(const ready_collider *box, vec3 offset, lane radius) {
    const frame axes = box_axes(box);
    const contact centre = point_box_contact(into_frame(axes, offset), box_half_extents(box));
    return (way_out){out_of_frame(axes, centre.normal), sub(radius, centre.separation)};
}

// A round collider is a row of spheres. This is the way from the one whose surface is nearest.
typedef struct from_sphere {
    direction away;
    lane radius;
} from_sphere;

INLINE from_sphere from_nearest_sphere(hit_collider_kind kind, const ready_collider *collider,
                                       vec3 offset) {
    if (is_ball(kind)) {
        return (from_sphere){direction_of(offset, upward()), splat(collider->radius)};
    }
    const bool tapered = kind == HIT_COLLIDER_TAPERED_CAPSULE;
    const ready_taper *taper = &collider->taper;
    const vec3 axis = vec3_of(collider->axis.unit);
    const lane height = dot(offset, axis);
    // Beside the axis, one pass leaves only rounding, which must not point along the axis.
    const vec3 radial = off_axis(off_axis(offset, axis), axis);

    const lane lean = tapered ? mul(root(length_squared(radial)), splat(-taper->tangent)) : zero();
    const lane rise = clamp(lean, sub(height, splat(collider->axis.length)), height);
    const vec3 away = moved(radial, axis, rise);
    const lane squared = length_squared(away), distance = root(squared);
    vec3 unit = scaled(away, reciprocal(distance));

    const lane noise = add(mul(square(height), splat(1e-18F)), splat(TINY_SQUARE));
    const lane_mask on_axis = less(squared, noise);
    if (RARELY(any(on_axis))) {
        const vec3 side = scaled(unit_across(axis), splat(taper->cosine));
        unit = vec3_pick(on_axis, moved(side, axis, splat(-taper->sine)), unit);
    }
    return (from_sphere){{unit, distance},
                         tapered
                             ? add(splat(taper->radius), mul(sub(height, rise), splat(taper->sine)))
                             : splat(collider->radius)};
}

INLINE way_out way_out_of(hit_collider_kind kind, const ready_collider *collider, particle p) {
    const vec3 offset = minus(p.position, vec3_of(collider->origin));
    if (kind == HIT_COLLIDER_PLANE) {
        const vec3 normal = vec3_of(collider->axis.unit);
        return (way_out){normal, sub(p.radius, dot(offset, normal))};
    }
    if (kind == HIT_COLLIDER_OBB) {
        return out_of_box(collider, offset, p.radius);
    }
    const from_sphere sphere = from_nearest_sphere(kind, collider, offset);
    if (keeps_inside(kind)) {
        return (way_out){vec3_negate(sphere.away.unit),
                         sub(sphere.away.length, room_inside(collider, p.radius))};
    }
    return (way_out){sphere.away.unit, sub(add(sphere.radius, p.radius), sphere.away.length)};
}

typedef struct push {
    lane_mask touching;
    vec3 position; // of use only where touching
} push;

// `near` is what is_near said.
INLINE push pushed(hit_collider_kind kind, const ready_collider *collider, particle p,
                   lane_mask near) {
    const way_out out = way_out_of(kind, collider, p);
    return (push){both(near, greater(out.depth, zero())), moved(p.position, out.normal, out.depth)};
}
