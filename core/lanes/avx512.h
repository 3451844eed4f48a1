// Sixteen lanes on AVX-512 F, DQ, BW and VL. SIMDe 0.7 lacks the masked moves and the mask
// operations, so those have their native names.
#pragma once

#include <simde/x86/avx512/add.h>
#include <simde/x86/avx512/blend.h>
#include <simde/x86/avx512/div.h>
#include <simde/x86/avx512/loadu.h>
#include <simde/x86/avx512/max.h>
#include <simde/x86/avx512/min.h>
#include <simde/x86/avx512/mul.h>
#include <simde/x86/avx512/set1.h>
#include <simde/x86/avx512/sqrt.h>
#include <simde/x86/avx512/storeu.h>
#include <simde/x86/avx512/sub.h>
#include <simde/x86/avx512/unpackhi.h>
#include <simde/x86/avx512/unpacklo.h>

#if !defined(SIMDE_X86_AVX512DQ_NATIVE) || !defined(SIMDE_X86_AVX512BW_NATIVE) ||                  \
    !defined(SIMDE_X86_AVX512VL_NATIVE)
#error "the avx512 backend would be emulated"
#endif

#define LANES 16
typedef simde__m512 lane;
typedef simde__mmask16 lane_mask;
typedef int32_t lane_int __attribute__((vector_size(64)));

#include "lanes/record.h"

INLINE lane splat(float value) { return simde_mm512_set1_ps(value); }
INLINE lane load(const float *from) { return simde_mm512_loadu_ps(from); }
INLINE void store(float *to, lane value) { simde_mm512_storeu_ps(to, value); }
INLINE lane_mask lanes_below(size_t count) { return (lane_mask)((1U << count) - 1); }

INLINE lane load_first(const float *from, size_t count) {
    return _mm512_maskz_loadu_ps(lanes_below(count), from);
}

INLINE void store_first(float *to, size_t count, lane value) {
    _mm512_mask_storeu_ps(to, lanes_below(count), value);
}

INLINE void store_flags(uint8_t *to, lane_mask mask) {
    simde_mm_storeu_si128(to, simde_mm_maskz_mov_epi8(mask, simde_mm_set1_epi8(1)));
}

INLINE lane add(lane a, lane b) { return simde_mm512_add_ps(a, b); }
INLINE lane sub(lane a, lane b) { return simde_mm512_sub_ps(a, b); }
INLINE lane mul(lane a, lane b) { return simde_mm512_mul_ps(a, b); }
INLINE lane divide(lane a, lane b) { return simde_mm512_div_ps(a, b); }
INLINE lane root(lane a) { return simde_mm512_sqrt_ps(a); }
INLINE lane min(lane a, lane b) { return simde_mm512_min_ps(a, b); }
INLINE lane max(lane a, lane b) { return simde_mm512_max_ps(a, b); }
INLINE lane absolute(lane a) { return (lane)((lane_int)a & INT32_MAX); }
INLINE lane flip_sign(lane a, lane by) { return (lane)((lane_int)a ^ ((lane_int)by & INT32_MIN)); }

INLINE lane_mask less(lane a, lane b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
INLINE lane_mask less_equal(lane a, lane b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
INLINE lane_mask equal(lane a, lane b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
INLINE lane_mask both(lane_mask a, lane_mask b) { return _kand_mask16(a, b); }
INLINE lane_mask either(lane_mask a, lane_mask b) { return _kor_mask16(a, b); }
INLINE lane_mask unless(lane_mask a, lane_mask b) { return _kandn_mask16(b, a); }
INLINE uint32_t mask_bits(lane_mask mask) { return mask; }

INLINE lane keep(lane_mask mask, lane if_set) { return simde_mm512_maskz_mov_ps(mask, if_set); }
INLINE lane pick(lane_mask mask, lane if_set, lane if_clear) {
    return simde_mm512_mask_blend_ps(mask, if_clear, if_set);
}

INLINE lane_int int_splat(int32_t value) { return (lane_int)simde_mm512_set1_epi32(value); }
INLINE lane_int to_int(lane a) { return __builtin_convertvector(a, lane_int); }
INLINE lane to_float(lane_int a) { return __builtin_convertvector(a, lane); }
INLINE lane_int bits_of(lane a) { return (lane_int)a; }
INLINE lane from_bits(lane_int a) { return (lane)a; }
INLINE int32_t int_or_across(lane_int a) { return _mm512_reduce_or_epi32((simde__m512i)a); }

INLINE lane_mask int_less(lane_int a, lane_int b) {
    return _mm512_cmplt_epi32_mask((simde__m512i)a, (simde__m512i)b);
}

INLINE lane_mask int_equal(lane_int a, lane_int b) {
    return _mm512_cmpeq_epi32_mask((simde__m512i)a, (simde__m512i)b);
}

INLINE lane_int int_min(lane_int a, lane_int b) {
    return (lane_int)simde_mm512_min_epi32((simde__m512i)a, (simde__m512i)b);
}

INLINE lane_int int_max(lane_int a, lane_int b) {
    return (lane_int)simde_mm512_max_epi32((simde__m512i)a, (simde__m512i)b);
}

INLINE lane_int int_pick(lane_mask mask, lane_int if_set, lane_int if_clear) {
    return (lane_int)simde_mm512_mask_blend_epi32(mask, (simde__m512i)if_clear,
                                                  (simde__m512i)if_set);
}

// Compressing straight to memory is microcoded on Zen 4.
INLINE size_t int_store_selected(int32_t *to, lane_mask mask, lane_int value) {
    simde_mm512_storeu_si512(
        to, _mm512_mask_compress_epi32((simde__m512i)value, mask, (simde__m512i)value));
    return (size_t)__builtin_popcount(mask);
}

// Separate loads beat the gather instruction on AMD and on Intel with current microcode.
INLINE lane gather(const float *base, const int32_t *index) {
    return (lane){base[index[0]],  base[index[1]],  base[index[2]],  base[index[3]],
                  base[index[4]],  base[index[5]],  base[index[6]],  base[index[7]],
                  base[index[8]],  base[index[9]],  base[index[10]], base[index[11]],
                  base[index[12]], base[index[13]], base[index[14]], base[index[15]]};
}

// Turns each quarter as a four by four matrix.
INLINE lane_record transpose(lane_record rows) {
    const lane ab_low = simde_mm512_unpacklo_ps(rows.field[0], rows.field[1]);
    const lane ab_high = simde_mm512_unpackhi_ps(rows.field[0], rows.field[1]);
    const lane cd_low = simde_mm512_unpacklo_ps(rows.field[2], rows.field[3]);
    const lane cd_high = simde_mm512_unpackhi_ps(rows.field[2], rows.field[3]);
    return (lane_record){
        {_mm512_shuffle_ps(ab_low, cd_low, 0x44), _mm512_shuffle_ps(ab_low, cd_low, 0xEE),
         _mm512_shuffle_ps(ab_high, cd_high, 0x44), _mm512_shuffle_ps(ab_high, cd_high, 0xEE)}};
}

INLINE lane_record load_records(const float *base, size_t stride, const int32_t *index) {
    lane_record rows;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        lane row = _mm512_castps128_ps512(simde_mm_loadu_ps(record_at(base, stride, index[i])));
        row = _mm512_insertf32x4(row, simde_mm_loadu_ps(record_at(base, stride, index[i + 4])), 1);
        row = _mm512_insertf32x4(row, simde_mm_loadu_ps(record_at(base, stride, index[i + 8])), 2);
        row = _mm512_insertf32x4(row, simde_mm_loadu_ps(record_at(base, stride, index[i + 12])), 3);
        rows.field[i] = row;
    }
    return transpose(rows);
}

INLINE void store_records(float *base, size_t stride, const int32_t *index, lane_record record) {
    const lane_record rows = transpose(record);
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++) {
        const lane row = rows.field[i % 4];
        simde_mm_storeu_ps(writable_record_at(base, stride, index[i]),
                           i < 4    ? _mm512_castps512_ps128(row)
                           : i < 8  ? _mm512_extractf32x4_ps(row, 1)
                           : i < 12 ? _mm512_extractf32x4_ps(row, 2)
                                    : _mm512_extractf32x4_ps(row, 3));
    }
}
