// The backends in this build, and which of them this processor can run.
#include <hitbench/tuning.h>

#include <strings.h>

#include "kernels/kernel_set.h"

#define SLOT(name, lanes, usable, unused) SLOT_##name,
enum { EACH_BACKEND(SLOT, ) BACKENDS_BUILT };

#define ENTRY(name, lanes, usable, unused) {#name, lanes, SLOT_##name, NULL},
static const hit_backend backends[] = {EACH_BACKEND(ENTRY, )};

// Each backend needs all that the one before it needs, so the usable ones come first.
size_t hit_backend_count(void) {
    static size_t known;
    size_t count = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (count == 0) {
        DETECT_PROCESSOR();
#define USABLE(name, lanes, usable, unused) usable,
        const bool usable[] = {EACH_BACKEND(USABLE, )};
        while (count < BACKENDS_BUILT && usable[count]) {
            count++;
        }
        __atomic_store_n(&known, count, __ATOMIC_RELAXED);
    }
    return count;
}

const hit_backend *hit_backend_at(size_t index) {
    return index < hit_backend_count() ? &backends[index] : NULL;
}

hit_status hit_backend_find(const char *name, const hit_backend **backend) {
    if (!name || !backend) {
        return HIT_ERROR_NULL;
    }
    for (size_t i = 0; i < hit_backend_count(); i++) {
        if (strcasecmp(name, backends[i].name) == 0) {
            *backend = &backends[i];
            return HIT_OK;
        }
    }
    static const char *const every_name[] = {EVERY_BACKEND_NAME};
    for (size_t i = 0; i < sizeof every_name / sizeof *every_name; i++) {
        if (strcasecmp(name, every_name[i]) == 0) {
            return HIT_ERROR_UNSUPPORTED_BACKEND;
        }
    }
    return HIT_ERROR_UNKNOWN_BACKEND;
}

const char *hit_backend_name(const hit_backend *backend) { return backend ? backend->name : NULL; }

size_t hit_backend_lanes(const hit_backend *backend) { return backend ? backend->lanes : 0; }
