#include <stdlib.h>

#include "bench/cases/catalogue.h"
#include "bench/cases/pair_cases.h"
#include "scenes/allocate.h"

struct user_cases {
    file_pair_cases *pairs;
};

user_cases *user_cases_open(const char *scene_path, const char *pairs_path, failure *why) {
    user_cases *self = allocate(1, sizeof *self);
    if ((scene_path && !fail(why, "there is no built-in scene \"%s\"", scene_path)) ||
        (pairs_path && !(self->pairs = file_pair_cases_open(pairs_path, why)))) {
        user_cases_close(self);
        return NULL;
    }
    return self;
}

void user_cases_close(user_cases *self) {
    if (self) {
        file_pair_cases_close(self->pairs);
        free(self);
    }
}

const bench_case *user_cases_at(const user_cases *self, size_t index) {
    const case_list pairs = self->pairs ? file_pair_cases_list(self->pairs) : (case_list){0};
    return index < pairs.count ? &pairs.cases[index] : NULL;
}
