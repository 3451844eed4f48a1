#include <stdlib.h>
#include <string.h>

#include "bench/cases/catalogue.h"
#include "bench/cases/character_cases.h"
#include "bench/cases/pair_cases.h"
#include "bench/cases/step_cases.h"
#include "scenes/base/allocate.h"
#include "scenes/base/text.h"
#include "scenes/scene.h"

struct user_cases {
    scene opened;
    char *step_name, *characters_name;
    bench_case scene_cases[2];
    size_t scene_case_count;
    file_pair_cases *pairs;
};

// The name has a suffix, so that it is never that of a built-in case.
static char *case_name(const char *family, const char *path) {
    char *file = safe_text(strcmp(path, "-") == 0 ? "stdin" : basename(path));
    char *name = format_text("%s/%s%s", family, file, strchr(file, '.') ? "" : ".json");
    free(file);
    return name;
}

static bool open_scene_cases(user_cases *self, const char *path, failure *why) {
    if (!scene_open(path, 0, 0, &self->opened, why)) {
        return false;
    }
    if (self->opened.bodies.count > 0) {
        self->step_name = case_name("step", path);
        self->scene_cases[self->scene_case_count++] =
            step_case_of_scene(self->step_name, &self->opened.bodies);
    }
    if (self->opened.copies > 0) {
        self->characters_name = case_name("characters", path);
        self->scene_cases[self->scene_case_count++] =
            character_case_of_cast(self->characters_name, &self->opened.characters);
    }
    return self->scene_case_count > 0 || fail(why, "%s: has no bodies and no characters", path);
}

user_cases *user_cases_open(const char *scene_path, const char *pairs_path, failure *why) {
    user_cases *self = allocate(1, sizeof *self);
    bool fine = !scene_path || open_scene_cases(self, scene_path, why);
    if (fine && pairs_path) {
        self->pairs = file_pair_cases_open(pairs_path, why);
        fine = self->pairs != NULL;
    }
    if (!fine) {
        user_cases_close(self);
        return NULL;
    }
    return self;
}

void user_cases_close(user_cases *self) {
    if (self) {
        file_pair_cases_close(self->pairs);
        scene_free(&self->opened);
        free(self->step_name);
        free(self->characters_name);
        free(self);
    }
}

const bench_case *user_cases_at(const user_cases *self, size_t index) {
    if (index < self->scene_case_count) {
        return &self->scene_cases[index];
    }
    index -= self->scene_case_count;
    const case_list pairs = self->pairs ? file_pair_cases_list(self->pairs) : (case_list){0};
    return index < pairs.count ? &pairs.cases[index] : NULL;
}
