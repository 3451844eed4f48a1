// Quaternions and the frames that they turn to, one a lane.
#pragma once

#include "kernels/vec3.h"

typedef struct quat {
    lane x, y, z, w;
} quat;

// A shape's local axes, as seen from outside.
typedef struct frame {
    vec3 x, y, z;
} frame;

INLINE vec3 vector_part(quat q) { return (vec3){q.x, q.y, q.z}; }

// The rotation b as seen from a's frame: the inverse of a, times b.
INLINE quat relative_rotation(quat a, quat b) {
    const vec3 u = vector_part(a), v = vector_part(b);
    const vec3 axis = minus(minus(scaled(v, a.w), scaled(u, b.w)), cross(u, v));
    return (quat){axis.x, axis.y, axis.z, add(mul(a.w, b.w), dot(u, v))};
}

// Takes a quaternion of any length. Axes that a caller leaves unused cost nothing.
INLINE frame frame_of(quat q) {
    const lane xx = square(q.x), yy = square(q.y), zz = square(q.z), ww = square(q.w);
    const lane scale = divide(splat(2.0F), add(add(xx, zz), add(yy, ww))), one = splat(1.0F);
    const lane xy = mul(q.x, q.y), xz = mul(q.x, q.z), yz = mul(q.y, q.z);
    const lane xw = mul(q.x, q.w), yw = mul(q.y, q.w), zw = mul(q.z, q.w);
    return (frame){
        {sub(one, mul(scale, add(yy, zz))), mul(scale, add(xy, zw)), mul(scale, sub(xz, yw))},
        {mul(scale, sub(xy, zw)), sub(one, mul(scale, add(xx, zz))), mul(scale, add(yz, xw))},
        {mul(scale, add(xz, yw)), mul(scale, sub(yz, xw)), sub(one, mul(scale, add(xx, yy)))}};
}

INLINE vec3 into_frame(frame axes, vec3 outer) {
    return (vec3){dot(axes.x, outer), dot(axes.y, outer), dot(axes.z, outer)};
}

INLINE vec3 out_of_frame(frame axes, vec3 local) {
    return moved(moved(scaled(axes.x, local.x), axes.y, local.y), axes.z, local.z);
}
