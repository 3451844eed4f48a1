// The pair queries against the oracle. `test_kernels_geometry PAIRS SEED` runs a longer search.
#include "tests/test.h"

#include <stdlib.h>

#include "scenes/pairs/pair_file.h"
#include "scenes/pairs/pair_workload.h"
#include "tests/kernels/awkward_pairs.h"
#include "tests/oracle/judge.h"

static size_t pairs_a_kind = 600;
static uint64_t seed = 1;

typedef struct tally {
    size_t pairs, faults;
} tally;

// Prints a wrong pair as input for `hitbench query`.
static void judge(void *context, const shape_pair *pair) {
    tally *so_far = context;
    const char *fault = fault_of_pair(pair);
    so_far->pairs++;
    if (fault && so_far->faults++ < 50) {
        fprintf(stderr, "%s: ", fault);
        print_pair(stderr, pair);
    }
}

static void hard_cases_are_right(void **state) {
    (void)state;
    tally found = {0};
    failure why;
    assert_true(read_pair_file(SOURCE_DIR "/tests/kernels/hard_cases.jsonl", judge, &found, &why));
    assert_true(found.pairs > 200);
    assert_int_equal(found.faults, 0);
}

static void judge_every_kind(shape_pair (*make)(hit_shape_kind, hit_shape_kind, uint64_t, size_t),
                             size_t count) {
    tally found = {0};
    for (hit_shape_kind a = HIT_SPHERE; a <= HIT_OBB; a++) {
        for (hit_shape_kind b = HIT_SPHERE; b <= HIT_OBB; b++) {
            for (size_t i = 0; i < count; i++) {
                const shape_pair pair = make(a, b, seed, i);
                judge(&found, &pair);
            }
        }
    }
    assert_int_equal(found.faults, 0);
}

static shape_pair timed_pair(hit_shape_kind a, hit_shape_kind b, uint64_t from, size_t index) {
    return standard_pair((pair_kind){a, b, index % 2}, from, index);
}

static void the_timed_workload_is_right(void **state) {
    (void)state;
    judge_every_kind(timed_pair, pairs_a_kind / 4);
}

static void awkward_pairs_are_right(void **state) {
    (void)state;
    judge_every_kind(awkward_pair, pairs_a_kind);
}

int main(int argc, char **argv) {
    if (argc == 3) {
        pairs_a_kind = strtoul(argv[1], NULL, 10);
        seed = strtoull(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_cases_are_right),
        cmocka_unit_test(the_timed_workload_is_right),
        cmocka_unit_test(awkward_pairs_are_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
