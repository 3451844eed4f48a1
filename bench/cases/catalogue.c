#include "bench/cases/catalogue.h"

#include <string.h>

#include "bench/cases/character_cases.h"
#include "bench/cases/pair_cases.h"
#include "bench/cases/response_cases.h"
#include "bench/cases/step_cases.h"

static case_list (*const groups[])(void) = {
    pair_cases, response_cases, gather_cases, particle_cases, step_cases, character_cases, NULL,
};

const bench_case *catalogue_at(size_t index) {
    for (size_t i = 0; groups[i]; i++) {
        const case_list group = groups[i]();
        if (index < group.count) {
            return &group.cases[index];
        }
        index -= group.count;
    }
    return NULL;
}

size_t catalogue_count(void) {
    size_t count = 0;
    while (catalogue_at(count)) {
        count++;
    }
    return count;
}

const bench_case *catalogue_find(const char *name) {
    const bench_case *each = NULL;
    for (size_t i = 0; (each = catalogue_at(i)) && strcmp(each->name, name) != 0; i++) {
    }
    return each;
}
