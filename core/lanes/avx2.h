// Eight lanes on AVX2.
#pragma once

#include <simde/x86/avx2.h>

#ifndef SIMDE_X86_AVX2_NATIVE
#error "the avx2 backend would be emulated"
#endif

#define LANES 8
typedef simde__m256 lane;
typedef simde__m256 lane_mask;
typedef int32_t lane_int __attribute__((vector_size(32)));

#include "lanes/record.h"

INLINE lane splat(float value) { return simde_mm256_set1_ps(value); }
INLINE lane load(const float *from) { return simde_mm256_loadu_ps(from); }
INLINE void store(float *to, lane value) { simde_mm256_storeu_ps(to, value); }

INLINE simde__m256i lanes_below(size_t count) {
    return (simde__m256i)((lane_int){0, 1, 2, 3, 4, 5, 6, 7} < (int32_t)count);
}

INLINE lane load_first(const float *from, size_t count) {
    return simde_mm256_maskload_ps(from, lanes_below(count));
}

INLINE void store_first(float *to, size_t count, lane value) {
    simde_mm256_maskstore_ps(to, lanes_below(count), value);
}

INLINE lane add(lane a, lane b) { return simde_mm256_add_ps(a, b); }
INLINE lane sub(lane a, lane b) { return simde_mm256_sub_ps(a, b); }
INLINE lane mul(lane a, lane b) { return simde_mm256_mul_ps(a, b); }
INLINE lane divide(lane a, lane b) { return simde_mm256_div_ps(a, b); }
INLINE lane root(lane a) { return simde_mm256_sqrt_ps(a); }
INLINE lane min(lane a, lane b) { return simde_mm256_min_ps(a, b); }
INLINE lane max(lane a, lane b) { return simde_mm256_max_ps(a, b); }
INLINE lane absolute(lane a) { return (lane)((lane_int)a & INT32_MAX); }
INLINE lane flip_sign(lane a, lane by) { return (lane)((lane_int)a ^ ((lane_int)by & INT32_MIN)); }

INLINE lane_mask less(lane a, lane b) { return simde_mm256_cmp_ps(a, b, SIMDE_CMP_LT_OQ); }
INLINE lane_mask less_equal(lane a, lane b) { return simde_mm256_cmp_ps(a, b, SIMDE_CMP_LE_OQ); }
INLINE lane_mask equal(lane a, lane b) { return simde_mm256_cmp_ps(a, b, SIMDE_CMP_EQ_OQ); }
INLINE lane_mask both(lane_mask a, lane_mask b) { return simde_mm256_and_ps(a, b); }
INLINE lane_mask either(lane_mask a, lane_mask b) { return simde_mm256_or_ps(a, b); }
INLINE lane_mask unless(lane_mask a, lane_mask b) { return simde_mm256_andnot_ps(b, a); }
INLINE uint32_t mask_bits(lane_mask mask) { return (uint32_t)simde_mm256_movemask_ps(mask); }

INLINE lane keep(lane_mask mask, lane if_set) { return simde_mm256_and_ps(mask, if_set); }
INLINE lane pick(lane_mask mask, lane if_set, lane if_clear) {
    return simde_mm256_blendv_ps(if_clear, if_set, mask);
}

INLINE void store_flags(uint8_t *to, lane_mask mask) {
    const simde__m256i wide = simde_mm256_castps_si256(mask);
    const simde__m128i words = simde_mm_packs_epi32(simde_mm256_castsi256_si128(wide),
                                                    simde_mm256_extracti128_si256(wide, 1));
    const simde__m128i flags = simde_mm_abs_epi8(simde_mm_packs_epi16(words, words));
    memcpy(to, &flags, LANES);
}

INLINE lane_int int_splat(int32_t value) { return (lane_int)simde_mm256_set1_epi32(value); }
INLINE lane_mask int_less(lane_int a, lane_int b) { return (lane_mask)(a < b); }
INLINE lane_mask int_equal(lane_int a, lane_int b) { return (lane_mask)(a == b); }
INLINE lane_int to_int(lane a) { return __builtin_convertvector(a, lane_int); }
INLINE lane to_float(lane_int a) { return __builtin_convertvector(a, lane); }
INLINE lane_int bits_of(lane a) { return (lane_int)a; }
INLINE lane from_bits(lane_int a) { return (lane)a; }

INLINE int32_t int_or_across(lane_int a) {
    simde__m128i half = simde_mm_or_si128(simde_mm256_castsi256_si128((simde__m256i)a),
                                          simde_mm256_extracti128_si256((simde__m256i)a, 1));
    half = simde_mm_or_si128(half, simde_mm_shuffle_epi32(half, 0x4E));
    return simde_mm_cvtsi128_si32(simde_mm_or_si128(half, simde_mm_shuffle_epi32(half, 0xB1)));
}

INLINE lane_int int_min(lane_int a, lane_int b) {
    return (lane_int)simde_mm256_min_epi32((simde__m256i)a, (simde__m256i)b);
}

INLINE lane_int int_max(lane_int a, lane_int b) {
    return (lane_int)simde_mm256_max_epi32((simde__m256i)a, (simde__m256i)b);
}

INLINE lane_int int_pick(lane_mask mask, lane_int if_set, lane_int if_clear) {
    return bits_of(pick(mask, from_bits(if_set), from_bits(if_clear)));
}

// For each mask, the numbers of its set lanes, a hexadecimal digit each.
#define DIGIT(m, i) (((m) >> (i)&1U) * (i) << 4 * __builtin_popcount((m) % (1U << (i))))
#define DIGITS(m)                                                                                  \
    DIGIT(m, 1) | DIGIT(m, 2) | DIGIT(m, 3) | DIGIT(m, 4) | DIGIT(m, 5) | DIGIT(m, 6) | DIGIT(m, 7)
#define DIGITS_4(m) DIGITS(m), DIGITS((m) + 1), DIGITS((m) + 2), DIGITS((m) + 3)
#define DIGITS_16(m) DIGITS_4(m), DIGITS_4((m) + 4), DIGITS_4((m) + 8), DIGITS_4((m) + 12)
#define DIGITS_64(m) DIGITS_16(m), DIGITS_16((m) + 16), DIGITS_16((m) + 32), DIGITS_16((m) + 48)
static const uint32_t set_lanes[256] = {DIGITS_64(0U), DIGITS_64(64U), DIGITS_64(128U),
                                        DIGITS_64(192U)};

INLINE size_t int_store_selected(int32_t *to, lane_mask mask, lane_int value) {
    const uint32_t bits = mask_bits(mask);
    const lane_int order =
        int_splat((int32_t)set_lanes[bits]) >> (lane_int){0, 4, 8, 12, 16, 20, 24, 28};
    simde_mm256_storeu_si256(
        to, simde_mm256_permutevar8x32_epi32((simde__m256i)value, (simde__m256i)order));
    return (size_t)__builtin_popcount(bits);
}

// Separate loads beat the gather instruction on AMD and on Intel with current microcode.
INLINE lane gather(const float *base, const int32_t *index) {
    return (lane){base[index[0]], base[index[1]], base[index[2]], base[index[3]],
                  base[index[4]], base[index[5]], base[index[6]], base[index[7]]};
}

// Turns each half as a four by four matrix.
INLINE lane_record transpose(lane_record rows) {
    const lane ab_low = simde_mm256_unpacklo_ps(rows.field[0], rows.field[1]);
    const lane ab_high = simde_mm256_unpackhi_ps(rows.field[0], rows.field[1]);
    const lane cd_low = simde_mm256_unpacklo_ps(rows.field[2], rows.field[3]);
    const lane cd_high = simde_mm256_unpackhi_ps(rows.field[2], rows.field[3]);
    return (lane_record){{simde_mm256_shuffle_ps(ab_low, cd_low, 0x44),
                          simde_mm256_shuffle_ps(ab_low, cd_low, 0xEE),
                          simde_mm256_shuffle_ps(ab_high, cd_high, 0x44),
                          simde_mm256_shuffle_ps(ab_high, cd_high, 0xEE)}};
}

INLINE lane_record load_records(const float *base, size_t stride, const int32_t *index) {
    lane_record rows;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        rows.field[i] = simde_mm256_loadu2_m128(record_at(base, stride, index[i + 4]),
                                                record_at(base, stride, index[i]));
    }
    return transpose(rows);
}

INLINE void store_records(float *base, size_t stride, const int32_t *index, lane_record record) {
    const lane_record rows = transpose(record);
#pragma GCC unroll 8
    for (int i = 0; i < LANES; i++) {
        simde_mm_storeu_ps(writable_record_at(base, stride, index[i]),
                           i < 4 ? simde_mm256_castps256_ps128(rows.field[i % 4])
                                 : simde_mm256_extractf128_ps(rows.field[i % 4], 1));
    }
}
