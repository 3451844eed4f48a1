#include <stdlib.h>
#include <string.h>

#include "scenes/base/text.h"
#include "tests/test.h"

static void assert_made_safe(const char *text, const char *expected) {
    char *safe = safe_text(text);
    assert_string_equal(safe, expected);
    free(safe);
}

static void only_what_steers_a_terminal_is_spelled_out(void **state) {
    (void)state;
    assert_made_safe("Größe 髪 🎲", "Größe 髪 🎲");
    assert_made_safe("\x1b[2J\r\n", "\\u001b[2J\\u000d\\u000a");
    assert_made_safe("\xc2\x9b \xe2\x80\xa8", "\\u009b \\u2028");
    assert_made_safe((const char[]){'\xe2', '\x80', '\xae', 0}, "\\u202e");
    assert_made_safe("caf\xe9 \xe2\x80", "caf\\xe9 \\xe2\\x80");
}

static void an_excerpt_is_cut_between_characters(void **state) {
    (void)state;
    char long_name[301] = "";
    for (char *end = long_name; end < long_name + 300;) {
        end = stpcpy(end, "髪");
    }
    const excerpt cut = excerpt_of(long_name);
    assert_string_equal(cut.text + strlen(cut.text) - strlen("髪..."), "髪...");
    assert_string_equal(excerpt_of("short").text, "short");
}

static void the_nearest_name_is_fewest_slips_away(void **state) {
    (void)state;
    static const char *const names[] = {"position", "rotation", "radius", NULL};
    size_t slips = 0;
    assert_string_equal(nearest_name("raduis", names, &slips), "radius");
    assert_int_equal(slips, 1);
    assert_string_equal(nearest_name("ROTATION", names, &slips), "rotation");
    assert_int_equal(slips, 0);
    assert_string_equal(nearest_name("postiton", names, NULL), "position");
    assert_null(nearest_name("any", names + 3, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_steers_a_terminal_is_spelled_out),
        cmocka_unit_test(an_excerpt_is_cut_between_characters),
        cmocka_unit_test(the_nearest_name_is_fewest_slips_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
