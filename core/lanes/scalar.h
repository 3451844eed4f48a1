// One item at a time. On x86 this names the scalar SSE2 instructions, because compilers turn a
// plain C select into a branch that random data defeats, which would flatter the other backends.
#pragma once

#ifndef __x86_64__
#include "lanes/plain.h"
#else
#include <simde/x86/sse2.h>

#ifndef SIMDE_X86_SSE2_NATIVE
#error "the scalar backend would be emulated"
#endif

#define LANES 1
typedef simde__m128 lane;
typedef simde__m128 lane_mask;
typedef int32_t lane_int;

INLINE lane splat(float value) { return simde_mm_set_ss(value); }
INLINE lane load(const float *from) { return simde_mm_load_ss(from); }
INLINE void store(float *to, lane value) { simde_mm_store_ss(to, value); }

INLINE lane add(lane a, lane b) { return simde_mm_add_ss(a, b); }
INLINE lane sub(lane a, lane b) { return simde_mm_sub_ss(a, b); }
INLINE lane mul(lane a, lane b) { return simde_mm_mul_ss(a, b); }
INLINE lane divide(lane a, lane b) { return simde_mm_div_ss(a, b); }
INLINE lane root(lane a) { return simde_mm_sqrt_ss(a); }
INLINE lane min(lane a, lane b) { return simde_mm_min_ss(a, b); }
INLINE lane max(lane a, lane b) { return simde_mm_max_ss(a, b); }

INLINE lane_int to_int(lane a) { return simde_mm_cvttss_si32(a); }
INLINE lane to_float(lane_int a) { return splat((float)a); }
INLINE lane_int bits_of(lane a) { return simde_mm_cvtsi128_si32(simde_mm_castps_si128(a)); }
INLINE lane from_bits(lane_int a) { return simde_mm_castsi128_ps(simde_mm_cvtsi32_si128(a)); }

INLINE lane absolute(lane a) { return simde_mm_and_ps(a, from_bits(INT32_MAX)); }
INLINE lane flip_sign(lane a, lane by) {
    return simde_mm_xor_ps(a, simde_mm_and_ps(by, splat(-0.0F)));
}

INLINE lane_mask less(lane a, lane b) { return simde_mm_cmplt_ss(a, b); }
INLINE lane_mask less_equal(lane a, lane b) { return simde_mm_cmple_ss(a, b); }
INLINE lane_mask equal(lane a, lane b) { return simde_mm_cmpeq_ss(a, b); }
INLINE lane_mask both(lane_mask a, lane_mask b) { return simde_mm_and_ps(a, b); }
INLINE lane_mask either(lane_mask a, lane_mask b) { return simde_mm_or_ps(a, b); }
INLINE lane_mask unless(lane_mask a, lane_mask b) { return simde_mm_andnot_ps(b, a); }
INLINE lane_mask mask_if(bool condition) { return from_bits(-(int32_t)condition); }
INLINE uint32_t mask_bits(lane_mask mask) { return (uint32_t)bits_of(mask) & 1U; }

INLINE lane keep(lane_mask mask, lane if_set) { return simde_mm_and_ps(mask, if_set); }
INLINE lane pick(lane_mask mask, lane if_set, lane if_clear) {
    return simde_mm_xor_ps(if_clear, keep(mask, simde_mm_xor_ps(if_set, if_clear)));
}

#include "lanes/one_lane.h"
#endif
