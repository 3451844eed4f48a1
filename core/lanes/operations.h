// What counting.h writes its operations down with. The program supplies these functions.
#pragma once

#include <stdint.h>

typedef enum operation {
    OPERATION_CONSTANT,
    OPERATION_LOAD,
    OPERATION_STORE,
    OPERATION_DIVIDE,
    OPERATION_ROOT,
    // The rest take one slot of a vector unit each.
    OPERATION_ADD,
    OPERATION_SUB,
    OPERATION_MUL,
    OPERATION_MIN,
    OPERATION_MAX,
    OPERATION_ABSOLUTE,
    OPERATION_FLIP_SIGN,
    OPERATION_LESS,
    OPERATION_LESS_EQUAL,
    OPERATION_EQUAL,
    OPERATION_BOTH,
    OPERATION_EITHER,
    OPERATION_UNLESS,
    OPERATION_PICK,
} operation;

// A value, and the node of the operation that made it.
typedef struct traced {
    float value;
    uint32_t node;
} traced;

typedef union float_bits {
    float as_float;
    int32_t as_int;
} float_bits;

traced trace_constant(float value);
traced trace_load(const float *from);
traced trace(operation kind, traced a, traced b, float value);
traced trace_pick(traced mask, traced if_set, traced if_clear);

// Only work that leads to one of these is counted.
void trace_store(float *to, traced value);
float trace_use(traced value);
