// Four lanes on AArch64 NEON.
#pragma once

#include <simde/arm/neon/abs.h>
#include <simde/arm/neon/addv.h>
#include <simde/arm/neon/bsl.h>
#include <simde/x86/sse.h>

#ifndef SIMDE_ARM_NEON_A64V8_NATIVE
#error "the neon backend would be emulated"
#endif

#define LANES 4
typedef simde_float32x4_t lane;
typedef simde_uint32x4_t lane_mask;
typedef simde_int32x4_t lane_int;

INLINE lane splat(float value) { return simde_mm_set1_ps(value); }
INLINE lane load(const float *from) { return simde_mm_loadu_ps(from); }
INLINE void store(float *to, lane value) { simde_mm_storeu_ps(to, value); }

INLINE lane_mask less(lane a, lane b) { return (lane_mask)(a < b); }
INLINE lane_mask less_equal(lane a, lane b) { return (lane_mask)(a <= b); }
INLINE lane_mask equal(lane a, lane b) { return (lane_mask)(a == b); }
INLINE lane_mask both(lane_mask a, lane_mask b) { return a & b; }
INLINE lane_mask either(lane_mask a, lane_mask b) { return a | b; }
INLINE lane_mask unless(lane_mask a, lane_mask b) { return a & ~b; }
INLINE uint32_t mask_bits(lane_mask mask) {
    return simde_vaddvq_u32(mask & (lane_mask){1, 2, 4, 8});
}

INLINE lane keep(lane_mask mask, lane if_set) { return (lane)(mask & (lane_mask)if_set); }
INLINE lane pick(lane_mask mask, lane if_set, lane if_clear) {
    return simde_vbslq_f32(mask, if_set, if_clear);
}

INLINE lane add(lane a, lane b) { return a + b; }
INLINE lane sub(lane a, lane b) { return a - b; }
INLINE lane mul(lane a, lane b) { return a * b; }
INLINE lane divide(lane a, lane b) { return a / b; }
INLINE lane root(lane a) { return simde_mm_sqrt_ps(a); }

// NEON's own fmin and fmax treat NaN and -0 unlike x86's.
INLINE lane min(lane a, lane b) { return pick(less(a, b), a, b); }
INLINE lane max(lane a, lane b) { return pick(less(b, a), a, b); }
INLINE lane absolute(lane a) { return simde_vabsq_f32(a); }
INLINE lane flip_sign(lane a, lane by) { return (lane)((lane_int)a ^ ((lane_int)by & INT32_MIN)); }

#include "lanes/four_lanes.h"
