#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"
#include "scenes/files/shape_json.h"
#include "scenes/pairs/pair_file.h"
#include "scenes/pairs/pair_workload.h"
#include "tests/cli/program.h"

#define BALL "{\"shape\": \"sphere\", \"radius\": 1}"
#define BOX "{\"shape\": \"obb\", \"position\": [4, 0, 0], \"half_extents\": [1, 1, 1]}"
#define PAIR "{\"a\": " BALL ", \"b\": " BOX "}"

static outcome query(const char *text) {
    scratch_write("pairs.jsonl", text);
    return run_hitbench("query", "pairs.jsonl");
}

static void answers_have_the_stated_form(void **state) {
    (void)state;
    const outcome result =
        query("{\"a\": " BALL ", \"b\": " BALL ", \"motion\": [1, 0, 0]}\n"
              "{\"a\": " BALL ", \"b\": " BOX ", \"motion\": [8, 0, 0]}\n"
              "{\"a\": " BALL ", \"b\": " BOX ", \"motion\": [0, 8, 0]}\n" PAIR "\n");
    assert_exit(result, 0);
    assert_contains(result.out, "{\"overlap\": true, \"separation\": -2, \"normal\": [");
    assert_contains(result.out, "], \"time\": 0.25, \"hit_normal\": [-1, ");
    assert_contains(result.out, "], \"time\": null, \"hit_normal\": null}\n"
                                "{\"overlap\": false, \"separation\": 2, \"normal\": [-1, ");
    assert_null(strstr(strstr(result.out, "null}"), "time"));
    assert_string_equal(query("").out, "");
}

static shape_pair mixed_pair(size_t i) {
    const pair_kind kind = {i % 5 ? HIT_OBB : (hit_shape_kind)(i % 3),
                            i % 5 ? HIT_SPHERE : (hit_shape_kind)(i / 15 % 3), i % 7 != 0};
    return standard_pair(kind, 3, i);
}

static void assert_answers(const field *line, const shape_pair *pair) {
    failure why;
    hit_contact contact, printed_contact;
    hit_impact impact, printed_impact = {HIT_MISS, {0, 0, 0}};
    assert_ok(hit_contact_pair(&pair->a, &pair->b, &contact));
    assert_ok(hit_sweep_pair(&pair->a, &pair->b, pair->motion, &impact));
    assert_true(read_float(member(line, "separation"), -9, 9, &printed_contact.separation, &why));
    assert_true(read_vec3(member(line, "normal"), &printed_contact.normal, &why));
    assert_memory_equal(&printed_contact, &contact, sizeof contact);
    assert_int_equal(member(line, "time").value != NULL, pair->swept);
    if (pair->swept) {
        read_float(member(line, "time"), 0, 1, &printed_impact.time, &why);
        read_vec3(member(line, "hit_normal"), &printed_impact.normal, &why);
        assert_memory_equal(&printed_impact, &impact, sizeof impact);
    }
}

// There are enough lines to fill a batch twice and to cross several reads.
static void every_backend_prints_the_librarys_bits_in_the_files_order(void **state) {
    (void)state;
    enum { LINES = 900 };
    FILE *file = fopen(scratch_path("mixed.jsonl"), "w");
    for (size_t i = 0; i < LINES; i++) {
        const shape_pair pair = mixed_pair(i);
        print_pair(file, &pair);
    }
    fclose(file);
    const char *answers = run_hitbench("query", "mixed.jsonl").out, *next = answers;
    for (size_t i = 0; i < LINES; i++) {
        const size_t length = strcspn(next, "\n");
        const field line = root_field(json_loadb(next, length, 0, NULL), NULL);
        const shape_pair pair = mixed_pair(i);
        assert_non_null(line.value);
        assert_answers(&line, &pair);
        json_decref(line.value);
        next += length + 1;
    }
    assert_string_equal(next, "");
    for (size_t i = 0; i < hit_backend_count(); i++) {
        const char *name = hit_backend_name(hit_backend_at(i));
        assert_string_equal(run_hitbench("query", "mixed.jsonl", "--backend", name).out, answers);
    }
}

static void files_as_people_save_them_give_the_same_answer(void **state) {
    (void)state;
    static const char *const variants[] = {
        PAIR,
        "\xef\xbb\xbf" PAIR "\r\n",
        "\r" PAIR "\r\r",
        "\n \t\r\n" PAIR "\n\n",
        "{\"b\":" BOX ",\"a\":{\"radius\":1000e-3,\"shape\":\"SPHERE\"},\"motion\":null}\n",
        "{\"näme\": \"髪 \\\"1\\\"\", \"id\": 123456789012345678901234, \"a\": " BALL
        ", \"b\": " BOX ", \"notes\": [{\"motion\": [1, 2]}]}\n",
        "{\"a\": {\"name\": \"ball\", \"sh\\u0061pe\": \"sphere\", \"radius\": 1.0}, \"b\": " BOX
        "}",
        "{\"a\": " BALL ", \"b\": {\"shape\": \"OBB\", \"position\": [4.0, 0, 0], "
        "\"rotation\": [0, 0, 0, 1073741824], \"half_extents\": [1, 1, 1]}}",
    };
    const char *clean = query(PAIR "\n").out;
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        assert_string_equal(query(variants[i]).out, clean);
    }
    assert_string_equal(query(PAIR "\r" PAIR "\r").out, query(PAIR "\r\n" PAIR).out);
    scratch_write("größe 髪.jsonl", PAIR);
    assert_string_equal(
        run_hitbench_with("LC_ALL=de_DE.UTF-8",
                          (const char *[]){"query", "größe 髪.jsonl", "--backend", "SCALAR", NULL})
            .out,
        clean);
}

#define WITH_A(members) "{\"a\": {" members "}, \"b\": " BALL "}"
#define WITH_BALL(members) WITH_A("\"shape\": \"sphere\", \"radius\": 1, " members)

static void a_bad_line_is_named_and_nothing_is_printed(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {"{\"a\": " BALL "}", "pairs.jsonl:3: b is missing"},
        {"[1]", "pairs.jsonl:3: the top level is an array of 1; it must be an object"},
        {"{", "each pair must be whole on one line"},
        {PAIR ",", "more follows the pair"},
        {"{\"a\" 1}", "pairs.jsonl:3:7: not valid JSON"},
        {"{\"x\": \"caf\xe9\"}", "not UTF-8"},
        {WITH_A("\"shape\": \"sphere\", \"radius\": -0.5"),
         "pairs.jsonl:3: a.radius is -0.5; it must be 0 or more"},
        {WITH_A("\"shape\": \"sphere\", \"radius\": NaN"), "NaN and infinity"},
        {WITH_A("\"shape\": \"sphere\", \"radius\": \"1\""), "it must be a number"},
        {WITH_A("\"shape\": \"capsule\", \"radius\": 1"), "a.half_length is missing"},
        {WITH_A("\"shape\": \"none\""), "\"sphere\", \"capsule\" or \"obb\""},
        {WITH_BALL("\"radius\": 2"), "duplicate object key"},
        {WITH_BALL("\"position\": [0, 1000001, 0]"),
         "a.position[1] is 1000001; it must be 1000000"},
        {WITH_BALL("\"position\": [0, 1]"), "an array of 3 numbers"},
        {WITH_BALL("\"rotation\": [0, 0, 0, 0]"), "a.rotation is a zero quaternion"},
        {WITH_BALL("\"postion\": [0, 1]"), "a has \"postion\" but no \"position\""},
        {WITH_BALL("\"centre\": [0, 1, 0]"), "a has \"centre\" but no \"position\""},
        {"{\"a\": " BALL ", \"b\": " BALL ", \"motion\": [1e39, 0, 0]}", "motion[0] is 1e+39"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        char *text = format_text(PAIR "\n\n%s\n" PAIR "\n", faults[i][0]);
        const outcome result = query(text);
        free(text);
        assert_refused(result, faults[i][1]);
        assert_string_equal(result.out, "");
    }
}

static void bad_usage_and_endless_lines_are_refused(void **state) {
    (void)state;
    assert_refused(run_hitbench("query", "absent"), "absent: cannot be read: No such file");
    assert_refused(run_hitbench("query", "."), "Is a directory");
    assert_refused(run_hitbench("query", "/dev/zero"), "longer than the limit of 4 MiB");
    assert_refused(run_hitbench("query", "absent", "--backend", "mmx"), "scalar");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_have_the_stated_form),
        cmocka_unit_test(every_backend_prints_the_librarys_bits_in_the_files_order),
        cmocka_unit_test(files_as_people_save_them_give_the_same_answer),
        cmocka_unit_test(a_bad_line_is_named_and_nothing_is_printed),
        cmocka_unit_test(bad_usage_and_endless_lines_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
