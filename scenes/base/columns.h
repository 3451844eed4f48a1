// Arrays of floats of one length, in one block, for the library's batch calls.
#pragma once

#include <hitbench/shapes.h>

typedef struct columns {
    float *block;  // release it with free
    size_t stride; // floats from one column to the next
    size_t taken;
} columns;

// The memory is not touched, so each page lands near the thread that first writes it.
columns columns_create(size_t column_count, size_t length);

// Each hands out the next columns. Take outputs first: a processor that compares only the low 12
// bits of addresses then never holds a load back for a recent store.
float *take_column(columns *self);
hit_vec3_out take_vec3_columns(columns *self);

static inline float *column_at(const columns *self, size_t index) {
    return self->block + index * self->stride;
}

static inline hit_vec3_in vec3s_as_input(hit_vec3_out vectors) {
    return (hit_vec3_in){vectors.x, vectors.y, vectors.z};
}

static inline hit_vec3 vec3s_get(hit_vec3_out from, size_t index) {
    return (hit_vec3){from.x[index], from.y[index], from.z[index]};
}

static inline void vec3s_set(hit_vec3_out to, size_t index, hit_vec3 vector) {
    to.x[index] = vector.x;
    to.y[index] = vector.y;
    to.z[index] = vector.z;
}
