#include <hitbench/queries.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/files/json_text.h"
#include "scenes/pairs/pair_file.h"
#include "tests/fuzz/support.h"

static bool is_unit(hit_vec3 v) { return fabsf(v.x * v.x + v.y * v.y + v.z * v.z - 1) < 1e-4F; }

// Whatever the reader accepts, the library must accept and answer.
static void check_answers(void *context, const shape_pair *pair) {
    (void)context;
    hit_contact contact;
    hit_impact impact;
    insist(hit_shape_check(&pair->a) == HIT_OK && hit_shape_check(&pair->b) == HIT_OK);
    insist(hit_vec3_check(pair->motion) == HIT_OK);
    insist(hit_contact_pair(&pair->a, &pair->b, &contact) == HIT_OK);
    insist(isfinite(contact.separation) && is_unit(contact.normal));
    insist(hit_sweep_pair(&pair->a, &pair->b, pair->motion, &impact) == HIT_OK);
    insist(impact.time == HIT_MISS ||
           (impact.time >= 0 && impact.time <= 1 && is_unit(impact.normal)));
}

static void check_quick_path_against_jansson(const char *text, size_t size) {
    shape_pair quick, full;
    const char *end = text;
    if (take_pair(&end, &quick)) {
        failure why;
        size_t used = 0;
        json_t *value = parse_json_piece(text, size, &used, &why);
        insist(value && text + used == end && read_pair(root_field(value, NULL), &full, &why));
        insist(memcmp(&quick, &full, offsetof(shape_pair, swept) + sizeof full.swept) == 0);
        json_decref(value);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = input_as_text(data, size);
    check_quick_path_against_jansson(text, size);
    FILE *stream = fmemopen(text, size, "r");
    failure why;
    if (!read_pair_stream(stream, "pairs", check_answers, NULL, &why)) {
        check_refusal(&why, "pairs");
    }
    fclose(stream);
    free(text);
    return 0;
}
