// A host may have set flush-to-zero, another rounding mode or traps. Every thread that computes a
// result does so between enter_float_mode and leave_float_mode, under IEEE 754's defaults.
//
// Compilers move arithmetic across these calls freely, so what lies between them must read its
// input from memory and write its output there.
#pragma once

#include <stdint.h>

typedef uint64_t float_mode;

#if defined(__x86_64__)
enum { DEFAULT_FLOAT_MODE = 0x1F80, FLOAT_STATUS_BITS = 0x3F };

static inline float_mode read_float_mode(void) { return __builtin_ia32_stmxcsr(); }

static inline void write_float_mode(float_mode mode) {
    const uint32_t word = (uint32_t)mode;
    __asm__ volatile("ldmxcsr %0" : : "m"(word) : "memory");
}
#elif defined(__aarch64__)
enum { DEFAULT_FLOAT_MODE = 0, FLOAT_STATUS_BITS = 0 };

static inline float_mode read_float_mode(void) {
    float_mode mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void write_float_mode(float_mode mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#else
#error "hitbench runs on x86-64 and AArch64"
#endif

static inline _Bool is_default_float_mode(float_mode mode) {
    return (mode & ~(float_mode)FLOAT_STATUS_BITS) == DEFAULT_FLOAT_MODE;
}

// Returns the host's mode, for leave_float_mode.
static inline float_mode enter_float_mode(void) {
    const float_mode host = read_float_mode();
    if (__builtin_expect(!is_default_float_mode(host), 0)) {
        write_float_mode(DEFAULT_FLOAT_MODE);
    }
    return host;
}

static inline void leave_float_mode(float_mode host) {
    if (__builtin_expect(!is_default_float_mode(host), 0)) {
        write_float_mode(host);
    }
}
