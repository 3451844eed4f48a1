#include "bench/limits/work.h"

#include <string.h>

#include "bench/cases/plan.h"
#include "bench/limits/operation_graph.h"
#include "kernels/pair_kernels.h"
#include "kernels/response_kernels.h"

enum { COUNTED_PAIRS = 256 };

extern const pair_kernels SET_NAME(counting, pair_kernels);
extern const response_kernels SET_NAME(counting, response_kernels);

static const void *counting_set(const char *name) {
    return strcmp(name, "pair_kernels") == 0 ? (const void *)&SET_NAME(counting, pair_kernels)
                                             : &SET_NAME(counting, response_kernels);
}

bool work_is_counted(const bench_case *subject) { return subject->family <= HIT_FAMILY_RESPONSE; }

bool count_work(const bench_case *subject, const case_input *input, work *result, failure *why) {
    static const hit_backend counting = {.name = "counting", .lanes = 1, .own_set = counting_set};
    const case_input sample = {input->size < COUNTED_PAIRS ? input->size : COUNTED_PAIRS,
                               input->seed, 1};
    void *state = subject->methods->create(subject, &sample, why);
    if (!state) {
        return false;
    }
    const hit_tuning tuning = hit_tuning_with(&counting, 1);
    operation_graph_start();
    const bool ran = case_run_once(subject, state, &tuning, NULL, why);
    const operation_counts counts = operation_graph_finish();
    const double items = (double)subject->methods->items(state);
    subject->methods->destroy(state);

    size_t simple = 0;
    for (operation kind = OPERATION_ADD; kind <= OPERATION_PICK; kind++) {
        simple += counts.of[kind];
    }
    const size_t moves = counts.of[OPERATION_LOAD] + counts.of[OPERATION_STORE];
    *result =
        (work){(double)simple / items, (double)counts.of[OPERATION_DIVIDE] / items,
               (double)counts.of[OPERATION_ROOT] / items, (double)(moves * sizeof(float)) / items};
    return ran;
}
