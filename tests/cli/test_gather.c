#include <string.h>

#include "tests/scenes/scene_text.h"

static const char wardrobe[] = SOURCE_DIR "/scenes/examples/wardrobe.json";

static int write_scene(void **state) {
    (void)state;
    scratch_write_scene(
        "s.json",
        "{'tags': ['Head', 'Leg', 'Foot'], 'groups': {'Up': ['Head'], 'Legs': ['Leg'], 'None': []},"
        " 'assets': {"
        "  'body': [{'name': 'leg', 'tags': ['Leg', 'Foot'], 'shape': 'sphere', 'radius': 1},"
        "           {'name': 'he\\u001bad', 'tags': ['Head'], 'shape': 'sphere', 'radius': 1}],"
        "  'baggy': [{'name': 'leg', 'tags': ['Leg'], 'shape': 'sphere', 'radius': 2}]},"
        " 'objects': ["
        "  {'name': 'Tops', 'parent': 'Base', 'collision': {'assets': []}},"
        "  {'name': 'Pants', 'parent': 'Base', 'collision': {'assets': ['baggy'], 'priority': 1}},"
        "  {'name': 'Spare', 'parent': 'Base',"
        "   'collision': {'assets': ['baggy'], 'priority': 2, 'enabled': false}},"
        "  {'name': 'Bare', 'parent': 'Base'},"
        "  {'name': 'Base', 'collision': {'assets': ['body']}}]}");
    return 0;
}

#define gather(...) run_hitbench("gather", "s.json", "--object", __VA_ARGS__)

static void json_lists_what_the_groups_gather(void **state) {
    (void)state;
    assert_string_equal(gather("Tops", "--group", "Legs", "--json").out, "[\"Pants/leg\"]\n");
    assert_string_equal(gather("Tops", "--group", "Legs", "--group", "Up", "--json").out,
                        "[\"Base/he\\u001Bad\", \"Pants/leg\"]\n");
    assert_string_equal(gather("Tops", "--json").out,
                        "[\"Base/leg\", \"Base/he\\u001Bad\", \"Pants/leg\"]\n");
    assert_string_equal(gather("Tops", "--group", "None", "--json").out, "[]\n");
    assert_string_equal(gather("Bare", "--json").out, "[]\n");
}

static void the_table_says_why_shapes_lost(void **state) {
    (void)state;
    const outcome legs = gather("Tops", "--group", "Legs");
    assert_exit(legs, 0);
    assert_contains(legs.out, "Tops gathers 1 of the 4 shapes");
    assert_contains(legs.out, "overridden: lost Leg to Pants (priority 1)");
    assert_contains(legs.out, "no tag in the groups");
    assert_contains(legs.out, "its component is disabled");
    assert_null(strchr(legs.out, '\033'));
    assert_contains(gather("Tops").out, "gathered: lost Leg to Pants");
    assert_contains(gather("Bare").out, "Bare has no collision component");
}

static void swapping_trousers_changes_what_the_apron_hits(void **state) {
    (void)state;
    const char *before = run_hitbench("gather", wardrobe, "--object", "Apron", "--group",
                                      "LowerBody", "--json", "--step", "143")
                             .out;
    const char *after = run_hitbench("gather", wardrobe, "--object", "Apron", "--group",
                                     "LowerBody", "--json", "--step", "144")
                            .out;
    assert_true(strstr(before, "SlimTrousers/") && !strstr(before, "BaggyTrousers/"));
    assert_true(!strstr(after, "SlimTrousers/") && strstr(after, "BaggyTrousers/"));
}

static void unknown_names_are_refused(void **state) {
    (void)state;
    assert_refused(gather("Top"), "unknown object \"Top\"; did you mean \"Tops\"?");
    assert_refused(gather("Tops", "--group", "Leg"),
                   "unknown group \"Leg\"; did you mean \"Legs\"?");
    assert_refused(run_hitbench("gather", "s.json"), "--object");
    assert_refused(run_hitbench("gather", "gas", "--object", "A"), "has no objects");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_lists_what_the_groups_gather),
        cmocka_unit_test(the_table_says_why_shapes_lost),
        cmocka_unit_test(swapping_trousers_changes_what_the_apron_hits),
        cmocka_unit_test(unknown_names_are_refused),
    };
    return cmocka_run_group_tests(tests, write_scene, NULL);
}
