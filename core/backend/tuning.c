#include <hitbench/tuning.h>

// The sizes are those that `hitbench tune` finds; docs/tuning.md says on what.
static const struct {
    const char *name;
    size_t threads_from;
} families[HIT_FAMILY_COUNT] = {
    [HIT_FAMILY_OVERLAP] = {"overlap", 32768}, [HIT_FAMILY_CONTACT] = {"contact", 32768},
    [HIT_FAMILY_SWEEP] = {"sweep", 8192},      [HIT_FAMILY_RESPONSE] = {"response", 32768},
    [HIT_FAMILY_GATHER] = {"gather", 128},     [HIT_FAMILY_PARTICLES] = {"particles", 1024},
    [HIT_FAMILY_STEP] = {"step", 4096},        [HIT_FAMILY_CHARACTERS] = {"characters", 2},
};

static bool is_family(hit_family family) { return (unsigned)family < HIT_FAMILY_COUNT; }

hit_tuning hit_tuning_with(const hit_backend *backend, int threads) {
    hit_tuning tuning = {.threads = threads};
    for (int family = 0; family < HIT_FAMILY_COUNT; family++) {
        tuning.backend[family] = backend;
    }
    return tuning;
}

hit_status hit_tuning_check(const hit_tuning *tuning) {
    if (!tuning) {
        return HIT_OK;
    }
    const float cell_scale = tuning->cell_scale;
    const bool cells_fit = cell_scale == 0 || (cell_scale >= 0.125F && cell_scale <= 8);
    const bool threads_fit = tuning->threads >= 0 && tuning->threads <= HIT_MAX_THREADS;
    return cells_fit && threads_fit ? HIT_OK : HIT_ERROR_TUNING;
}

const char *hit_family_name(hit_family family) {
    return is_family(family) ? families[family].name : NULL;
}

const hit_backend *hit_tuning_backend(const hit_tuning *tuning, hit_family family) {
    if (tuning && is_family(family) && tuning->backend[family]) {
        return tuning->backend[family];
    }
    return hit_backend_at(hit_backend_count() - 1);
}

size_t hit_tuning_threads_from(const hit_tuning *tuning, hit_family family) {
    if (!is_family(family)) {
        return SIZE_MAX;
    }
    const size_t chosen = tuning ? tuning->threads_from[family] : 0;
    return chosen ? chosen : families[family].threads_from;
}

int hit_tuning_threads(const hit_tuning *tuning, hit_family family, size_t items) {
    const bool threaded =
        tuning && tuning->threads > 1 && items >= hit_tuning_threads_from(tuning, family);
    return threaded ? tuning->threads : 1;
}
