// The pairs' geometry, run over a caller's arrays.
#include "kernels/pair_kernels.h"

#include "kernels/pair_answers.h"
#include "kernels/window.h"

// A copy, so that the compiler knows that no store changes its pointers.
typedef struct own_job {
    pair_job job;
    hit_shapes first, second;
} own_job;

// Lanes past the end get a long offset, which takes none of the slow paths for touching cores.
INLINE vec3 read_offsets(const pair_job *job, window at) {
    vec3 offset = minus(read_vec3s(job->position_a, at), read_vec3s(job->position_b, at));
    if (at.partial) {
        offset.x = pick(first_lanes(at.count), offset.x, splat(1.0F));
    }
    return offset;
}

INLINE solid read_solids(const hit_shapes *shapes, hit_shape_kind kind, window at) {
    solid read = {0};
    if (kind != HIT_SPHERE) {
        read.rotation = read_quats(shapes->rotation, at);
    }
    if (kind == HIT_OBB) {
        read.half_extents = read_vec3s(shapes->half_extents, at);
    } else {
        read.radius = read_floats(shapes->radius, at);
    }
    if (kind == HIT_CAPSULE) {
        read.half_length = read_floats(shapes->half_length, at);
    }
    return read;
}

INLINE void write_overlap(const pair_job *job, window at, lane_mask answer) {
    write_flags(job->overlap, at, answer);
}

INLINE void write_contact(const pair_job *job, window at, contact answer) {
    write_floats(job->measure, at, answer.separation);
    write_vec3s(job->normal, at, answer.normal);
}

INLINE void write_sweep(const pair_job *job, window at, impact answer) {
    write_floats(job->measure, at, answer.time);
    write_vec3s(job->normal, at, answer.normal);
}

#define DEFINE_KERNEL(pair, query, ...)                                                            \
    INLINE void pair##_##query##_window(const own_job *own, window at) {                           \
        write_##query(&own->job, at,                                                               \
                      pair##_##query##_answer(read_offsets(&own->job, at), __VA_ARGS__));          \
    }                                                                                              \
    static void pair##_##query##_range(const void *job, size_t begin, size_t end) {                \
        const pair_job *given = job;                                                               \
        const own_job own = {*given, *given->first, *given->second};                               \
        FOR_EACH_WINDOW(begin, end, pair##_##query##_window, &own);                                \
    }

#define SOLIDS(kind_a, kind_b)                                                                     \
    read_solids(&own->first, kind_a, at), read_solids(&own->second, kind_b, at)

#define DEFINE_KERNELS(pair, kind_a, kind_b)                                                       \
    DEFINE_KERNEL(pair, overlap, SOLIDS(kind_a, kind_b))                                           \
    DEFINE_KERNEL(pair, contact, SOLIDS(kind_a, kind_b))                                           \
    DEFINE_KERNEL(pair, sweep, SOLIDS(kind_a, kind_b), read_vec3s(own->job.motion, at))

EACH_PAIR(DEFINE_KERNELS)

#define ENTRIES(pair, kind_a, kind_b)                                                              \
    .overlap[kind_a][kind_b] = pair##_overlap_range,                                               \
    .contact[kind_a][kind_b] = pair##_contact_range, .sweep[kind_a][kind_b] = pair##_sweep_range,

const pair_kernels THIS_BACKEND(pair_kernels) = {EACH_PAIR(ENTRIES)};
