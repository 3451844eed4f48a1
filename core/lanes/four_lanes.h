// What SSE and NEON share: moving data. SIMDe maps each of these x86 names to native NEON.
#pragma once

#include <simde/x86/sse4.1.h>

#include "lanes/record.h"

INLINE lane load_first(const float *from, size_t count) {
    return (lane){from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0,
                  count > 3 ? from[3] : 0};
}

INLINE void store_first(float *to, size_t count, lane value) {
    for (size_t i = 0; i < LANES; i++) {
        if (i < count) {
            to[i] = value[i];
        }
    }
}

INLINE void store_flags(uint8_t *to, lane_mask mask) {
    const simde__m128i low_bytes = simde_mm_set1_epi32(0x0C080400);
    const int32_t flags =
        simde_mm_cvtsi128_si32(simde_mm_shuffle_epi8((simde__m128i)mask, low_bytes)) & 0x01010101;
    memcpy(to, &flags, sizeof flags);
}

INLINE lane_int int_splat(int32_t value) { return (lane_int){value, value, value, value}; }
INLINE lane_mask int_less(lane_int a, lane_int b) { return (lane_mask)(a < b); }
INLINE lane_mask int_equal(lane_int a, lane_int b) { return (lane_mask)(a == b); }
INLINE lane_int to_int(lane a) { return __builtin_convertvector(a, lane_int); }
INLINE lane to_float(lane_int a) { return __builtin_convertvector(a, lane); }
INLINE lane_int bits_of(lane a) { return (lane_int)a; }
INLINE lane from_bits(lane_int a) { return (lane)a; }

INLINE int32_t int_or_across(lane_int a) {
    a |= (lane_int)simde_mm_shuffle_epi32((simde__m128i)a, 0x4E);
    return (a | (lane_int)simde_mm_shuffle_epi32((simde__m128i)a, 0xB1))[0];
}

INLINE lane_int int_min(lane_int a, lane_int b) {
    return (lane_int)simde_mm_min_epi32((simde__m128i)a, (simde__m128i)b);
}

INLINE lane_int int_max(lane_int a, lane_int b) {
    return (lane_int)simde_mm_max_epi32((simde__m128i)a, (simde__m128i)b);
}

INLINE lane_int int_pick(lane_mask mask, lane_int if_set, lane_int if_clear) {
    return bits_of(pick(mask, from_bits(if_set), from_bits(if_clear)));
}

INLINE size_t int_store_selected(int32_t *to, lane_mask mask, lane_int value) {
    // For each mask, the bytes of its set lanes.
    enum { A = 0x03020100, B = 0x07060504, C = 0x0B0A0908, D = 0x0F0E0D0C };
    static const lane_int shuffles[16] = {
        {A}, {A},    {B},    {A, B},    {C},    {A, C},    {B, C},    {A, B, C},
        {D}, {A, D}, {B, D}, {A, B, D}, {C, D}, {A, C, D}, {B, C, D}, {A, B, C, D}};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const uint32_t bits = mask_bits(mask);
    const simde__m128i packed =
        simde_mm_shuffle_epi8((simde__m128i)value, (simde__m128i)shuffles[bits]);
    memcpy(to, &packed, sizeof packed);
    return counts[bits];
}

INLINE lane gather(const float *base, const int32_t *index) {
    return (lane){base[index[0]], base[index[1]], base[index[2]], base[index[3]]};
}

INLINE lane_record transpose(lane a, lane b, lane c, lane d) {
    const lane ab_low = simde_mm_unpacklo_ps(a, b), ab_high = simde_mm_unpackhi_ps(a, b);
    const lane cd_low = simde_mm_unpacklo_ps(c, d), cd_high = simde_mm_unpackhi_ps(c, d);
    return (lane_record){{simde_mm_movelh_ps(ab_low, cd_low), simde_mm_movehl_ps(cd_low, ab_low),
                          simde_mm_movelh_ps(ab_high, cd_high),
                          simde_mm_movehl_ps(cd_high, ab_high)}};
}

INLINE lane_record load_records(const float *base, size_t stride, const int32_t *index) {
    return transpose(
        load(record_at(base, stride, index[0])), load(record_at(base, stride, index[1])),
        load(record_at(base, stride, index[2])), load(record_at(base, stride, index[3])));
}

INLINE void store_records(float *base, size_t stride, const int32_t *index, lane_record record) {
    const lane_record rows =
        transpose(record.field[0], record.field[1], record.field[2], record.field[3]);
    for (int i = 0; i < LANES; i++) {
        store(writable_record_at(base, stride, index[i]), rows.field[i]);
    }
}
