// A kernel set is a struct of function pointers that is compiled once a backend.
//
//   In a header:           DECLARE_KERNEL_SET(pair_kernels)
//   In a kernel's source:  const pair_kernels THIS_BACKEND(pair_kernels) = {...};
//   In a caller:           pair_kernels_of(backend)->contact[...](...)
#pragma once

#include <stddef.h>

#include "backend_list.h" // written by CMake: EACH_BACKEND

struct hit_backend {
    const char *name;
    size_t lanes;
    size_t slot; // its place in EACH_BACKEND
    // NULL, except in the program's counting backend, which is built outside the library.
    const void *(*own_set)(const char *name);
};

#define SET_NAME(backend, set) hit_##backend##_##set
#define EXPANDED_SET_NAME(backend, set) SET_NAME(backend, set)
#define THIS_BACKEND(set) EXPANDED_SET_NAME(HIT_BACKEND, set)

#define SET_DECLARATION(backend, lanes, usable, set) extern const set SET_NAME(backend, set);
#define SET_ADDRESS(backend, lanes, usable, set) &SET_NAME(backend, set),

#define DECLARE_KERNEL_SET(set)                                                                    \
    SET_DECLARATION(counting, 1, false, set)                                                       \
    EACH_BACKEND(SET_DECLARATION, set)                                                             \
    static inline const set *set##_of(const struct hit_backend *backend) {                         \
        static const set *const sets[] = {EACH_BACKEND(SET_ADDRESS, set)};                         \
        return backend->own_set ? backend->own_set(#set) : sets[backend->slot];                    \
    }
