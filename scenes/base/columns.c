#include "scenes/base/columns.h"

#include <stdlib.h>

#include "scenes/base/allocate.h"

enum { LINE_BYTES = 64, PAGE_BYTES = 4096 };

columns columns_create(size_t column_count, size_t length) {
    // Whole pages apart, the same item of every column would fall in one cache set, and there are
    // more columns than a set has ways. One line more gives each column a set of its own.
    const size_t pages = (length * sizeof(float) + PAGE_BYTES - 1) / PAGE_BYTES;
    const size_t stride_bytes = pages * PAGE_BYTES + LINE_BYTES;
    return (columns){.block = allocated(aligned_alloc(LINE_BYTES, column_count * stride_bytes)),
                     .stride = stride_bytes / sizeof(float)};
}

float *take_column(columns *self) { return column_at(self, self->taken++); }

hit_vec3_out take_vec3_columns(columns *self) {
    hit_vec3_out vectors;
    vectors.x = take_column(self);
    vectors.y = take_column(self);
    vectors.z = take_column(self);
    return vectors;
}
