// What the backends of width one share: memory and integers.
#pragma once

#include "lanes/record.h"

INLINE lane load_first(const float *from, size_t count) {
    (void)count;
    return load(from);
}

INLINE void store_first(float *to, size_t count, lane value) {
    (void)count;
    store(to, value);
}

INLINE void store_flags(uint8_t *to, lane_mask mask) { *to = (uint8_t)mask_bits(mask); }

INLINE lane_int int_splat(int32_t value) { return value; }
INLINE int32_t int_or_across(lane_int a) { return a; }
INLINE lane_int int_min(lane_int a, lane_int b) { return a < b ? a : b; }
INLINE lane_int int_max(lane_int a, lane_int b) { return a > b ? a : b; }
INLINE lane_mask int_less(lane_int a, lane_int b) { return mask_if(a < b); }
INLINE lane_mask int_equal(lane_int a, lane_int b) { return mask_if(a == b); }

INLINE lane_int int_pick(lane_mask mask, lane_int if_set, lane_int if_clear) {
    return if_clear ^ ((if_set ^ if_clear) & -(int32_t)mask_bits(mask));
}

INLINE size_t int_store_selected(int32_t *to, lane_mask mask, lane_int value) {
    memcpy(to, &value, sizeof value);
    return mask_bits(mask);
}

INLINE lane gather(const float *base, const int32_t *index) { return load(base + *index); }

INLINE lane_record load_records(const float *base, size_t stride, const int32_t *index) {
    const float *from = record_at(base, stride, *index);
    return (lane_record){{load(from), load(from + 1), load(from + 2), load(from + 3)}};
}

INLINE void store_records(float *base, size_t stride, const int32_t *index, lane_record record) {
    float *to = writable_record_at(base, stride, *index);
    for (int field = 0; field < 4; field++) {
        store(to + field, record.field[field]);
    }
}
