#include "scenes/files/plain_json.h"

#include <jansson.h>
#include <math.h>
#include <utf8proc.h>

#include "scenes/base/allocate.h"
#include "scenes/base/decimal.h"

// Of the escape at `text`; negative unless it is one that needs no further check.
static int escape_length(const char *text) {
    if (text[1] != 'u') {
        return text[1] && strchr("\"\\/bfnrt", text[1]) ? 2 : -1;
    }
    const bool surrogate = (text[2] == 'd' || text[2] == 'D') && text[3] >= '8';
    const bool whole = strspn(text + 2, "0123456789abcdefABCDEF") >= 4;
    return whole && !surrogate && strncmp(text + 2, "0000", 4) != 0 ? 6 : -1;
}

static inline bool take_quoted(const char **at, text_span *string, bool allow_escapes) {
    if (!take_byte(at, '"')) {
        return false;
    }
    const uint8_t *next = (const uint8_t *)*at;
    while (*next != '"') {
        int32_t code = 0;
        utf8proc_ssize_t length = *next < 0x80 ? 1 : utf8proc_iterate(next, -1, &code);
        if (*next == '\\') {
            length = allow_escapes ? escape_length((const char *)next) : -1;
        }
        if (*next < ' ' || length < 0) {
            return false;
        }
        next += length;
    }
    *string = (text_span){*at, (size_t)((const char *)next - *at)};
    *at += string->length + 1;
    return true;
}

bool take_string(const char **at, text_span *string) { return take_quoted(at, string, true); }

char *text_of_string(text_span string) {
    if (!memchr(string.start, '\\', string.length)) {
        return allocated(strndup(string.start, string.length));
    }
    json_t *value =
        allocated(json_loadb(string.start - 1, string.length + 2, JSON_DECODE_ANY, NULL));
    char *text = allocated(strdup(json_string_value(value)));
    json_decref(value);
    return text;
}

static bool take_word(const char **at, const char *word) {
    *at = after_space(*at);
    const bool found = strncmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

bool take_bool(const char **at, bool *value) {
    *value = take_word(at, "true");
    return *value || take_word(at, "false");
}

bool take_float(const char **at, float *value) {
    const char *end = scan_float(after_space(*at), value);
    *at = end ? end : *at;
    return end != NULL;
}

static bool take_xyz(const char **at, float *x, float *y, float *z) {
    return take_byte(at, '[') && take_float(at, x) && take_byte(at, ',') && take_float(at, y) &&
           take_byte(at, ',') && take_float(at, z);
}

bool take_vec3(const char **at, hit_vec3 *vector) {
    return take_xyz(at, &vector->x, &vector->y, &vector->z) && take_byte(at, ']') &&
           hit_vec3_check(*vector) == HIT_OK;
}

static bool take_rotation(const char **at, hit_quat *rotation) {
    return take_xyz(at, &rotation->x, &rotation->y, &rotation->z) && take_byte(at, ',') &&
           take_float(at, &rotation->w) && take_byte(at, ']') &&
           hit_rotation_check(*rotation) == HIT_OK;
}

static bool is_repeat(const text_span *keys, size_t last) {
    for (size_t i = 0; i < last; i++) {
        if (keys[i].length == keys[last].length && keys[i].start[0] == keys[last].start[0] &&
            memcmp(keys[i].start, keys[last].start, keys[i].length) == 0) {
            return true;
        }
    }
    return false;
}

bool take_object(const char **at, member_taker *take_member, void *context) {
    enum { MOST_KEYS = 32 };
    text_span keys[MOST_KEYS];
    size_t count = 0;
    if (!take_byte(at, '{')) {
        return false;
    }
    for (; !take_byte(at, '}'); count++) {
        if (count == MOST_KEYS || (count > 0 && !take_byte(at, ',')) ||
            !take_quoted(at, &keys[count], false) || is_repeat(keys, count) ||
            !take_byte(at, ':') || !take_member(at, keys[count], context)) {
            return false;
        }
    }
    return true;
}

// `depth` points at how many arrays and objects enclose the value.
static bool take_nested(const char **at, text_span key, void *depth) {
    enum { DEEPEST = 8 };
    int inner = *(int *)depth + 1;
    bool flag = false;
    float number = 0;
    *at = after_space(*at);
    switch (**at) {
    case '"':
        return take_string(at, &key);
    case '{':
        return inner <= DEEPEST && take_object(at, take_nested, &inner);
    case '[':
        ++*at;
        for (bool first = true; !take_byte(at, ']'); first = false) {
            if (inner > DEEPEST || !(first || take_byte(at, ',')) ||
                !take_nested(at, key, &inner)) {
                return false;
            }
        }
        return true;
    default:
        return take_float(at, &number) || take_word(at, "null") || take_bool(at, &flag);
    }
}

bool take_anything(const char **at) { return take_nested(at, (text_span){0}, &(int){0}); }

// A size that is never read stays NaN, which the library's check refuses.
plain_shape plain_shape_start(void) {
    return (plain_shape){.read = {.rotation = {0, 0, 0, 1},
                                  .radius = NAN,
                                  .half_length = NAN,
                                  .half_extents = {NAN, NAN, NAN}}};
}

static bool take_kind(const char **at, plain_shape *self) {
    text_span name;
    if (!take_string(at, &name)) {
        return false;
    }
    for (hit_shape_kind kind = HIT_SPHERE; kind <= HIT_NO_SHAPE && !self->has_kind; kind++) {
        const char *known = hit_shape_kind_name(kind);
        self->has_kind =
            name.length == strlen(known) && strncasecmp(name.start, known, name.length) == 0;
        self->read.kind = kind;
    }
    return self->has_kind;
}

bool take_shape_member(const char **at, text_span key, void *shape) {
    plain_shape *self = shape;
    return span_is(key, "shape")          ? take_kind(at, self)
           : span_is(key, "position")     ? take_vec3(at, &self->read.position)
           : span_is(key, "rotation")     ? take_rotation(at, &self->read.rotation)
           : span_is(key, "radius")       ? take_float(at, &self->read.radius)
           : span_is(key, "half_length")  ? take_float(at, &self->read.half_length)
           : span_is(key, "half_extents") ? take_vec3(at, &self->read.half_extents)
                                          : false;
}

bool plain_shape_finish(const plain_shape *self, hit_shape *shape) {
    const hit_shape_kind kind = self->read.kind;
    *shape = self->read;
    shape->radius = kind == HIT_SPHERE || kind == HIT_CAPSULE ? shape->radius : 0;
    shape->half_length = kind == HIT_CAPSULE ? shape->half_length : 0;
    shape->half_extents = kind == HIT_OBB ? shape->half_extents : (hit_vec3){0};
    return self->has_kind && hit_shape_check(shape) == HIT_OK;
}
