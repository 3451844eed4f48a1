#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"
#include "scenes/scene_file.h"
#include "tests/cli/program.h"

static const char *const other_keys[] = {"objects", NULL};

static body_scene scene_of(const char *text) {
    failure why;
    body_scene scene;
    json_t *others = parse_scene_file("s.json", text, strlen(text), other_keys, &scene, &why);
    if (!others) {
        fail_msg("%s", why.message);
    }
    json_decref(others);
    return scene;
}

static void assert_bad_scene(const char *text, const char *message) {
    failure why;
    body_scene scene;
    assert_null(parse_scene_file("s.json", text, strlen(text), other_keys, &scene, &why));
    assert_contains(why.message, message);
    assert_null(scene.bodies);
}

#define BODIES(list) "{\"bodies\": [" list "]}"
#define BALL(members) "{\"shape\": \"sphere\", \"radius\": 1" members "}"

static void everything_but_kind_and_size_has_a_default(void **state) {
    (void)state;
    body_scene scene = scene_of(BODIES(BALL("") ", {\"shape\": \"none\"}"));
    const hit_body_def *def = &scene.bodies[0].def;
    assert_int_equal(scene.count, 2);
    assert_true(scene.dt == 1.0F / 60 && def->gravity.y == -9.8F);
    assert_true(def->mass == 1 && def->scale == 1 && !def->fixed && def->shape.rotation.w == 1);
    assert_null(scene.bodies[0].name);
    assert_int_equal(scene.bodies[1].def.shape.kind, HIT_NO_SHAPE);
    body_scene_free(&scene);
    assert_int_equal(scene_of("{}").count, 0);
}

#define FULL_BODY(name)                                                                            \
    "{\"name\": \"" name "\", \"shape\": \"Capsule\", \"position\": [1, 2, 3], \"radius\": 25e-2," \
    "\r\n \"rotation\": [0, 1, 0, 1], \"half_length\": 0.5, \"fixed\": true, \"mass\": 4,"         \
    "\r\n \"velocity\": [5, 0, 0], \"force\": [0, 6, 0], \"gravity\": [0, 0, 7], \"scale\": 8}"

// The pair of surrogates sends the third body through Jansson.
static void every_key_is_read_by_either_path(void **state) {
    (void)state;
    body_scene scene = scene_of("\xef\xbb\xbf" BODIES(
        FULL_BODY("é🎲") ",\t" FULL_BODY("\\u00e9🎲") "," FULL_BODY("é\\ud83c\\udfb2")));
    assert_int_equal(scene.count, 3);
    for (const scene_body *body = scene.bodies; body < scene.bodies + 3; body++) {
        const hit_body_def *def = &body->def;
        const hit_shape shape = {HIT_CAPSULE, {1, 2, 3}, {0, 1, 0, 1}, 0.25F, 0.5F, {0, 0, 0}};
        assert_string_equal(body->name, "é🎲");
        assert_memory_equal(&def->shape, &shape, sizeof shape);
        assert_true(def->fixed && def->mass == 4 && def->velocity.x == 5 && body->force.y == 6);
        assert_true(def->gravity.y == 0 && def->gravity.z == 7 && def->scale == 8);
    }
    body_scene_free(&scene);
}

static void settings_may_follow_the_bodies(void **state) {
    (void)state;
    static const char text[] =
        "{\"bodies\": [" BALL(", \"fixed\": true, \"mass\": 0") "], "
                                                                "\"objects\": [1, 2], \"gravity\": "
                                                                "[0, -1, 0], \"dt\": 1}";
    failure why;
    body_scene scene;
    json_t *others = parse_scene_file("s.json", text, strlen(text), other_keys, &scene, &why);
    assert_int_equal(json_array_size(json_object_get(others, "objects")), 2);
    assert_true(scene.dt == 1 && scene.bodies[0].def.gravity.y == -1);
    json_decref(others);
    body_scene_free(&scene);
}

static void faults_are_named_with_their_place(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {" \n", "s.json: is empty"},
        {"[]", "s.json: the top level is an array of 0; it must be an object"},
        {"{\"bodys\": []}", "the unknown key \"bodys\"; did you mean \"bodies\"?"},
        {"{\"object\": []}", "did you mean \"objects\"?"},
        {"{\"remarks\": 1}", "\"remarks\"; the nearest known one is"},
        {"{\"version\": 2, \"novelty\": 1}", "use a newer release"},
        {"{\"dt\": 0}", "s.json: dt is 0; it must be 1e-06 or more"},
        {"{\"bodies\": {}}", "bodies is an object; it must be an array"},
        {"{\"bodies\": [], \"bodies\": []}", "\"bodies\" is given twice"},
        {"{\"dt\": 1\n \"bodies\": []}", "s.json:2:2: not valid JSON: ',' or '}' expected"},
        {"{\"dt\": 1,}", "a key in double quotes expected"},
        {"{\"dt\" 1}", "':' expected"},
        {"{} {}", "s.json:1:4: not valid JSON: the end of the file expected"},
        {"{\"bodies\": [" BALL(""), "',' or ']' expected before the end of the file"},
        {BODIES(BALL("") ","), "not valid JSON"},
        {BODIES("3"), "bodies[0] is 3; it must be an object"},
        {BODIES("{\"radius\": 1}"), "bodies[0].shape is missing"},
        {BODIES(BALL("") ", {\"shape\": \"sphere\", \"radius\": -0.5}"),
         "s.json: bodies[1].radius is -0.5; it must be 0 or more"},
        {BODIES(BALL(", \"velocty\": [0, 0, 0]")), "did you mean \"velocity\"?"},
        {BODIES(BALL(", \"mass\": 0")), "unless the body has \"fixed\": true"},
        {BODIES(BALL(", \"mass\": -1")), "bodies[0].mass is -1"},
        {BODIES(BALL(", \"fixed\": 1")), "it must be true or false"},
        {BODIES(BALL(", \"force\": [0, 2e6, 0]")), "bodies[0].force[1] is 2000000"},
        {BODIES(BALL(", \"scale\": -1")), "bodies[0].scale is -1"},
        {BODIES("{\"shape\": \"sphere\", \"radius\": 2, \"scale\": 1e6}"), "bodies[0].scale is"},
        {BODIES(BALL(",\n\"name\": \"caf\xe9\"")), "s.json:2:13: this is not UTF-8"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        assert_bad_scene(faults[i][0], faults[i][1]);
    }
}

static void a_body_past_the_limit_is_refused(void **state) {
    (void)state;
    char *text = format_text(BODIES(BALL(", \"name\": \"%*s\"")), (int)MAX_BODY_BYTES, "");
    assert_bad_scene(text, "s.json:1:13: this body is longer than the limit of 1 MiB");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everything_but_kind_and_size_has_a_default),
        cmocka_unit_test(every_key_is_read_by_either_path),
        cmocka_unit_test(settings_may_follow_the_bodies),
        cmocka_unit_test(faults_are_named_with_their_place),
        cmocka_unit_test(a_body_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
