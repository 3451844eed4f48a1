#include "bench/peers/peers.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/peers/twins.h"
#include "scenes/base/allocate.h"

const char *const peer_names[PEER_COUNT] = {"jolt", "box3d", "bullet", "fcl", "ode", "mujoco"};

static const peer_adapter *loaded[PEER_COUNT];

// peers/NAME.so beside the program, or NULL if there is none. Release with free.
static char *module_path(size_t peer) {
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program)) {
        return NULL;
    }
    char *path = format_text("%s/peers/%s.so", dirname(program), peer_names[peer]);
    if (access(path, F_OK) != 0) {
        free(path);
        return NULL;
    }
    return path;
}

bool peer_is_built(size_t peer) {
    char *path = module_path(peer);
    bool built = path != NULL;
    free(path);
    return built;
}

// Modules stay loaded until the program ends.
static bool load_module(size_t peer, const char *path, failure *why) {
    const hit_backend *needed;
    if (hit_backend_find(PEERS_NEED_BACKEND, &needed) != HIT_OK) {
        return fail(why, "its adapter was built for a processor with %s; build it on this one",
                    PEERS_NEED_BACKEND);
    }
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    union {
        void *symbol;
        const peer_adapter *(*start)(void);
    } entry = {module ? dlsym(module, "hitbench_peer") : NULL};
    if (!entry.symbol) {
        return fail(why, "its adapter cannot be loaded: %s", dlerror());
    }
    loaded[peer] = entry.start();
    return loaded[peer] || fail(why, "the engine did not start");
}

bool peer_load(size_t peer, failure *why) {
    if (loaded[peer]) {
        return true;
    }
    char *path = module_path(peer);
    bool done = path ? load_module(peer, path, why)
                     : fail(why, "this build has no adapter for it; install the engine and build "
                                 "the release preset again (docs/peers.md)");
    free(path);
    return done || fail_at(why, "peer %s", peer_names[peer]);
}

const char *peer_build(size_t peer) { return loaded[peer]->build; }

bool peer_case_find(size_t peer, const bench_case *ours, peer_case *found) {
    return twin_find(loaded[peer], ours, found);
}
