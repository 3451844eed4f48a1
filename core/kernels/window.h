// Walking a caller's arrays a vector at a time, without touching a byte past their end.
#pragma once

#include <hitbench/shapes.h>

#include "kernels/rotation.h"

// The items of one pass. Only the last window of a range can be partial.
typedef struct window {
    size_t first, count;
    bool partial;
} window;

// Calls pass(..., window) for each window of [begin, end). Whole windows get a copy of their own,
// in which `partial` is a constant.
#define FOR_EACH_WINDOW(begin, end, pass, ...)                                                     \
    do {                                                                                           \
        size_t first_ = (begin);                                                                   \
        for (; first_ + LANES <= (end); first_ += LANES) {                                         \
            pass(__VA_ARGS__, (window){first_, LANES, false});                                     \
        }                                                                                          \
        if (LANES > 1 && first_ < (end)) {                                                         \
            pass(__VA_ARGS__, (window){first_, (end)-first_, true});                               \
        }                                                                                          \
    } while (0)

// A kernel reads more arrays at once than a processor's own prefetcher follows. Narrower backends
// would ask for each line twice or more, which costs more than it gains. The address may lie past
// the array, so it is made as an integer.
INLINE void prefetch_ahead(const float *from) {
    enum { BYTES_AHEAD = 256 };
    if (LANES >= 16) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        __builtin_prefetch((const void *)((uintptr_t)from + BYTES_AHEAD));
    }
}

INLINE lane read_floats(const float *from, window at) {
    prefetch_ahead(from + at.first);
    return at.partial ? load_first(from + at.first, at.count) : load(from + at.first);
}

INLINE void write_floats(float *to, window at, lane value) {
    if (at.partial) {
        store_first(to + at.first, at.count, value);
    } else {
        store(to + at.first, value);
    }
}

INLINE void write_flags(uint8_t *to, window at, lane_mask mask) {
    if (at.partial) {
        const uint32_t bits = mask_bits(mask);
        for (size_t i = 0; i < at.count; i++) {
            to[at.first + i] = (bits >> i) & 1U;
        }
    } else {
        store_flags(to + at.first, mask);
    }
}

INLINE vec3 read_vec3s(hit_vec3_in from, window at) {
    return (vec3){read_floats(from.x, at), read_floats(from.y, at), read_floats(from.z, at)};
}

INLINE void write_vec3s(hit_vec3_out to, window at, vec3 value) {
    write_floats(to.x, at, value.x);
    write_floats(to.y, at, value.y);
    write_floats(to.z, at, value.z);
}

// Lanes past the end get the identity, so that they compute nothing slow.
INLINE quat read_quats(hit_quat_in from, window at) {
    const lane w = read_floats(from.w, at);
    return (quat){read_floats(from.x, at), read_floats(from.y, at), read_floats(from.z, at),
                  at.partial ? pick(first_lanes(at.count), w, splat(1.0F)) : w};
}
