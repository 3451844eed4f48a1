// Other engines, timed beside ours. Each adapter is a module that is loaded only when asked for,
// so the program starts, and gives the same bits, whichever of them were built.
#pragma once

#include "bench/cases/case.h"

enum { PEER_COUNT = 6 };

// Some peers need kilobytes for a pair or a body, so they sit out larger jobs.
enum { LARGEST_PEER_SIZE = 262144 };

// "jolt", "box3d", "bullet", "fcl", "ode" and "mujoco", built or not. A peer is an index into this.
extern const char *const peer_names[PEER_COUNT];

// Whether the peer's adapter was built. This loads nothing.
bool peer_is_built(size_t peer);

// Loads the adapter, or says why it cannot be used. It may be called again.
bool peer_load(size_t peer, failure *why);

// A loaded peer's version and the flags of its adapter, for the record.
const char *peer_build(size_t peer);

// A peer's way through one of our cases.
typedef struct peer_case {
    // Has the name of ours, and from the same case_input builds the same input. Of the
    // tuning it reads only `threads`. It has no digest.
    // Its figures say how far those agree with ours. It points into this struct, so do not copy it.
    bench_case twin;
    bool threaded;          // if not, only one thread may be asked for
    const char *extra_work; // what it does that we do not, such as "also finds a point"; or NULL

    const bench_case *ours;
    const void *entry; // the adapter's functions for this case
} peer_case;

// False if this loaded peer has no adapter for the case.
bool peer_case_find(size_t peer, const bench_case *ours, peer_case *found);
