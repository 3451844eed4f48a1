#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"
#include "scenes/files/fields.h"
#include "scenes/files/input_file.h"
#include "scenes/files/json_text.h"
#include "tests/cli/program.h"

static void assert_not_json(const char *text, size_t size, const char *message) {
    failure why;
    assert_null(parse_json("f", text, size ? size : strlen(text), &why));
    assert_contains(why.message, message);
}

static void faults_in_the_text_are_named_with_their_place(void **state) {
    (void)state;
    assert_not_json("\xef\xbb\xbf", 0, "f: is empty");
    assert_not_json("{\n \"a\": NaN}", 0, "f:2:9: NaN and infinity");
    assert_not_json("[-Infinity]", 0, "NaN and infinity");
    assert_not_json("[\"caf\xe9\"]", 0, "not UTF-8");
    assert_not_json("\xff\xfe[\0]\0", 6, "not UTF-8");
    assert_not_json("[\0]\0", 4, "not UTF-8");
    assert_not_json("{\"a\": 1, \"a\": 2}", 0, "duplicate object key");
    enum { TOO_DEEP = 100000 };
    char *deep = memset(allocate(TOO_DEEP, 1), '[', TOO_DEEP);
    assert_not_json(deep, TOO_DEEP, "nested deeper than the limit of 2048");
    free(deep);
}

static void too_many_parts_are_refused_before_they_are_built(void **state) {
    (void)state;
    const size_t size = MAX_JSON_CONTAINERS + 3;
    char *text = memset(allocate(size, 1), '[', size);
    assert_not_json(text, size, "f: this holds more than the limit of 4194304 arrays and objects");
    text[1] = '"';
    assert_not_json(text, size, "not valid JSON");
    free(text);
}

static void files_past_their_limit_are_refused(void **state) {
    (void)state;
    failure why;
    const char *path = scratch_write("eight.json", "\xef\xbb\xbf[1]\r\n");
    json_t *value = load_json(path, 8, &why);
    assert_int_equal(json_array_size(value), 1);
    json_decref(value);
    assert_null(load_json(path, 7, &why));
    assert_contains(why.message, "eight.json: is larger than the limit");
    assert_null(load_json("/dev/zero", MEBIBYTES(1), &why));
    assert_contains(why.message, "larger than the limit of 1 MiB");
    assert_null(load_json(scratch_path("absent"), 8, &why));
    assert_contains(why.message, "absent: cannot be read: No such file");
    assert_null(load_json(scratch_path("."), 8, &why));
    assert_contains(why.message, "Is a directory");
}

static void fields_say_where_what_and_what_would_be_right(void **state) {
    (void)state;
    failure why;
    json_t *value = json_loads("{\"rows\": [3.0, 2.5, \"AVX2\"], \"verison\": 7}", 0, NULL);
    const field root = root_field(value, "f"), rows = member(&root, "rows");
    int64_t whole = -1;
    assert_true(read_integer(member(&root, "absent"), 0, 9, &whole, &why) && whole == -1);
    assert_true(read_integer(element(&rows, 0), 0, 9, &whole, &why) && whole == 3);
    assert_false(read_integer(element(&rows, 1), 0, 9, &whole, &why));
    assert_string_equal(why.message, "f: rows[1] is 2.5; it must be a whole number from 0 to 9");

    static const char *const backends[] = {"scalar", "sse", "avx2", NULL};
    int choice = 0;
    assert_true(read_choice(element(&rows, 2), backends, &choice, &why) && choice == 2);
    assert_false(read_choice(rows, backends, &choice, &why));
    assert_string_equal(why.message,
                        "f: rows is an array of 3; it must be \"scalar\", \"sse\" or \"avx2\"");

    assert_false(read_object(root, (const char *[]){"rows", "version", NULL}, &why));
    assert_string_equal(
        why.message, "f: the top level has the unknown key \"verison\"; did you mean \"version\"?");
    assert_false(read_version(member(&root, "verison"), 1, &choice, &why));
    assert_contains(why.message, "use a newer release");
    json_decref(value);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_in_the_text_are_named_with_their_place),
        cmocka_unit_test(too_many_parts_are_refused_before_they_are_built),
        cmocka_unit_test(files_past_their_limit_are_refused),
        cmocka_unit_test(fields_say_where_what_and_what_would_be_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
