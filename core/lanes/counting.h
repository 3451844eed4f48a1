// One item at a time, with every floating-point operation written down. The program builds it to
// count a kernel's work; the library does not hold it.
#pragma once

#include <math.h>

#include "lanes/operations.h"

#define LANES 1
typedef traced lane;
typedef traced lane_mask;
typedef int32_t lane_int;

INLINE lane splat(float value) { return trace_constant(value); }
INLINE lane load(const float *from) { return trace_load(from); }
INLINE void store(float *to, lane value) { trace_store(to, value); }

INLINE lane add(lane a, lane b) { return trace(OPERATION_ADD, a, b, a.value + b.value); }
INLINE lane sub(lane a, lane b) { return trace(OPERATION_SUB, a, b, a.value - b.value); }
INLINE lane mul(lane a, lane b) { return trace(OPERATION_MUL, a, b, a.value * b.value); }
INLINE lane divide(lane a, lane b) { return trace(OPERATION_DIVIDE, a, b, a.value / b.value); }
INLINE lane root(lane a) { return trace(OPERATION_ROOT, a, a, sqrtf(a.value)); }
INLINE lane absolute(lane a) { return trace(OPERATION_ABSOLUTE, a, a, fabsf(a.value)); }

INLINE lane min(lane a, lane b) {
    return trace(OPERATION_MIN, a, b, a.value < b.value ? a.value : b.value);
}

INLINE lane max(lane a, lane b) {
    return trace(OPERATION_MAX, a, b, a.value > b.value ? a.value : b.value);
}

INLINE lane flip_sign(lane a, lane by) {
    return trace(OPERATION_FLIP_SIGN, a, by, signbit(by.value) ? -a.value : a.value);
}

// A mask's value is 0 or 1.
INLINE lane_mask less(lane a, lane b) { return trace(OPERATION_LESS, a, b, a.value < b.value); }
INLINE lane_mask equal(lane a, lane b) { return trace(OPERATION_EQUAL, a, b, a.value == b.value); }
INLINE lane_mask mask_if(bool condition) { return trace_constant(condition); }
INLINE uint32_t mask_bits(lane_mask mask) { return trace_use(mask) != 0; }

INLINE lane_mask less_equal(lane a, lane b) {
    return trace(OPERATION_LESS_EQUAL, a, b, a.value <= b.value);
}

INLINE lane_mask both(lane_mask a, lane_mask b) {
    return trace(OPERATION_BOTH, a, b, a.value * b.value);
}

INLINE lane_mask either(lane_mask a, lane_mask b) {
    return trace(OPERATION_EITHER, a, b, fmaxf(a.value, b.value));
}

INLINE lane_mask unless(lane_mask a, lane_mask b) {
    return trace(OPERATION_UNLESS, a, b, a.value * (1 - b.value));
}

INLINE lane pick(lane_mask mask, lane if_set, lane if_clear) {
    return trace_pick(mask, if_set, if_clear);
}
INLINE lane keep(lane_mask mask, lane if_set) { return pick(mask, if_set, splat(0.0F)); }

// Integer work is not counted.
INLINE lane_int to_int(lane a) { return (lane_int)trace_use(a); }
INLINE lane to_float(lane_int a) { return splat((float)a); }
INLINE lane_int bits_of(lane a) { return (float_bits){.as_float = trace_use(a)}.as_int; }
INLINE lane from_bits(lane_int a) { return splat((float_bits){.as_int = a}.as_float); }

#include "lanes/one_lane.h"
