#include "tests/kernels/awkward_pairs.h"

#include <hitbench/queries.h>

#include <math.h>

#include "scenes/base/random.h"

static hit_vec3 step(hit_vec3 from, hit_vec3 along, float by) {
    return (hit_vec3){from.x + along.x * by, from.y + along.y * by, from.z + along.z * by};
}

static hit_vec3 stretched(hit_vec3 v, float by) { return step((hit_vec3){0}, v, by); }
static float dot(hit_vec3 a, hit_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static bool one_in(random_stream *random, uint32_t count) {
    return random_below(random, count) == 0;
}

static float power_of_ten(random_stream *random, float low, float high) {
    return powf(10, random_between(random, low, high));
}

static float small_or_zero(random_stream *random) {
    const float size = one_in(random, 3) ? 0 : power_of_ten(random, -9, -2);
    return one_in(random, 2) ? size : -size;
}

static hit_vec3 on_lattice(random_stream *random) {
    const float x = (float)random_below(random, 5), y = (float)random_below(random, 5);
    return (hit_vec3){x - 2, y - 2, (float)random_below(random, 5) - 2};
}

static float awkward_size(random_stream *random) {
    switch (random_below(random, 6)) {
    case 0:
        return 0;
    case 1:
        return power_of_ten(random, -7, 2);
    case 2:
    case 3:
        return 0.5F * (float)(1 + random_below(random, 2));
    default:
        return random_between(random, 0.05F, 1);
    }
}

static hit_quat nudged(random_stream *random, hit_quat q) {
    const hit_vec3 nudge = one_in(random, 2) ? random_on_sphere(random, 1) : on_lattice(random);
    const hit_vec3 axis = step((hit_vec3){q.x, q.y, q.z}, nudge, small_or_zero(random));
    return (hit_quat){axis.x, axis.y, axis.z, q.w};
}

static hit_quat awkward_rotation(random_stream *random) {
    const hit_vec3 axis = on_lattice(random);
    switch (random_below(random, 5)) {
    case 0:
        return nudged(random, (hit_quat){0, 0, 0, 1});
    case 1:
        return nudged(random, (hit_quat){truncf(axis.x / 2), truncf(axis.y / 2), 0, 1});
    case 2:
        return (hit_quat){axis.x * random_unit(random), 0, 0, 1};
    default:
        return random_rotation(random);
    }
}

static hit_shape awkward_shape(random_stream *random, hit_shape_kind kind) {
    hit_shape shape = {.kind = kind, .rotation = awkward_rotation(random)};
    shape.radius = awkward_size(random);
    shape.half_length = awkward_size(random);
    shape.half_extents.x = awkward_size(random);
    shape.half_extents.y = awkward_size(random);
    shape.half_extents.z = awkward_size(random);
    return shape;
}

static hit_vec3 turned(hit_quat q, hit_vec3 v) {
    const hit_vec3 axis = {q.x, q.y, q.z};
    const hit_vec3 swing = {q.y * v.z - q.z * v.y, q.z * v.x - q.x * v.z, q.x * v.y - q.y * v.x};
    const hit_vec3 sum = step(
        step(stretched(v, q.w * q.w - dot(axis, axis)), axis, 2 * dot(axis, v)), swing, 2 * q.w);
    return stretched(sum, 1 / (q.w * q.w + dot(axis, axis)));
}

// Often along a shape's own axes or diagonals.
static hit_vec3 awkward_vector(random_stream *random, const shape_pair *pair) {
    const hit_quat frame = one_in(random, 2) ? pair->a.rotation : pair->b.rotation;
    switch (random_below(random, 6)) {
    case 0:
        return turned(frame, stretched(on_lattice(random), 0.5F));
    case 1:
        return turned(frame, (hit_vec3){0, on_lattice(random).y, 0});
    case 2:
        return random_on_sphere(random, power_of_ten(random, -8, 2));
    default:
        return random_in_ball(random, 2.5F);
    }
}

// Brings the shapes, or their cores, to within a hair of touching, with the motion mostly along the
// surface. Then it may take a back along that motion.
static void make_graze(random_stream *random, shape_pair *pair) {
    hit_shape a = pair->a, b = pair->b;
    if (one_in(random, 3)) {
        a.radius = b.radius = 0;
    }
    hit_contact contact;
    hit_contact_pair(&a, &b, &contact);
    pair->a.position = step(a.position, contact.normal, small_or_zero(random) - contact.separation);
    if (!one_in(random, 3)) {
        const float approach = dot(pair->motion, contact.normal);
        pair->motion = step(pair->motion, contact.normal, small_or_zero(random) - approach);
    }
    const float back = one_in(random, 2) ? 0 : one_in(random, 4) ? 1 : random_unit(random);
    pair->a.position = step(pair->a.position, pair->motion, -back);
}

static void rescale(hit_shape *shape, float by, float spin) {
    const hit_quat q = shape->rotation;
    shape->rotation = (hit_quat){q.x * spin, q.y * spin, q.z * spin, q.w * spin};
    shape->position = stretched(shape->position, by);
    shape->half_extents = stretched(shape->half_extents, by);
    shape->radius *= by;
    shape->half_length *= by;
}

shape_pair awkward_pair(hit_shape_kind a, hit_shape_kind b, uint64_t seed, size_t index) {
    random_stream random = random_start(seed, 3 * a + b, index);
    shape_pair pair = {.a = awkward_shape(&random, a), .swept = true};
    pair.b = awkward_shape(&random, b);
    if (one_in(&random, 3)) {
        pair.b.rotation = nudged(&random, pair.a.rotation);
    }
    pair.a.position = awkward_vector(&random, &pair);
    pair.motion = awkward_vector(&random, &pair);
    if (one_in(&random, 8)) {
        pair.motion =
            turned(one_in(&random, 2) ? pair.a.rotation : pair.b.rotation, (hit_vec3){0, 4, 0});
    }
    if (one_in(&random, 2)) {
        make_graze(&random, &pair);
    } else if (one_in(&random, 2)) {
        pair.a.position = step(pair.a.position, pair.motion, -random_unit(&random));
    }
    if (one_in(&random, 4)) {
        const float by = power_of_ten(&random, one_in(&random, 4) ? -20 : -7, 3.5F);
        rescale(&pair.a, by, power_of_ten(&random, -5, 5));
        rescale(&pair.b, by, power_of_ten(&random, -5, 5));
        pair.motion = stretched(pair.motion, by);
    }
    return pair;
}
