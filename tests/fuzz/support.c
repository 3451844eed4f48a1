#include "tests/fuzz/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "scenes/base/allocate.h"
#include "scenes/base/text.h"
#include "scenes/scene_run.h"

void abort_with(const char *claim, const char *file, int line) {
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, claim);
    abort();
}

char *input_as_text(const uint8_t *data, size_t size) {
    return memcpy(allocate(size + 1, 1), data, size);
}

const char *input_as_file(const uint8_t *data, size_t size) {
    static char path[32];
    static int file = -1;
    if (file < 0) {
        file = memfd_create("input", 0);
        snprintf(path, sizeof path, "/dev/fd/%d", file);
    }
    insist(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == (ssize_t)size);
    return path;
}

void check_refusal(const failure *why, const char *name) {
    char *safe = safe_text(why->message);
    const bool cut_short = strlen(why->message) == sizeof why->message - 1;
    if (strncmp(safe, name, strlen(name)) != 0 || !(cut_short || strcmp(safe, why->message) == 0)) {
        abort_with(safe, __FILE__, __LINE__);
    }
    free(safe);
}

static bool are_finite(const hit_vec3 *points, size_t count) {
    size_t i = 0;
    while (i < count && isfinite(points[i].x) && isfinite(points[i].y) && isfinite(points[i].z)) {
        i++;
    }
    return i == count;
}

void check_scene(const char *name, const char *text, size_t size) {
    enum { STEPS = 2, MOST_PARTICLES = 1000 };
    scene opened;
    failure why;
    if (!scene_parse(name, text, size, &opened, &why)) {
        check_refusal(&why, name);
        return;
    }
    scene_run run;
    insist(scene_run_start(&opened, &run, &why));
    while (run.steps < STEPS && run.particle_count <= MOST_PARTICLES &&
           scene_run_step(&run, NULL, &why)) {
        scene_run_observe(&run);
        insist(are_finite(run.positions, opened.bodies.count));
        insist(are_finite(run.velocities, opened.bodies.count));
        insist(are_finite(run.objects, run.object_count));
        insist(are_finite(run.particles, run.particle_count));
    }
    scene_run_free(&run);
    scene_free(&opened);
}
