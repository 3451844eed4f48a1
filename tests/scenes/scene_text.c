#include "tests/scenes/scene_text.h"

#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"
#include "scenes/base/vector.h"

char *with_double_quotes(const char *text) {
    char *json = allocated(strdup(text));
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return json;
}

static bool parse_text(const char *name, const char *text, scene *opened, failure *why) {
    char *json = with_double_quotes(text);
    const bool accepted = scene_parse(name, json, strlen(json), opened, why);
    free(json);
    return accepted;
}

scene scene_from_text(const char *name, const char *text) {
    scene opened;
    failure why;
    if (!parse_text(name, text, &opened, &why)) {
        fail_msg("%s", why.message);
    }
    return opened;
}

void assert_scene_refused(const char *name, const char *text, const char *part) {
    scene opened;
    failure why;
    if (parse_text(name, text, &opened, &why)) {
        fail_msg("accepted %s", text);
    }
    char *expected = with_double_quotes(part);
    assert_contains(why.message, expected);
    assert_memory_equal(why.message, name, strlen(name));
    free(expected);
}

void scratch_write_scene(const char *name, const char *text) {
    char *json = with_double_quotes(text);
    scratch_write(name, json);
    free(json);
}

void assert_near_point(hit_vec3 found, hit_vec3 expected) {
    if (!(vec_length(vec_sub(found, expected)) < 1e-5F)) {
        fail_msg("found (%g, %g, %g), not (%g, %g, %g)", found.x, found.y, found.z, expected.x,
                 expected.y, expected.z);
    }
}
