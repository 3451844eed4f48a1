#include "bench/limits/work.h"

#include <string.h>

#include "bench/limits/operation_graph.h"
#include "kernels/character/character_kernels.h"
#include "kernels/pair_kernels.h"
#include "kernels/response_kernels.h"

enum { COUNTED_ITEMS = 256 };

#define EACH_COUNTED_SET(X) X(pair_kernels) X(response_kernels) X(particle_kernels)

static const void *counting_set(const char *name) {
#define RETURN_IF_NAMED(set)                                                                       \
    if (strcmp(name, #set) == 0) {                                                                 \
        return &SET_NAME(counting, set);                                                           \
    }
    EACH_COUNTED_SET(RETURN_IF_NAMED)
    return NULL;
}

const hit_backend counting_backend = {.name = "counting", .lanes = 1, .own_set = counting_set};

// Gathering is integer work, and steps and updates have stages instead.
bool work_is_counted(const bench_case *subject) {
    return subject->family <= HIT_FAMILY_RESPONSE || subject->family == HIT_FAMILY_PARTICLES;
}

bool count_work(const bench_case *subject, const case_input *input, work *result, failure *why) {
    const case_input sample = {input->size < COUNTED_ITEMS ? input->size : COUNTED_ITEMS,
                               input->seed, 1};
    void *state = subject->methods->create(subject, &sample, why);
    if (!state) {
        return false;
    }
    const hit_tuning tuning = hit_tuning_with(&counting_backend, 1);
    operation_graph_start();
    const hit_status status = subject->methods->run(state, &tuning, NULL);
    const operation_counts counts = operation_graph_finish();
    const double items = (double)subject->methods->items(state);
    subject->methods->destroy(state);

    size_t simple = 0;
    for (operation kind = OPERATION_ADD; kind <= OPERATION_PICK; kind++) {
        simple += counts.of[kind];
    }
    *result = (work){(double)simple / items, (double)counts.of[OPERATION_DIVIDE] / items,
                     (double)counts.of[OPERATION_ROOT] / items,
                     (double)(counts.of[OPERATION_LOAD] * sizeof(float)) / items,
                     (double)(counts.of[OPERATION_STORE] * sizeof(float)) / items};
    return status == HIT_OK || fail(why, "%s: %s", subject->name, hit_status_message(status));
}
