// Four lanes on SSE4.2.
#pragma once

#include <simde/x86/sse4.2.h>

#ifndef SIMDE_X86_SSE4_2_NATIVE
#error "the sse backend would be emulated"
#endif

#define LANES 4
typedef simde__m128 lane;
typedef simde__m128 lane_mask;
typedef int32_t lane_int __attribute__((vector_size(16)));

INLINE lane splat(float value) { return simde_mm_set1_ps(value); }
INLINE lane load(const float *from) { return simde_mm_loadu_ps(from); }
INLINE void store(float *to, lane value) { simde_mm_storeu_ps(to, value); }

INLINE lane add(lane a, lane b) { return simde_mm_add_ps(a, b); }
INLINE lane sub(lane a, lane b) { return simde_mm_sub_ps(a, b); }
INLINE lane mul(lane a, lane b) { return simde_mm_mul_ps(a, b); }
INLINE lane divide(lane a, lane b) { return simde_mm_div_ps(a, b); }
INLINE lane root(lane a) { return simde_mm_sqrt_ps(a); }
INLINE lane min(lane a, lane b) { return simde_mm_min_ps(a, b); }
INLINE lane max(lane a, lane b) { return simde_mm_max_ps(a, b); }
INLINE lane absolute(lane a) { return (lane)((lane_int)a & INT32_MAX); }
INLINE lane flip_sign(lane a, lane by) { return (lane)((lane_int)a ^ ((lane_int)by & INT32_MIN)); }

INLINE lane_mask less(lane a, lane b) { return simde_mm_cmplt_ps(a, b); }
INLINE lane_mask less_equal(lane a, lane b) { return simde_mm_cmple_ps(a, b); }
INLINE lane_mask equal(lane a, lane b) { return simde_mm_cmpeq_ps(a, b); }
INLINE lane_mask both(lane_mask a, lane_mask b) { return simde_mm_and_ps(a, b); }
INLINE lane_mask either(lane_mask a, lane_mask b) { return simde_mm_or_ps(a, b); }
INLINE lane_mask unless(lane_mask a, lane_mask b) { return simde_mm_andnot_ps(b, a); }
INLINE uint32_t mask_bits(lane_mask mask) { return (uint32_t)simde_mm_movemask_ps(mask); }

INLINE lane keep(lane_mask mask, lane if_set) { return simde_mm_and_ps(mask, if_set); }
INLINE lane pick(lane_mask mask, lane if_set, lane if_clear) {
    return simde_mm_blendv_ps(if_clear, if_set, mask);
}

#include "lanes/four_lanes.h"
