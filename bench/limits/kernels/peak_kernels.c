#include "bench/limits/peak_kernels.h"

#include "kernels/window.h"

// Enough independent chains to hide latency, and few enough for sixteen registers.
enum { CHAINS = 14, STREAMS = 8 };

#define UNROLLED _Pragma("GCC unroll 16")

typedef enum exercise { ADD_AND_MULTIPLY, DIVIDE, ROOT } exercise;

INLINE size_t run_chains(exercise kind, float *data, size_t rounds) {
    const lane one = load(data), nothing = sub(one, load(data + LANES));
    lane chains[CHAINS];
    UNROLLED for (size_t i = 0; i < CHAINS; i++) { chains[i] = load(data + (i + 2) * LANES); }
    for (size_t round = 0; round < rounds; round++) {
        UNROLLED for (size_t i = 0; i < CHAINS; i++) {
            chains[i] = kind == ADD_AND_MULTIPLY ? add(mul(chains[i], one), nothing)
                        : kind == DIVIDE         ? divide(chains[i], one)
                                                 : root(chains[i]);
        }
    }
    UNROLLED for (size_t i = 0; i < CHAINS; i++) { store(data + (i + 2) * LANES, chains[i]); }
    return rounds * CHAINS * LANES * (kind == ADD_AND_MULTIPLY ? 2 : 1);
}

#define DEFINE_EXERCISE(name, kind)                                                                \
    static size_t name(float *data, size_t count, size_t rounds) {                                 \
        (void)count;                                                                               \
        return run_chains(kind, data, rounds);                                                     \
    }

DEFINE_EXERCISE(add_and_multiply, ADD_AND_MULTIPLY)
DEFINE_EXERCISE(divide_only, DIVIDE)
DEFINE_EXERCISE(root_only, ROOT)

// Reads a vector at each of STREAMS places, `gap` apart, and moves them all on by `stride`.
INLINE size_t read_all(float *data, size_t count, size_t rounds, size_t gap, size_t stride) {
    lane product[STREAMS];
    UNROLLED for (size_t i = 0; i < STREAMS; i++) { product[i] = splat(1.0F); }
    for (size_t round = 0; round < rounds; round++) {
        for (size_t at = 0; at < count / STREAMS / LANES * stride; at += stride) {
            UNROLLED for (size_t i = 0; i < STREAMS; i++) {
                product[i] =
                    mul(product[i], gap == LANES
                                        ? load(data + i * gap + at)
                                        : read_floats(data + i * gap, (window){at, LANES, false}));
            }
        }
    }
    UNROLLED for (size_t i = 0; i < STREAMS; i++) { store(data + i * LANES, product[i]); }
    return rounds * count;
}

static size_t read_one_array(float *data, size_t count, size_t rounds) {
    return read_all(data, count, rounds, LANES, STREAMS * LANES);
}

static size_t read_many_arrays(float *data, size_t count, size_t rounds) {
    return read_all(data, count, rounds, count / STREAMS, LANES);
}

const peak_kernels THIS_BACKEND(peak_kernels) = {add_and_multiply, divide_only, root_only,
                                                 read_one_array, read_many_arrays};
