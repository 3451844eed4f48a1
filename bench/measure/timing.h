// Google Benchmark's timing loop, for C.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include <stdbool.h>
#include <stdint.h>

// Each function returns whether it worked.
typedef struct timed_work {
    bool (*prepare)(void *owner); // before each iteration, untimed; may be NULL
    bool (*run)(void *owner);
    void *owner;
    bool threaded; // CPU time is then the whole process's
} timed_work;

// One repetition: the mean times of an iteration, over this many.
bool time_iterations(const timed_work *work, int64_t iterations, double *real_ns, double *cpu_ns);

#ifdef __cplusplus
}
#endif
