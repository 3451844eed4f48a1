// A pair's answer has the same bits however it is asked for.
#include "tests/test.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

#include "lanes/float_mode.h"
#include "scenes/base/random.h"
#include "scenes/pairs/pair_batch.h"
#include "tests/kernels/awkward_pairs.h"

enum { PAIRS = 700, LONGEST_TAIL = 35, UNTOUCHED = 0x5A };

typedef struct answer {
    float value;
    hit_vec3 normal;
} answer;

typedef struct sample {
    hit_family query;
    shape_pair pairs[PAIRS];
    answer expected[PAIRS];
    pair_batch batch;
    size_t order[PAIRS]; // which pair each item of the batch holds
} sample;

static answer one_pair_answer(hit_family query, const shape_pair *pair) {
    if (query == HIT_FAMILY_OVERLAP) {
        bool overlap = false;
        assert_ok(hit_overlap_pair(&pair->a, &pair->b, &overlap));
        return (answer){.value = overlap};
    }
    if (query == HIT_FAMILY_CONTACT) {
        hit_contact contact;
        assert_ok(hit_contact_pair(&pair->a, &pair->b, &contact));
        return (answer){contact.separation, contact.normal};
    }
    hit_impact impact;
    assert_ok(hit_sweep_pair(&pair->a, &pair->b, pair->motion, &impact));
    return (answer){impact.time, impact.normal};
}

static answer batch_answer(const sample *self, size_t item) {
    const pair_batch *batch = &self->batch;
    if (self->query == HIT_FAMILY_OVERLAP) {
        return (answer){.value = batch->overlap[item]};
    }
    return (answer){batch->value[item],
                    {batch->normal.x[item], batch->normal.y[item], batch->normal.z[item]}};
}

static void load_shuffled(sample *self, uint64_t seed) {
    random_stream random = random_start(seed, 0, 0);
    for (uint32_t i = 0; i < PAIRS; i++) {
        const size_t other = random_below(&random, i + 1);
        self->order[i] = self->order[other];
        self->order[other] = i;
    }
    for (size_t i = 0; i < PAIRS; i++) {
        pair_batch_set(&self->batch, i, &self->pairs[self->order[i]]);
    }
}

// Runs the first `count` items, of which all from `first_checked` on must be right.
static void check_items(sample *self, const hit_tuning *tuning, size_t first_checked,
                        size_t count) {
    float *const outputs[] = {self->batch.value, self->batch.normal.x, self->batch.normal.y,
                              self->batch.normal.z};
    for (size_t i = 0; i < 4; i++) {
        memset(outputs[i], UNTOUCHED, PAIRS * sizeof(float));
    }
    const answer blank = batch_answer(self, 0);
    self->batch.pairs.count = count;
    assert_ok(pair_batch_run(&self->batch, self->query, tuning));
    for (size_t i = first_checked; i < PAIRS && i < count + LONGEST_TAIL; i++) {
        const answer found = batch_answer(self, i);
        assert_memory_equal(&found, i < count ? &self->expected[self->order[i]] : &blank,
                            sizeof found);
    }
}

static void for_every_kernel(void (*check)(sample *self, const hit_backend *backend)) {
    static sample self;
    for (int kinds = 0; kinds < 9; kinds++) {
        const pair_kind kind = {(hit_shape_kind)(kinds / 3), (hit_shape_kind)(kinds % 3), true};
        self.batch = pair_batch_create(kind, PAIRS);
        for (self.query = HIT_FAMILY_OVERLAP; self.query <= HIT_FAMILY_SWEEP; self.query++) {
            for (size_t i = 0; i < PAIRS; i++) {
                self.pairs[i] = awkward_pair(kind.a, kind.b, 2, i);
                self.expected[i] = one_pair_answer(self.query, &self.pairs[i]);
            }
            for (size_t i = 0; i < hit_backend_count(); i++) {
                load_shuffled(&self, i);
                check(&self, hit_backend_at(i));
            }
        }
        pair_batch_free(&self.batch);
    }
}

static void check_lengths(sample *self, const hit_backend *backend) {
    const hit_tuning tuning = hit_tuning_with(backend, 1);
    check_items(self, &tuning, 0, PAIRS);
    for (size_t count = 0; count <= LONGEST_TAIL; count++) {
        check_items(self, &tuning, 0, count);
    }
}

static void shuffled_batches_of_every_length_match_one_pair_calls(void **state) {
    (void)state;
    for_every_kernel(check_lengths);
}

// An odd chunk starts each thread's vectors at every alignment.
static void check_teams(sample *self, const hit_backend *backend) {
    hit_tuning tuning = hit_tuning_with(backend, 3);
    tuning.threads_from[self->query] = 1;
    check_items(self, &tuning, 0, PAIRS);
    tuning.chunk = 37;
    check_items(self, &tuning, 0, PAIRS);
}

static void threads_and_chunks_change_nothing(void **state) {
    (void)state;
    for_every_kernel(check_teams);
}

static void check_bad_neighbour(sample *self, const hit_backend *backend) {
    const hit_tuning tuning = hit_tuning_with(backend, 1);
    shape_pair spoilt = self->pairs[0];
    spoilt.a.position.x = NAN;
    spoilt.b.rotation = (hit_quat){0};
    pair_batch_set(&self->batch, 0, &spoilt);
    check_items(self, &tuning, 1, LONGEST_TAIL);
}

static void a_bad_number_spoils_only_its_own_pair(void **state) {
    (void)state;
    for_every_kernel(check_bad_neighbour);
}

#ifdef __x86_64__
static const float_mode flush_to_zero = 0x8040;
#else
static const float_mode flush_to_zero = 1U << 24;
#endif

static void set_float_mode_of_team(float_mode mode) {
#pragma omp parallel num_threads(3)
    write_float_mode(mode);
    write_float_mode(mode); // LLVM's OpenMP undoes the change on the thread that starts the team
}

static void check_host_float_mode(sample *self, const hit_backend *backend) {
    fesetround(FE_UPWARD);
    const float_mode host = read_float_mode() | flush_to_zero;
    set_float_mode_of_team(host);
    check_teams(self, backend);
    for (size_t i = 0; i < PAIRS; i++) {
        const answer found = one_pair_answer(self->query, &self->pairs[i]);
        assert_memory_equal(&found, &self->expected[i], sizeof found);
    }
    assert_int_equal(read_float_mode() | FLOAT_STATUS_BITS, host | FLOAT_STATUS_BITS);
    set_float_mode_of_team(DEFAULT_FLOAT_MODE);
    fesetround(FE_TONEAREST);
}

static void the_hosts_float_mode_is_ignored_and_kept(void **state) {
    (void)state;
    for_every_kernel(check_host_float_mode);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shuffled_batches_of_every_length_match_one_pair_calls),
        cmocka_unit_test(threads_and_chunks_change_nothing),
        cmocka_unit_test(a_bad_number_spoils_only_its_own_pair),
        cmocka_unit_test(the_hosts_float_mode_is_ignored_and_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
