// One item at a time in plain C: the scalar backend outside x86.
#pragma once

#include <math.h>

#define LANES 1
typedef float lane;
typedef bool lane_mask;
typedef int32_t lane_int;

INLINE lane splat(float value) { return value; }
INLINE lane load(const float *from) { return *from; }
INLINE void store(float *to, lane value) { *to = value; }

INLINE lane add(lane a, lane b) { return a + b; }
INLINE lane sub(lane a, lane b) { return a - b; }
INLINE lane mul(lane a, lane b) { return a * b; }
INLINE lane divide(lane a, lane b) { return a / b; }
INLINE lane root(lane a) { return sqrtf(a); }
INLINE lane min(lane a, lane b) { return a < b ? a : b; }
INLINE lane max(lane a, lane b) { return a > b ? a : b; }

typedef union lane_bits {
    lane as_float;
    lane_int as_int;
} lane_bits;

INLINE lane_int to_int(lane a) { return (lane_int)a; }
INLINE lane to_float(lane_int a) { return (lane)a; }
INLINE lane_int bits_of(lane a) { return (lane_bits){.as_float = a}.as_int; }
INLINE lane from_bits(lane_int a) { return (lane_bits){.as_int = a}.as_float; }

INLINE lane absolute(lane a) { return fabsf(a); }
INLINE lane flip_sign(lane a, lane by) { return from_bits(bits_of(a) ^ (bits_of(by) & INT32_MIN)); }

INLINE lane_mask less(lane a, lane b) { return a < b; }
INLINE lane_mask less_equal(lane a, lane b) { return a <= b; }
INLINE lane_mask equal(lane a, lane b) { return a == b; }
INLINE lane_mask both(lane_mask a, lane_mask b) { return a & b; }
INLINE lane_mask either(lane_mask a, lane_mask b) { return a | b; }
INLINE lane_mask unless(lane_mask a, lane_mask b) { return a & !b; }
INLINE lane_mask mask_if(bool condition) { return condition; }
INLINE uint32_t mask_bits(lane_mask mask) { return mask; }

INLINE lane pick(lane_mask mask, lane if_set, lane if_clear) { return mask ? if_set : if_clear; }
INLINE lane keep(lane_mask mask, lane if_set) { return pick(mask, if_set, 0.0F); }

#include "lanes/one_lane.h"
