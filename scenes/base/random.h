// Seeded random numbers with the same bits on every platform and compiler: Philox, and only
// arithmetic that IEEE 754 fixes. C leaves the order of arguments, operands and initialisers open,
// so draw at most once in a statement.
#pragma once

#include <hitbench/shapes.h>

#include <Random123/philox.h>

typedef struct random_stream {
    philox4x32_key_t key;
    philox4x32_ctr_t counter, block;
    unsigned unused; // the words of `block` not yet drawn
} random_stream;

// Streams that differ in any argument are independent. Give each item its own, and items can be
// made in any order and on any thread.
static inline random_stream random_start(uint64_t seed, uint32_t purpose, uint64_t item) {
    return (random_stream){.key = {{(uint32_t)seed, (uint32_t)(seed >> 32)}},
                           .counter = {{0, purpose, (uint32_t)item, (uint32_t)(item >> 32)}}};
}

static inline uint32_t random_bits(random_stream *stream) {
    enum { ROUNDS = 7 }; // the fewest that pass BigCrush
    if (stream->unused == 0) {
        stream->block = philox4x32_R(ROUNDS, stream->counter, stream->key);
        stream->counter.v[0]++;
        stream->unused = 4;
    }
    return stream->block.v[--stream->unused];
}

// From 0 to count - 1.
static inline uint32_t random_below(random_stream *stream, uint32_t count) {
    return (uint32_t)((uint64_t)random_bits(stream) * count >> 32);
}

// In [0, 1).
static inline float random_unit(random_stream *stream) {
    return (float)(random_bits(stream) >> 8) * 0x1p-24F;
}

static inline float random_between(random_stream *stream, float low, float high) {
    return low + (high - low) * random_unit(stream);
}

hit_vec3 random_in_box(random_stream *stream, hit_vec3 low, hit_vec3 high);
hit_vec3 random_in_ball(random_stream *stream, float radius);
hit_vec3 random_on_sphere(random_stream *stream, float radius);
hit_vec3 random_heading(random_stream *stream, float length); // level, in any direction
hit_quat random_rotation(random_stream *stream);

// A shape of the standard workloads, at the origin: sizes in [0.25, 0.75], turned any way.
hit_shape random_shape(random_stream *stream, hit_shape_kind kind);
