#include <stdlib.h>
#include <string.h>

#include "bench/cases/batch_case.h"
#include "bench/cases/catalogue.h"
#include "bench/cases/pair_cases.h"
#include "bench/cases/response_cases.h"
#include "scenes/pairs/pair_json.h"
#include "tests/cli/program.h"

enum { SIZE = 203, FAULTY_ITEM = 77 };

static uint64_t digest_of(const bench_case *subject, case_input input, const hit_tuning *tuning) {
    failure why;
    const case_methods *methods = subject->methods;
    void *state = methods->create(subject, &input, &why);
    assert_int_equal(methods->items(state), input.size);
    assert_ok(methods->run(state, tuning, NULL));
    const uint64_t digest = methods->digest(state);
    methods->spoil(state);
    assert_int_not_equal(methods->digest(state), digest);
    methods->destroy(state);
    return digest;
}

static void check_digests(case_list list) {
    for (const bench_case *each = list.cases; each < list.cases + list.count; each++) {
        const uint64_t digest = digest_of(each, (case_input){SIZE, 1, 1}, NULL);
        assert_int_not_equal(digest_of(each, (case_input){SIZE, 2, 1}, NULL), digest);
        for (size_t i = 0; i < hit_backend_count(); i++) {
            const hit_tuning tuning = hit_tuning_with(hit_backend_at(i), 1);
            assert_int_equal(digest_of(each, (case_input){SIZE, 1, i ? 1 : 3}, &tuning), digest);
        }
    }
}

static void digests_follow_the_seed_and_nothing_else(void **state) {
    (void)state;
    assert_int_equal(pair_cases().count, 18);
    check_digests(pair_cases());
    check_digests(response_cases());
}

static const case_methods *sound_methods;
static const hit_tuning faulty_tuning;

static hit_status run_with_fault(void *state, const hit_tuning *tuning, hit_profile *profile) {
    const hit_status status = sound_methods->run(state, tuning, profile);
    const batch_outputs *outputs = state;
    uint8_t *last = (uint8_t *)column_at(&outputs->memory, outputs->column_count - 1);
    last[FAULTY_ITEM * outputs->item_bytes] ^= tuning == &faulty_tuning;
    return status;
}

static char *explain_fault(const char *name) {
    bench_case subject = *catalogue_find(name);
    sound_methods = subject.methods;
    case_methods methods = *sound_methods;
    methods.run = run_with_fault;
    subject.methods = &methods;

    failure why;
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    void *state = methods.create(&subject, &(case_input){SIZE, 9, 1}, &why);
    methods.explain(state, NULL, &faulty_tuning, stream);
    methods.destroy(state);
    fclose(stream);
    assert_contains(text, "item 77 ");
    return text;
}

static void one_wrong_bit_is_shown_as_input_for_query(void **state) {
    (void)state;
    static const char *const names[] = {"overlap/sphere_obb", "sweep/capsule_obb"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char *text = explain_fault(names[i]);
        const char *line = strchr(text, '{');
        const shape_pair expected = pair_case_item(catalogue_find(names[i]), 9, FAULTY_ITEM);
        shape_pair shown;
        assert_true(line && take_pair(&line, &shown));
        assert_memory_equal(&shown, &expected, offsetof(shape_pair, swept) + sizeof shown.swept);
        free(text);
    }
    free(explain_fault("slide"));
    free(explain_fault("escape"));
}

#define BALL "{\"shape\": \"sphere\", \"radius\": 1}"
#define BOX "{\"shape\": \"obb\", \"position\": [5, 0, 0], \"half_extents\": [1, 1, 1]}"

static void a_file_gives_a_case_for_each_query_that_it_can(void **state) {
    (void)state;
    failure why;
    file_pair_cases *own = file_pair_cases_open(
        scratch_write("own", "{\"a\": " BALL ", \"b\": " BOX "}\n"
                             "{\"a\": " BOX ", \"b\": " BALL ", \"motion\": [-4, 0, 0]}\n"),
        &why);
    const case_list list = file_pair_cases_list(own);
    assert_int_equal(list.count, 3);
    assert_string_equal(list.cases[1].name, "contact/sphere_obb");
    assert_int_equal(list.cases[1].sizes[0], 2);
    assert_string_equal(list.cases[2].name, "sweep/sphere_obb");
    assert_int_equal(list.cases[2].sizes[0], 1);
    const shape_pair turned = pair_case_item(&list.cases[2], 1, 0);
    assert_true(turned.a.kind == HIT_SPHERE && turned.motion.x == 4);
    file_pair_cases_close(own);

    assert_null(file_pair_cases_open(scratch_write("blank", "\n"), &why));
    assert_contains(why.message, "blank: holds no pairs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(digests_follow_the_seed_and_nothing_else),
        cmocka_unit_test(one_wrong_bit_is_shown_as_input_for_query),
        cmocka_unit_test(a_file_gives_a_case_for_each_query_that_it_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
