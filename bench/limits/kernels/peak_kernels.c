#include "bench/limits/peak_kernels.h"

#include "lanes/lanes.h"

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

// Several streams at once, as the kernels read their arrays.
static size_t read_streams(float *data, size_t count, size_t rounds) {
    const size_t length = count / STREAMS;
    lane product[STREAMS];
    UNROLLED for (size_t i = 0; i < STREAMS; i++) { product[i] = splat(1.0F); }
    for (size_t round = 0; round < rounds; round++) {
        for (size_t at = 0; at < length; at += LANES) {
            UNROLLED for (size_t i = 0; i < STREAMS; i++) {
                product[i] = mul(product[i], load(data + i * length + at));
            }
        }
    }
    UNROLLED for (size_t i = 0; i < STREAMS; i++) { store(data + i * LANES, product[i]); }
    return rounds * count;
}

const peak_kernels THIS_BACKEND(peak_kernels) = {add_and_multiply, divide_only, root_only,
                                                 read_streams};
