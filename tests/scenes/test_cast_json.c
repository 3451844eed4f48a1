#include "tests/scenes/scene_text.h"

#define TAGS "'tags': ['Leg', 'Arm'], 'groups': {'All': ['Leg', 'Arm']}"
#define SHAPE(keys) "{" TAGS ", 'objects': [{'name': 'A'}], 'assets': {'x': [{" keys "}]}}"
#define BALL "'shape': 'sphere', 'radius': 1"
#define RIG(keys)                                                                                  \
    "{" TAGS ", 'objects': [{'name': 'A'}, {'name': 'B', 'parent': 'A'}, {'name': 'C'}], " keys "}"
#define CORNERS "'corners': [[0, 0, 0], [2, 0, 0], [0, -3, 0], [2, -3, 0]]"

static void shapes_take_their_places(void **state) {
    (void)state;
    scene opened = scene_from_text(
        "s.json",
        SHAPE("'tags': ['Arm'], 'shape': 'Capsule', 'radius': 1, 'half_length': 2, "
              "'position': [0, 5, 0], 'rotation': [0, 0, 1, 1]}, {"
              "'tags': ['Leg'], 'shape': 'tapered_capsule', 'radius': 1, 'end_radius': 2, "
              "'end': [1, 2, 3], 'end_joint': 'A'}, {"
              "'tags': ['Leg'], 'shape': 'plane', 'rotation': [1, 0, 0, 1]"));
    const cast_shape *shapes = opened.characters.assets[0].shapes;
    assert_string_equal(shapes[1].name, "x[1]");
    assert_int_equal(shapes[0].tags.words[0], 2);
    assert_near_point(shapes[0].collider.position, (hit_vec3){2, 5, 0});
    assert_near_point(shapes[0].collider.end, (hit_vec3){-2, 5, 0});
    assert_near_point(shapes[1].collider.end, (hit_vec3){1, 2, 3});
    assert_true(shapes[1].collider.end_radius == 2);
    assert_true(shapes[1].joint == CAST_NONE && shapes[1].end_joint == 0);
    assert_near_point(shapes[2].collider.normal, (hit_vec3){0, 0, 1});
    scene_free(&opened);
}

static void a_chain_of_points_makes_its_joints(void **state) {
    (void)state;
    scene opened = scene_from_text(
        "s.json", RIG("'chains': [{'name': 'tail', 'object': 'A', 'joint': 'B', 'groups': ['All'], "
                      "'points': [[1, 0, 0], [1, -1, 0], [1, -3, 0]], 'radius': [0.5, 0.25], "
                      "'drag': 0.125}]"));
    const cast *all = &opened.characters;
    const cast_chain *chain = &all->chains[0];
    assert_int_equal(all->object_count, 6);
    assert_int_equal(all->objects[chain->joints.items[0]].parent, 1);
    assert_string_equal(all->objects[5].name, "tail.2");
    assert_near_point(all->objects[5].local.position, (hit_vec3){0, -2, 0});
    assert_true(chain->springs[0].radius == 0.5F && chain->springs[1].radius == 0.25F);
    assert_true(chain->springs[1].drag == 0.125F && chain->springs[1].stiffness == 1);
    scene_free(&opened);
}

static void a_cloth_fills_its_corners_and_takes_the_scene_gravity(void **state) {
    (void)state;
    scene opened = scene_from_text(
        "s.json", RIG("'gravity': [1, 2, 3], 'dt': 0.25, 'cloths': [{'object': 'B', 'columns': 3, "
                      "'rows': 4, 'pinned': [[2, 1]], " CORNERS "}]"));
    const hit_sheet_def *sheet = &opened.characters.cloths[0].sheet;
    assert_near_point(sheet->positions[2 * 3 + 1], (hit_vec3){1, -2, 0});
    assert_near_point(sheet->gravity, (hit_vec3){1, 2, 3});
    assert_true(sheet->pinned[5] && !sheet->pinned[0]);
    assert_true(opened.characters.dt == 0.25F);
    scene_free(&opened);
}

static void changes_are_sorted_by_step(void **state) {
    (void)state;
    scene opened = scene_from_text(
        "s.json", RIG("'changes': [{'step': 9, 'object': 'A', 'collision': null}, "
                      "{'step': 2, 'object': 'A', 'collision': {'priority': -4}}]"));
    const cast_change *changes = opened.characters.changes;
    assert_true(changes[0].frame == 2 && changes[0].collision.priority == -4);
    assert_true(changes[1].frame == 9 && !changes[1].collision.present);
    scene_free(&opened);
}

static const char *const faults[][2] = {
    {"{'tags': ['Leg', 'Leg']}", "tags[1] has the duplicate name 'Leg'"},
    {"{'tags': ['Leg'], 'groups': {'G': ['Lge']}}",
     "groups.G[0] names an unknown tag 'Lge'; did you mean 'Leg'?"},
    {"{'objects': [{'name': 'A'}, {'name': 'A'}]}", "objects[1] has the duplicate name 'A'"},
    {"{'objects': [{'name': 'A', 'parent': 'Z'}]}",
     "objects[0].parent names an unknown object 'Z'"},
    {"{'objects': [{'name': 'A', 'parent': 'A'}]}", "cycle"},
    {"{'objects': [{'name': 'A', 'parent': 'B'}, {'name': 'B', 'parent': 'A'}]}", "cycle"},
    {"{'objects': [{'collision': {'assets': ['hat']}}]}", "unknown asset 'hat'; the scene has no"},
    {"{'objects': [{'colision': {}}]}", "did you mean 'collision'?"},
    {"{'objects': [{'collision': {'priority': 1.5}}]}", "priority is 1.5"},
    {"{'objects': [{'animation': {'axis': [0, 0, 0]}}]}", "animation.axis is zero"},
    {"{'objects': [{'parent': 'B'}, {'name': 'B', 'parent': 'A', 'scale': [1, 2000, 1]}, "
     "{'name': 'A', 'scale': 1000}]}",
     "object 'B': its scale times its ancestors"},
    {"{'objects': [{}], 'dt': 2}", "dt is 2"},
    {SHAPE("'name': 'n', " BALL), "assets.x[0] ('n') has no tag"},
    {SHAPE("'tags': [], " BALL), "has no tag"},
    {SHAPE("'tags': ['Toe'], " BALL), "unknown tag 'Toe'"},
    {SHAPE("'tags': ['Leg'], 'joint': 'Z', " BALL), "unknown object 'Z'"},
    {SHAPE("'tags': ['Leg'], 'normal': [0, 1, 0], " BALL), "normal does not apply"},
    {SHAPE("'tags': ['Leg'], 'shape': 'sphere', 'radius': -1"), "radius is -1"},
    {SHAPE("'tags': ['Leg'], 'shape': 'capsule', 'radius': 1"), "half_length is missing"},
    {SHAPE("'tags': ['Leg'], 'shape': 'capsule', 'radius': 1, 'half_length': 1, 'end': [0, 0, 1]"),
     "has an end"},
    {SHAPE("'name': 'n', 'tags': ['Leg'], " BALL "}, {'name': 'n', 'tags': ['Leg'], " BALL),
     "assets.x[1] has the duplicate name 'n'"},
    {RIG("'chains': [{'joints': ['A', 'B'], 'object': 'A', 'groups': ['Leg']}]"),
     "unknown group 'Leg'"},
    {RIG("'chains': [{'joints': ['A', 'B'], 'groups': ['All']}]"), "needs an 'object'"},
    {RIG("'chains': [{'joints': ['A']}]"), "at least 2"},
    {RIG("'chains': [{}]"), "either 'joints' or 'points'"},
    {RIG("'chains': [{'joints': ['B', 'A']}]"), "descendant"},
    {RIG("'chains': [{'joints': ['A', 'B'], 'object': 'C'}]"), "another character"},
    {RIG("'chains': [{'joints': ['A', 'B'], 'drag': [0, 1]}]"), "one for each"},
    {RIG("'chains': [{'joints': ['A', 'B']}, {'joints': ['A', 'B']}]"), "chains[1]"},
    {RIG("'cloths': [{" CORNERS "}]"), "cloths[0].object is missing"},
    {RIG("'cloths': [{'object': 'A', 'points': [[0, 0, 0]]}]"), "an array of 256 points"},
    {RIG("'cloths': [{'object': 'A', 'pinned': [[16, 0]], " CORNERS "}]"), "pinned[0][0] is 16"},
    {RIG("'cloths': [{'object': 'A', " CORNERS "}, "
         "{'object': 'A', 'rows': 1024, 'columns': 1024, " CORNERS "}]"),
     "limit of 1048576 particles"},
    {RIG("'changes': [{'step': 1, 'object': 'A', 'collision': {}}, "
         "{'step': 1, 'object': 'A', 'collision': null}]"),
     "'A' twice at step 1"},
};

static void each_fault_is_named(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        assert_scene_refused("s.json", faults[i][0], faults[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_take_their_places),
        cmocka_unit_test(a_chain_of_points_makes_its_joints),
        cmocka_unit_test(a_cloth_fills_its_corners_and_takes_the_scene_gravity),
        cmocka_unit_test(changes_are_sorted_by_step),
        cmocka_unit_test(each_fault_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
