// The lane contract: what a kernel may do to LANES items at once. Each backend's header supplies
// the operations declared here, and must give the same bits as every other.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline, unused))
#define RARELY(condition) __builtin_expect((condition), 0)

// Keeps gcc from starting later work so early that it runs out of registers, as it does on ARM.
#ifdef __aarch64__
#define FINISH_SO_FAR() __asm__ volatile("")
#else
#define FINISH_SO_FAR() (void)0
#endif

// Defines LANES and the types lane (floats), lane_int (32-bit integers), lane_mask and lane_record.
#include HIT_LANES_HEADER

// Memory needs no alignment. The _first forms touch only `count` items, from 1 to LANES, and
// load zero into the other lanes.
INLINE lane splat(float value);
INLINE lane load(const float *from);
INLINE lane load_first(const float *from, size_t count);
INLINE void store(float *to, lane value);
INLINE void store_first(float *to, size_t count, lane value);
INLINE void store_flags(uint8_t *to, lane_mask mask); // LANES bytes of 0 or 1

// Correctly rounded IEEE 754 operations: never fused, never estimated.
INLINE lane add(lane a, lane b);
INLINE lane sub(lane a, lane b);
INLINE lane mul(lane a, lane b);
INLINE lane divide(lane a, lane b);
INLINE lane root(lane a);

// These return b when the operands are equal or either is NaN.
INLINE lane min(lane a, lane b);
INLINE lane max(lane a, lane b);

// These touch only the sign bit. A NaN's sign differs by processor, so `by` must not be NaN.
INLINE lane absolute(lane a);
INLINE lane flip_sign(lane a, lane by);

// Comparisons are false for NaN.
INLINE lane_mask less(lane a, lane b);
INLINE lane_mask less_equal(lane a, lane b);
INLINE lane_mask equal(lane a, lane b);

INLINE lane_mask both(lane_mask a, lane_mask b);
INLINE lane_mask either(lane_mask a, lane_mask b);
INLINE lane_mask unless(lane_mask a, lane_mask b); // a and not b
INLINE uint32_t mask_bits(lane_mask mask);         // lane i in bit i

INLINE lane pick(lane_mask mask, lane if_set, lane if_clear);
INLINE lane keep(lane_mask mask, lane if_set); // +0 where clear

// lane_int also takes C's operators + - * & | ^ ~ << >>, with signed overflow undefined.
INLINE lane_int int_splat(int32_t value);
INLINE lane_int int_min(lane_int a, lane_int b);
INLINE lane_int int_max(lane_int a, lane_int b);
INLINE lane_mask int_less(lane_int a, lane_int b);
INLINE lane_mask int_equal(lane_int a, lane_int b);
INLINE lane_int int_pick(lane_mask mask, lane_int if_set, lane_int if_clear);
INLINE lane_int to_int(lane a); // toward zero; clamp first, as overflow differs by processor
INLINE lane to_float(lane_int a);
INLINE lane_int bits_of(lane a);
INLINE lane from_bits(lane_int a);
INLINE int32_t int_or_across(lane_int a); // the bits that are set in any lane

// Packs the set lanes together, in order, and returns their number. It may write LANES items.
INLINE size_t int_store_selected(int32_t *to, lane_mask mask, lane_int value);

// Lane i gets base[index[i]].
INLINE lane gather(const float *base, const int32_t *index);

// Lane i moves the four floats at base + stride * index[i]. This is much faster than four
// gathers. Where indices repeat, the last lane's store wins.
INLINE lane_record load_records(const float *base, size_t stride, const int32_t *index);
INLINE void store_records(float *base, size_t stride, const int32_t *index, lane_record record);

// The rest follows from the above.

INLINE lane zero(void) { return splat(0.0F); }
INLINE lane negate(lane a) { return flip_sign(a, splat(-0.0F)); }
INLINE lane square(lane a) { return mul(a, a); }
INLINE lane reciprocal(lane a) { return divide(splat(1.0F), a); }
INLINE lane clamp(lane a, lane low, lane high) { return min(max(a, low), high); }
INLINE lane clamp_within(lane a, lane limit) { return clamp(a, negate(limit), limit); }
INLINE lane_mask greater(lane a, lane b) { return less(b, a); }
INLINE lane_mask greater_equal(lane a, lane b) { return less_equal(b, a); }
INLINE lane_mask every_lane(void) { return equal(zero(), zero()); }
INLINE lane_mask invert(lane_mask mask) { return unless(every_lane(), mask); }

// A kernel may branch on these only to skip work that would change no lane.
INLINE bool any(lane_mask mask) { return mask_bits(mask) != 0; }
INLINE bool all(lane_mask mask) { return mask_bits(mask) == (1U << LANES) - 1; }

INLINE lane_int int_load(const int32_t *from) {
    lane_int value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void int_store(int32_t *to, lane_int value) { memcpy(to, &value, sizeof value); }

INLINE lane_int lane_numbers(void) {
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    _Static_assert(sizeof numbers >= sizeof(lane_int), "a number for every lane");
    return int_load(numbers);
}

INLINE lane_mask first_lanes(size_t count) {
    return int_less(lane_numbers(), int_splat((int32_t)(count < LANES ? count : LANES)));
}

INLINE size_t store_selected(float *to, lane_mask mask, lane value) {
    return int_store_selected((int32_t *)to, mask, bits_of(value));
}
