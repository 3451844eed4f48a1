// How the library runs: on which instructions and how many threads. No setting changes a result.
#ifndef HITBENCH_TUNING_H
#define HITBENCH_TUNING_H

#include <hitbench/base.h>

#define HIT_MAX_THREADS 1024

// The kernels, compiled for one instruction set.
typedef struct hit_backend hit_backend;

// The backends that this processor can run, narrowest first. The first is always "scalar".
HIT_API size_t hit_backend_count(void);
HIT_API const hit_backend *hit_backend_at(size_t index); // NULL past the last

// Finds a usable backend by name, in any letter case.
HIT_API hit_status hit_backend_find(const char *name, const hit_backend **backend);
HIT_API const char *hit_backend_name(const hit_backend *backend);
HIT_API size_t hit_backend_lanes(const hit_backend *backend);

// Kernels that are tuned together.
typedef enum hit_family {
    HIT_FAMILY_OVERLAP,
    HIT_FAMILY_CONTACT,
    HIT_FAMILY_SWEEP,
    HIT_FAMILY_RESPONSE, // slide and escape
    HIT_FAMILY_GATHER,
    HIT_FAMILY_PARTICLES,
    HIT_FAMILY_STEP,
    HIT_FAMILY_CHARACTERS,
    HIT_FAMILY_COUNT
} hit_family;

// A field left at zero takes its default, as does every field where a call is given NULL.
typedef struct hit_tuning {
    const hit_backend *backend[HIT_FAMILY_COUNT]; // default: the widest
    size_t threads_from[HIT_FAMILY_COUNT];        // jobs of fewer items stay on one thread
    int threads;                                  // OpenMP threads at most; default: one
    size_t chunk;     // the items of a batch that a thread takes at a time; default: an even share
    float cell_scale; // how far broad-phase cells swell before a re-sort; default: 1
} hit_tuning;

// Every family on one backend (NULL for the widest) and on up to `threads` threads.
HIT_API hit_tuning hit_tuning_with(const hit_backend *backend, int threads);

HIT_API hit_status hit_tuning_check(const hit_tuning *tuning);

// The family's name in lower case, or NULL if there is no such family.
HIT_API const char *hit_family_name(hit_family family);

// What a job of `items` items asks for under this tuning, defaults applied.
HIT_API const hit_backend *hit_tuning_backend(const hit_tuning *tuning, hit_family family);
HIT_API int hit_tuning_threads(const hit_tuning *tuning, hit_family family, size_t items);

// The fewest items for which a family uses threads, or SIZE_MAX if there is no such family.
HIT_API size_t hit_tuning_threads_from(const hit_tuning *tuning, hit_family family);

#endif
