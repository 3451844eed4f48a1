// What every part of the library shares. Units are metres, kilograms and seconds, with Y up.
#ifndef HITBENCH_BASE_H
#define HITBENCH_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define HIT_API extern "C" __attribute__((visibility("default")))
#else
#define HIT_API __attribute__((visibility("default")))
#endif

// The largest magnitude of a coordinate, size or motion.
#define HIT_MAX_COORDINATE 1e6F

typedef struct hit_vec3 {
    float x, y, z;
} hit_vec3;

// A rotation. The library normalises it, so its length may be anything from 1e-6 to 1e6.
typedef struct hit_quat {
    float x, y, z, w;
} hit_quat;

// The library never prints or aborts. A call that fails returns one of these and changes nothing.
typedef enum hit_status {
    HIT_OK,
    HIT_ERROR_NULL,
    HIT_ERROR_SHAPE_KIND,
    HIT_ERROR_NOT_FINITE,
    HIT_ERROR_OUT_OF_RANGE,
    HIT_ERROR_NEGATIVE_SIZE,
    HIT_ERROR_ROTATION,
    HIT_ERROR_UNKNOWN_BACKEND,
    HIT_ERROR_UNSUPPORTED_BACKEND,
    HIT_ERROR_TUNING,
    HIT_ERROR_OUT_OF_MEMORY,
    HIT_ERROR_STALE_HANDLE,
    HIT_ERROR_MASS,
    HIT_ERROR_TIME_STEP,
    HIT_ERROR_TOO_MANY,
    HIT_ERROR_TOO_CROWDED,
    HIT_ERROR_INDEX,
    HIT_ERROR_NO_TAG,
    HIT_ERROR_CYCLE,
    HIT_ERROR_IN_USE,
} hit_status;

// A sentence for a person, in static storage.
HIT_API const char *hit_status_message(hit_status status);

// The library's version, as "major.minor.patch".
HIT_API const char *hit_version(void);

// Where long-lived objects get their memory. All zero means the C library's heap.
typedef struct hit_allocator {
    void *(*allocate)(void *owner, size_t bytes); // aligned to 64 bytes, or NULL on failure
    void (*release)(void *owner, void *memory);   // never given NULL
    void *owner;
} hit_allocator;

#endif
