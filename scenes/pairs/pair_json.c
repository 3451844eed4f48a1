#include "scenes/pairs/pair_json.h"

#include "scenes/base/text.h"
#include "scenes/files/plain_json.h"
#include "scenes/files/shape_json.h"

// A shape may carry keys of the user's own, but a misnamed position or rotation would leave it at
// the default without a word.
static bool refuse_stand_in(const field *shape, const char *meant, size_t length, failure *why) {
    enum { MOST_SLIPS = 2 };
    static const char *const known[] = {SHAPE_KEYS, NULL};
    if (member(shape, meant).value) {
        return true;
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(shape->value, key, value) {
        size_t slips = 0;
        const char *nearest = nearest_name(key, known, &slips);
        const bool misspelt = slips <= MOST_SLIPS && strcmp(nearest, meant) == 0;
        if (misspelt || (slips > 0 && json_array_size(value) == length)) {
            return fail_field(*shape, why,
                              "has \"%s\" but no \"%s\"; rename it, or give both if it is your own",
                              excerpt_of(key).text, meant);
        }
    }
    return true;
}

static bool read_side(field at, hit_shape *shape, failure *why) {
    return read_shape(at, shape, why) && refuse_stand_in(&at, "position", 3, why) &&
           (shape->kind == HIT_SPHERE || refuse_stand_in(&at, "rotation", 4, why));
}

bool read_pair(field at, shape_pair *pair, failure *why) {
    const field motion = member(&at, "motion");
    *pair = (shape_pair){.swept = motion.value && !json_is_null(motion.value)};
    if (!json_is_object(at.value)) {
        return must_be(at, why, "an object with the shapes \"a\" and \"b\"");
    }
    return read_side(member(&at, "a"), &pair->a, why) &&
           read_side(member(&at, "b"), &pair->b, why) &&
           (!pair->swept || read_vec3(motion, &pair->motion, why));
}

static bool take_side(const char **at, hit_shape *shape) {
    plain_shape plain = plain_shape_start();
    return take_object(at, take_shape_member, &plain) && plain_shape_finish(&plain, shape);
}

static bool take_pair_member(const char **at, text_span key, void *context) {
    shape_pair *pair = context;
    if (span_is(key, "motion")) {
        pair->swept = *after_space(*at) != 'n';
        return pair->swept ? take_vec3(at, &pair->motion) : take_anything(at);
    }
    return span_is(key, "a")   ? take_side(at, &pair->a)
           : span_is(key, "b") ? take_side(at, &pair->b)
                               : take_anything(at);
}

bool take_pair(const char **at, shape_pair *pair) {
    *pair = (shape_pair){.a.kind = HIT_NO_SHAPE, .b.kind = HIT_NO_SHAPE};
    return take_object(at, take_pair_member, pair) && pair->a.kind != HIT_NO_SHAPE &&
           pair->b.kind != HIT_NO_SHAPE;
}

void print_pair(FILE *to, const shape_pair *pair) {
    fputs("{\"a\": {", to);
    print_shape_members(to, &pair->a);
    fputs("}, \"b\": {", to);
    print_shape_members(to, &pair->b);
    fputs("}", to);
    if (pair->swept) {
        fputs(", \"motion\": ", to);
        print_vec3(to, pair->motion);
    }
    fputs("}\n", to);
}
