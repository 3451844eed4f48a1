#include <stdlib.h>
#include <string.h>

#include "scenes/files/glb.h"
#include "scenes/files/input_file.h"
#include "scenes/files/json_text.h"
#include "scenes/files/shape_json.h"
#include "tests/scenes/scene_text.h"

static const char player[] = SOURCE_DIR "/scenes/examples/player.json";
static const char wardrobe[] = SOURCE_DIR "/scenes/examples/wardrobe.json";
static const char curtain[] = SOURCE_DIR "/scenes/examples/curtain.json";

static json_t *trace_line(const char *trace, size_t step) {
    for (size_t line = 1; line < step; line++) {
        trace = strchr(trace, '\n') + 1;
    }
    json_t *line = json_loadb(trace, strcspn(trace, "\n"), 0, NULL);
    assert_int_equal(json_integer_value(json_object_get(line, "step")), step);
    return line;
}

static json_t *item(const json_t *object, const char *list, size_t index) {
    return json_array_get(json_object_get(object, list), index);
}

static size_t whole(const json_t *object, const char *key) {
    return (size_t)json_number_value(json_object_get(object, key));
}

static hit_vec3 vector_of(json_t *value) {
    hit_vec3 vector = {0};
    failure why;
    assert_true(value && read_vec3(root_field(value, NULL), &vector, &why));
    return vector;
}

static void the_player_falls_lands_and_slides(void **state) {
    (void)state;
    assert_exit(run_hitbench("sim", player, "--steps", "60", "--trace", "t.jsonl"), 0);
    json_t *first = trace_line(scratch_read("t.jsonl"), 1);
    json_t *last = trace_line(scratch_read("t.jsonl"), 60);
    assert_near_point(vector_of(item(first, "positions", 0)), (hit_vec3){0, -0.5F, 0});
    assert_near_point(vector_of(item(first, "velocities", 1)), (hit_vec3){2, -9.8F / 60, 0});
    assert_null(item(first, "contacts", 0));
    assert_near_point(vector_of(item(last, "velocities", 1)), (hit_vec3){2, 0, 0});
    assert_float_equal(vector_of(item(last, "positions", 1)).y, 0.125F, 0.005F);

    const json_t *contact = item(last, "contacts", 0);
    assert_int_equal(whole(contact, "a") + whole(contact, "b"), 1);
    assert_near_point(vector_of(json_object_get(contact, "normal")),
                      (hit_vec3){0, whole(contact, "a") == 1 ? 1 : -1, 0});
    json_decref(first);
    json_decref(last);
}

static void traces_are_the_same_on_any_backend_and_team(void **state) {
    (void)state;
    const char *const scenes[] = {"gas", "step/pile", "Town", "crowd", wardrobe, curtain};
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        const char *size = i < 3 ? "40" : "2";
        const outcome plain = run_hitbench("sim", scenes[i], "--size", size, "--steps", "3",
                                           "--trace", "-", "--backend", "scalar");
        const outcome wide = run_hitbench("sim", scenes[i], "--size", size, "--steps", "3",
                                          "--trace", "-", "--threads", "3");
        assert_exit(plain, 0);
        json_decref(trace_line(plain.out, 3));
        assert_true(strcmp(plain.out, wide.out) == 0);
    }
}

static void a_tuning_file_chooses_the_backend_and_changes_no_result(void **state) {
    (void)state;
    scratch_write_scene("tuned.json",
                        "{'hitbench_tuning': 1, 'threads': 2, 'cell_scale': 3, "
                        "'families': {'step': {'backend': 'scalar', 'threads_from': 1}}}");
    const outcome plain = run_hitbench("sim", "gas", "--size", "60", "--steps", "3");
    const outcome tuned =
        run_hitbench("sim", "gas", "--size", "60", "--steps", "3", "--tuning", "tuned.json");
    assert_exit(tuned, 0);
    assert_contains(tuned.err, "on scalar");
    assert_string_equal(tuned.out, plain.out);
    assert_refused(run_hitbench("sim", "gas", "--tuning", "tuned.json", "--trace", "tuned.json"),
                   "overwrite");
}

static void characters_are_traced_copy_after_copy(void **state) {
    (void)state;
    scratch_write_scene("walker.json", "{'dt': 0.5, 'objects': [{'name': 'Hat', 'parent': 'Root', "
                                       "'position': [0, 1, 0]}, {'name': 'Root', 'scale': 2, "
                                       "'animation': {'velocity': [0, 0, 3]}}]}");
    json_t *line = trace_line(
        run_hitbench("sim", "walker.json", "--steps", "2", "--size", "2", "--trace", "-").out, 2);
    assert_near_point(vector_of(item(line, "objects", 0)), (hit_vec3){0, 2, 3});
    assert_near_point(vector_of(item(line, "objects", 3)), (hit_vec3){2, 0, 3});
    assert_null(item(line, "objects", 4));
    json_decref(line);
}

typedef struct recording {
    file_bytes file;
    json_t *document;
} recording;

static recording record(const char *name, const char *steps) {
    recording made;
    failure why;
    assert_exit(run_hitbench("sim", name, "--steps", steps, "--gltf", "m.glb", "--trace", "t"), 0);
    assert_true(read_file(scratch_path("m.glb"), MEBIBYTES(16), &made.file, &why));
    made.document = gltf_parse("m.glb", made.file.bytes, made.file.size, &why);
    assert_non_null(made.document);
    return made;
}

static bool is_text(const json_t *object, const char *key, const char *text) {
    const char *found = json_string_value(json_object_get(object, key));
    return found && strcmp(found, text) == 0;
}

static hit_vec3 animated(const recording *made, const char *node, const char *path, size_t frame) {
    const json_t *document = made->document, *animation = item(document, "animations", 0);
    const char *data =
        made->file.bytes + made->file.size - whole(item(document, "buffers", 0), "byteLength");
    hit_vec3 value = {0};
    for (size_t i = 0; item(animation, "channels", i); i++) {
        const json_t *channel = item(animation, "channels", i);
        const json_t *target = json_object_get(channel, "target");
        if (is_text(target, "path", path) &&
            is_text(item(document, "nodes", whole(target, "node")), "name", node)) {
            const json_t *sampler = item(animation, "samplers", whole(channel, "sampler"));
            const json_t *accessor = item(document, "accessors", whole(sampler, "output"));
            const json_t *view = item(document, "bufferViews", whole(accessor, "bufferView"));
            assert_true(frame < whole(accessor, "count"));
            memcpy(&value, data + whole(view, "byteOffset") + frame * sizeof value, sizeof value);
            return value;
        }
    }
    fail_msg("%s has no animated %s", node, path);
    return value;
}

static void discard(recording *made) {
    json_decref(made->document);
    free(made->file.bytes);
}

static void the_movie_follows_the_trace(void **state) {
    (void)state;
    recording made = record(player, "30");
    json_t *line = trace_line(scratch_read("t"), 30);
    assert_near_point(animated(&made, "player", "translation", 0), (hit_vec3){0, 1, 0});
    assert_near_point(animated(&made, "player", "translation", 30),
                      vector_of(item(line, "positions", 1)));
    json_decref(line);
    discard(&made);
}

static void the_movie_shows_the_trousers_that_are_worn(void **state) {
    (void)state;
    recording made = record(wardrobe, "144");
    assert_true(animated(&made, "SlimTrousers/left_slim", "scale", 143).x > 0);
    assert_true(animated(&made, "SlimTrousers/left_slim", "scale", 144).x == 0);
    assert_true(animated(&made, "BaggyTrousers/left_baggy", "scale", 143).x == 0);
    assert_true(animated(&made, "BaggyTrousers/left_baggy", "scale", 144).x > 0);
    assert_int_equal(json_array_size(json_object_get(item(made.document, "skins", 0), "joints")),
                     12 * 14);
    discard(&made);
}

static void a_text_movie_holds_its_own_data(void **state) {
    (void)state;
    failure why;
    assert_exit(run_hitbench("sim", player, "--steps", "2", "--gltf", "m.gltf"), 0);
    json_t *document = load_json(scratch_path("m.gltf"), MEBIBYTES(1), &why);
    const json_t *buffer = item(document, "buffers", 0);
    const char *digits = strstr(json_string_value(json_object_get(buffer, "uri")), ";base64,") + 8;
    assert_int_equal(strcspn(digits, "=") * 3 / 4, whole(buffer, "byteLength"));
    assert_memory_equal(digits, "AAAAAAEAAAACAAAA", 16); // the corners 0, 1 and 2
    json_decref(document);
}

static void a_scene_file_becomes_a_case_for_each_of_its_parts(void **state) {
    (void)state;
    scratch_write_scene("both.json",
                        "{'bodies': [{'shape': 'sphere', 'radius': 1}], 'objects': [{}]}");
    scratch_write("empty.json", "{}");
    const outcome both = run_hitbench("verify", "--scene", "./both.json", "--threads", "1");
    assert_exit(both, 0);
    assert_contains(both.out, "step/both.json");
    assert_contains(both.out, "characters/both.json");
    assert_refused(run_hitbench("verify", "--scene", "empty.json"), "no bodies and no characters");
}

static void bad_usage_is_refused_and_loses_nothing(void **state) {
    (void)state;
    scratch_write("s.json", "{}");
    scratch_write("old", "kept");
    assert_refused(run_hitbench("sim", "s.json", "--trace", "./s.json"), "overwrite");
    assert_refused(run_hitbench("sim", "s.json", "--trace", "old", "--gltf", "./old"), "both");
    assert_refused(run_hitbench("sim", "s.json", "--trace", "new", "--gltf", "./new"), "both");
    assert_refused(run_hitbench("sim", "gas", "--trace", "old", "--gltf", "no/m.glb"), "no/m.glb");
    assert_refused(run_hitbench("sim", "gass", "--trace", "old"), "gas, pile, town");
    assert_refused(run_hitbench("sim", "gas", "--steps", "-1"), "--steps");
    assert_refused(run_hitbench("sim", "gas", "--backend", "mmx"), "mmx");
    assert_refused(run_hitbench("sim", "gas", "--steps", "2000000", "--gltf", "old"), "frames");
    assert_refused(run_hitbench("sim", player, "--size", "2"), "no characters");
    assert_refused(run_hitbench("sim", wardrobe, "--size", "1000000"), "limit");
    assert_string_equal(scratch_read("s.json"), "{}");
    assert_string_equal(scratch_read("old"), "kept");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_player_falls_lands_and_slides),
        cmocka_unit_test(traces_are_the_same_on_any_backend_and_team),
        cmocka_unit_test(a_tuning_file_chooses_the_backend_and_changes_no_result),
        cmocka_unit_test(characters_are_traced_copy_after_copy),
        cmocka_unit_test(the_movie_follows_the_trace),
        cmocka_unit_test(the_movie_shows_the_trousers_that_are_worn),
        cmocka_unit_test(a_text_movie_holds_its_own_data),
        cmocka_unit_test(a_scene_file_becomes_a_case_for_each_of_its_parts),
        cmocka_unit_test(bad_usage_is_refused_and_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
