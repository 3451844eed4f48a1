// Included by each backend once it has defined `lane`.
#pragma once

// Four neighbouring floats of each item, turned so that each field fills a lane.
typedef struct lane_record {
    lane field[4];
} lane_record;

INLINE const float *record_at(const float *base, size_t stride, int32_t index) {
    return base + stride * (uint32_t)index;
}

INLINE float *writable_record_at(float *base, size_t stride, int32_t index) {
    return base + stride * (uint32_t)index;
}
