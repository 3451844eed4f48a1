#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"
#include "scenes/base/vector.h"
#include "scenes/files/glb.h"
#include "scenes/scene_run.h"
#include "tests/scenes/scene_text.h"

// A head, with hair that forks after its first bone.
#define NODES                                                                                      \
    "'extensionsUsed': [], 'nodes': ["                                                             \
    "{'name': 'head', 'translation': [0, 1, 0], 'scale': [2, 2, 2], 'children': [1]},"             \
    "{'name': 'hair', 'translation': [0.1, 0, 0], 'children': [2, 3]},"                            \
    "{'name': 'left', 'translation': [0, -0.1, 0]}, {'translation': [0, 0, 0.5]}]"
#define VERSION_0(keys) "{" NODES ", 'extensions': {'VRM': {'secondaryAnimation': {" keys "}}}}"
#define VERSION_1(keys)                                                                            \
    "{" NODES ", 'extensions': {'VRMC_springBone': {'specVersion': '1.0', " keys "}}}"
#define EXTENDED(version, shape)                                                                   \
    "{'node': 0, 'shape': {'sphere': {'radius': 9}}, 'extensions': "                               \
    "{'VRMC_springBone_extended_collider': {'specVersion': '" version "', 'shape': {" shape "}}}}"

static const char old_avatar[] =
    VERSION_0("'colliderGroups': [{'node': 0, 'colliders': [{'offset': {'x': 1, 'y': 2, 'z': 3}, "
              "'radius': 0.5}]}, {'node': 1, 'colliders': []}, {'node': -1}], "
              "'boneGroups': [{'bones': [1, -1, 2], 'center': -1, 'colliderGroups': [1, 0], "
              "'stiffiness': 1, 'stiffiness': 3, 'gravityPower': 2, 'gravityDir': {'x': 1}}]");

static void version_0_springs_every_descendant(void **state) {
    (void)state;
    scene opened = scene_from_text("a.vrm", old_avatar);
    const cast *avatar = &opened.characters;
    assert_int_equal(avatar->group_count, 3);
    assert_int_equal(avatar->assets[0].shape_count, 1);
    assert_near_point(avatar->assets[0].shapes[0].collider.position, (hit_vec3){1, 2, -3});
    assert_true(avatar->assets[0].shapes[0].collider.radius == 0.25F);

    assert_int_equal(avatar->chain_count, 3);
    assert_memory_equal(avatar->chains[0].joints.items, ((size_t[]){2, 3}), 2 * sizeof(size_t));
    assert_memory_equal(avatar->chains[0].groups.items, ((size_t[]){1, 0}), 2 * sizeof(size_t));
    assert_true(avatar->chains[2].springs[0].stiffness == 3);
    assert_near_point(avatar->chains[2].springs[0].gravity, (hit_vec3){2, 0, 0});
    assert_string_equal(avatar->objects[6].name, "nodes[3].tail");
    assert_near_point(avatar->objects[5].local.position, (hit_vec3){0, -0.07F, 0});
    assert_near_point(avatar->objects[6].local.position, (hit_vec3){0, 0, 0.07F});
    scene_free(&opened);
}

static void version_1_prefers_extended_colliders(void **state) {
    (void)state;
    // clang-format off
    scene opened = scene_from_text("piped", VERSION_1(
        "'colliders': [{'node': 1, 'shape': {'capsule': {'offset': [0, 0, 1], 'tail': [0, 0, 2]}}},"
        EXTENDED("1.0", "'plane': {}") ","
        EXTENDED("1.0", "'sphere': {'inside': true}") ","
        EXTENDED("1.0", "'capsule': {'inside': true}") ","
        EXTENDED("7.0", "'torus': {}") "],"
        "'colliderGroups': [{'name': 'g', 'colliders': [4, 3, 2, 1, 0]}, {'name': 'g'}],"
        "'springs': [{'joints': [{'node': 3}]}, {'center': 0, 'joints': [{'node': 1}, {'node': 2}]}]"));
    // clang-format on
    const cast *avatar = &opened.characters;
    const cast_shape *shapes = avatar->assets[0].shapes;
    const hit_collider_kind kinds[] = {HIT_COLLIDER_SPHERE, HIT_COLLIDER_INSIDE_CAPSULE,
                                       HIT_COLLIDER_INSIDE_SPHERE, HIT_COLLIDER_PLANE,
                                       HIT_COLLIDER_CAPSULE};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        assert_int_equal(shapes[i].collider.kind, kinds[i]);
    }
    assert_near_point(shapes[3].collider.normal, (hit_vec3){0, 0, 1});
    assert_near_point(shapes[4].collider.position, (hit_vec3){0, 0, 1});
    assert_near_point(shapes[4].collider.end, (hit_vec3){0, 0, 2});
    assert_string_equal(avatar->groups[1].name, "g#1");
    assert_true(avatar->chain_count == 1 && avatar->chains[0].centre == 1);
    scene_free(&opened);
}

static void a_matrix_is_taken_apart(void **state) {
    (void)state;
    const hit_quat turns[] = {{1, 2, 3, 9}, {9, 1, 2, 3}, {3, 9, 1, 2}, {2, 3, 9, 0}};
    for (size_t i = 0; i < 4; i++) {
        const hit_vec3 x = vec_rotate((hit_vec3){-2, 0, 0}, turns[i]);
        const hit_vec3 y = vec_rotate((hit_vec3){0, 3, 0}, turns[i]);
        const hit_vec3 z = vec_rotate((hit_vec3){0, 0, 4}, turns[i]);
        char *text =
            format_text("{'extensions': {'VRM': {}}, 'nodes': [{'matrix': [%.8f, %.8f, "
                        "%.8f, 0, %.8f, %.8f, %.8f, 0, %.8f, %.8f, %.8f, 0, 5, 6, 7, 1]}]}",
                        x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z);
        scene opened = scene_from_text("a.GLTF", text);
        const hit_transform local = opened.characters.objects[1].local;
        const hit_vec3 probe = {1, 2, 3};
        assert_near_point(local.position, (hit_vec3){5, 6, 7});
        assert_near_point(local.scale, (hit_vec3){-2, 3, 4});
        assert_near_point(vec_rotate(probe, local.rotation), vec_rotate(probe, turns[i]));
        scene_free(&opened);
        free(text);
    }
}

// How near the hair's tip comes to the head's centre while the avatar sways.
static float closest_approach(const char *text) {
    scene opened = scene_from_text("a.gltf", text);
    scene_run run;
    failure why;
    float closest = INFINITY;
    assert_true(scene_run_start(&opened, &run, &why));
    for (int step = 0; step < 120; step++) {
        assert_true(scene_run_step(&run, NULL, &why));
        scene_run_observe(&run);
        closest = fminf(closest, vec_length(vec_sub(run.objects[3], run.objects[1])));
    }
    scene_run_free(&run);
    scene_free(&opened);
    return closest;
}

#define SWINGING_HAIR(groups)                                                                      \
    VERSION_1("'colliders': [{'node': 0, 'shape': {'sphere': {'radius': 0.27}}}], "                \
              "'colliderGroups': [{'colliders': [0]}], 'springs': [{'colliderGroups': " groups     \
              ", 'joints': [{'node': 1, 'stiffness': 0.5}, {'node': 2}]}]")

static void the_sway_swings_hair_into_colliders(void **state) {
    (void)state;
    assert_true(closest_approach(SWINGING_HAIR("[]")) < 0.23F);
    assert_float_equal(closest_approach(SWINGING_HAIR("[0]")), 0.27F, 0.015F);
}

static char *binary_avatar(size_t *size) {
    char *bytes = NULL, *json = with_double_quotes(old_avatar);
    FILE *stream = open_memstream(&bytes, size);
    glb_write(stream, json, "mesh data...", 12);
    fclose(stream);
    free(json);
    return bytes;
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    size_t size = 0;
    char *bytes = binary_avatar(&size);
    scene opened;
    failure why;
    assert_true(scene_parse("a", bytes, size, &opened, &why));
    assert_int_equal(opened.characters.chain_count, 3);
    scene_free(&opened);
    while (--size > 0) {
        bytes[size] = '\0';
        assert_false(scene_parse("a", bytes, size, &opened, &why));
        assert_contains(why.message, "a: truncated");
    }
    free(bytes);
}

static void a_damaged_header_is_refused(void **state) {
    (void)state;
    enum { VERSION = 4, JSON_LENGTH = 12, JSON_TYPE = 16 };
    const struct {
        size_t at;
        const char *cause;
    } damage[] = {
        {VERSION, "must be glTF 2"}, {JSON_LENGTH + 3, "truncated"}, {JSON_TYPE, "damaged"}};
    for (size_t i = 0; i < sizeof damage / sizeof *damage; i++) {
        size_t size = 0;
        char *bytes = binary_avatar(&size);
        scene opened;
        failure why;
        bytes[damage[i].at] = 'x';
        assert_false(scene_parse("a", bytes, size, &opened, &why));
        assert_contains(why.message, damage[i].cause);
        free(bytes);
    }
}

#define OLD_NODES(nodes)                                                                           \
    "{'nodes': " nodes ", 'extensions': {'VRM': {'secondaryAnimation': {'boneGroups': [{'bones': " \
    "[0]}]}}}}"

static const char *const faults[][2] = {
    {"{'asset': {}, 'nodes': []}", "is not an avatar"},
    {"{'extensions': {'VRM': {}}}", "nodes is missing"},
    {"{'extensions': {'VRM': {}}, 'nodes': [{'name': 'cut", "not valid JSON"},
    {OLD_NODES("[{'children': [1]}]"), "nodes[0].children[0] names the unknown node 1"},
    {OLD_NODES("[{'children': [1]}, {'children': [0]}]"), "cycle"},
    {OLD_NODES("[{'children': [0]}]"), "cycle"},
    {OLD_NODES("[{'children': [1, 1]}, {}]"), "already a child"},
    {OLD_NODES("[{'translation': [0, 1e9, 0]}]"), "translation[1]"},
    {VERSION_0("'boneGroups': [{'colliderGroups': [0]}]"), "unknown collider group 0"},
    {VERSION_0("'boneGroups': [{'dragForce': 2}]"), "boneGroups[0].dragForce is 2"},
    {VERSION_1("'colliderGroups': [{'colliders': [0]}]"), "unknown collider 0"},
    {VERSION_1("'colliderGroups': [{'colliders': [0]}], 'colliders': [{'node': 0, 'shape': {}}]"),
     "colliders[0].shape must hold"},
    {VERSION_1("'springs': [{'joints': [{'node': 2}, {'node': 3}]}]"), "descendant"},
    {VERSION_1("'springs': [{'joints': [{}]}]"), "joints[0].node is missing"},
    {"{" NODES ", 'extensions': {'VRMC_springBone': {'specVersion': '2.0'}}}", "specVersion is"},
};

static void each_fault_is_named(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        assert_scene_refused("a.gltf", faults[i][0], faults[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_0_springs_every_descendant),
        cmocka_unit_test(version_1_prefers_extended_colliders),
        cmocka_unit_test(a_matrix_is_taken_apart),
        cmocka_unit_test(the_sway_swings_hair_into_colliders),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(a_damaged_header_is_refused),
        cmocka_unit_test(each_fault_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
