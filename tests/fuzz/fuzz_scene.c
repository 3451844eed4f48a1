#include <stdlib.h>
#include <string.h>

#include "scenes/bodies/body_json.h"
#include "scenes/characters/cast_json/cast_json.h"
#include "scenes/files/json_text.h"
#include "scenes/scene_file.h"
#include "tests/fuzz/support.h"

#define SAME_BITS(a, b) same_bytes(&(a), &(b), sizeof(a))

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static void check_same_body(const scene_body *a, const scene_body *b) {
    insist(a->name && b->name ? strcmp(a->name, b->name) == 0 : a->name == b->name);
    insist(SAME_BITS(a->def.shape, b->def.shape) && a->def.fixed == b->def.fixed);
    insist(SAME_BITS(a->def.scale, b->def.scale) && SAME_BITS(a->def.mass, b->def.mass));
    insist(SAME_BITS(a->def.velocity, b->def.velocity) && SAME_BITS(a->force, b->force));
    insist(body_lacks_gravity(b) || SAME_BITS(a->def.gravity, b->def.gravity));
}

// What is read a piece at a time must be what Jansson finds in the whole text.
static void check_against_jansson(const char *text, size_t size, const body_scene *streamed) {
    failure why;
    size_t used = 0;
    const size_t mark = byte_order_mark_size(text, size);
    const field root = root_field(parse_json_piece(text + mark, size - mark, &used, &why), NULL);
    const field bodies = member(&root, "bodies");
    insist(root.value && json_array_size(bodies.value) == streamed->count);
    for (size_t i = 0; i < streamed->count; i++) {
        scene_body body;
        insist(read_body(element(&bodies, i), &body, &why));
        check_same_body(&streamed->bodies[i], &body);
        free(body.name);
    }
    json_decref(root.value);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const keys[] = {CAST_KEYS, NULL};
    char *text = input_as_text(data, size);
    body_scene streamed;
    failure why;
    json_t *others = parse_scene_file("scene", text, size, keys, &streamed, &why);
    if (others) {
        check_against_jansson(text, size, &streamed);
        json_decref(others);
        body_scene_free(&streamed);
    }
    check_scene("scene", text, size);
    free(text);
    return 0;
}
