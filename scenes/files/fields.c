#include "scenes/files/fields.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "scenes/base/text.h"

field root_field(json_t *value, const char *file_name) {
    return (field){.value = value, .key = file_name};
}

field member(const field *object, const char *key) {
    return (field){.value = json_object_get(object->value, key), .parent = object, .key = key};
}

field element(const field *array, size_t index) {
    return (field){.value = json_array_get(array->value, index), .parent = array, .index = index};
}

// Puts the field's path in front of the message, innermost step first.
static bool prepend_path(const field *at, failure *why) {
    if (!at->parent) {
        const failure rest = *why;
        fail(why, "the top level%s", rest.message);
    }
    for (; at->parent; at = at->parent) {
        const failure rest = *why;
        if (at->key) {
            const char *dot = at->parent->parent ? "." : "";
            fail(why, "%s%s%s", dot, excerpt_of(at->key).text, rest.message);
        } else {
            fail(why, "[%zu]%s", at->index, rest.message);
        }
    }
    return at->key ? fail_at(why, "%s", at->key) : false;
}

bool fail_field(field at, failure *why, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    why->message[0] = ' ';
    vsnprintf(why->message + 1, sizeof why->message - 1, format, arguments);
    va_end(arguments);
    return prepend_path(&at, why);
}

static failure describe(const json_t *value) {
    failure words;
    if (json_is_string(value)) {
        fail(&words, "\"%s\"", excerpt_of(json_string_value(value)).text);
    } else if (json_is_number(value)) {
        fail(&words, "%.15g", json_number_value(value));
    } else if (json_is_array(value)) {
        fail(&words, "an array of %zu", json_array_size(value));
    } else if (json_is_boolean(value)) {
        fail(&words, json_is_true(value) ? "true" : "false");
    } else {
        fail(&words, json_is_object(value) ? "an object" : value ? "null" : "missing");
    }
    return words;
}

bool must_be(field at, failure *why, const char *format, ...) {
    failure right;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(right.message, sizeof right.message, format, arguments);
    va_end(arguments);
    return fail_field(at, why, "is %s; it must be %s", describe(at.value).message, right.message);
}

bool require(field at, failure *why) { return at.value || fail_field(at, why, "is missing"); }

bool is_among(const char *key, const char *const *names) {
    while (*names && strcmp(key, *names) != 0) {
        names++;
    }
    return *names != NULL;
}

static bool refuse_key(field at, const char *key, const char *const *known, failure *why) {
    size_t slips = 0;
    const char *nearest = *known ? nearest_name(key, known, &slips) : "";
    const bool close = slips <= strlen(key) / 2;
    return fail_field(at, why, "has the unknown key \"%s\"; %s \"%s\"%s", excerpt_of(key).text,
                      close ? "did you mean" : "the nearest known one is", nearest,
                      close ? "?" : "");
}

bool read_object(field at, const char *const *known, failure *why) {
    if (at.value && !json_is_object(at.value)) {
        return must_be(at, why, "an object");
    }
    for (void *entry = known ? json_object_iter(at.value) : NULL; entry;
         entry = json_object_iter_next(at.value, entry)) {
        const char *key = json_object_iter_key(entry);
        if (!is_among(key, known)) {
            return refuse_key(at, key, known, why);
        }
    }
    return true;
}

bool read_array(field at, size_t limit, size_t *count, failure *why) {
    *count = 0;
    if (at.value && !json_is_array(at.value)) {
        return must_be(at, why, "an array");
    }
    if (json_array_size(at.value) > limit) {
        return must_be(at, why, "no longer than the limit of %zu", limit);
    }
    *count = json_array_size(at.value);
    return true;
}

bool read_bool(field at, bool *value, failure *why) {
    if (!json_is_boolean(at.value)) {
        return !at.value || must_be(at, why, "true or false");
    }
    *value = json_is_true(at.value);
    return true;
}

bool read_string(field at, const char **value, failure *why) {
    if (!json_is_string(at.value)) {
        return !at.value || must_be(at, why, "a string");
    }
    *value = json_string_value(at.value);
    return true;
}

bool read_choice(field at, const char *const *names, int *index, failure *why) {
    if (!at.value) {
        return true;
    }
    for (int i = 0; json_is_string(at.value) && names[i]; i++) {
        if (strcasecmp(json_string_value(at.value), names[i]) == 0) {
            *index = i;
            return true;
        }
    }
    failure list = {""};
    for (int i = 0; names[i]; i++) {
        const failure start = list;
        fail(&list, "%s%s\"%s\"", start.message,
             i == 0         ? ""
             : names[i + 1] ? ", "
                            : " or ",
             names[i]);
    }
    return must_be(at, why, "%s", list.message);
}

bool read_integer(field at, int64_t low, int64_t high, int64_t *value, failure *why) {
    if (!at.value) {
        return true;
    }
    const double real = json_real_value(at.value);
    const bool whole_real = json_is_real(at.value) && real == floor(real) && fabs(real) < 0x1p63;
    const int64_t number = whole_real ? (int64_t)real : json_integer_value(at.value);
    if (!(whole_real || json_is_integer(at.value)) || number < low || number > high) {
        return must_be(at, why, "a whole number from %" PRId64 " to %" PRId64, low, high);
    }
    *value = number;
    return true;
}

static bool refuse_number(field at, double low, double high, failure *why) {
    if (!json_is_number(at.value)) {
        return must_be(at, why, "a number");
    }
    if (json_number_value(at.value) > high) {
        return must_be(at, why, "%.7g or less", high);
    }
    return low == FLT_MIN || low == DBL_MIN ? must_be(at, why, "more than 0")
                                            : must_be(at, why, "%.7g or more", low);
}

bool read_double(field at, double low, double high, double *value, failure *why) {
    const double number = json_number_value(at.value);
    if (!json_is_number(at.value) || number < low || number > high) {
        return !at.value || refuse_number(at, low, high, why);
    }
    *value = number;
    return true;
}

bool read_float(field at, float low, float high, float *value, failure *why) {
    // Rounding first lets a bound such as 0.001F accept "0.001".
    const float number = (float)json_number_value(at.value);
    if (!json_is_number(at.value) || number < low || number > high) {
        return !at.value || refuse_number(at, low, high, why);
    }
    *value = number;
    return true;
}

bool read_floats(field at, size_t count, float low, float high, float *values, failure *why) {
    if (!json_is_array(at.value) || json_array_size(at.value) != count) {
        return !at.value || must_be(at, why, "an array of %zu numbers", count);
    }
    for (size_t i = 0; i < count; i++) {
        if (!read_float(element(&at, i), low, high, &values[i], why)) {
            return false;
        }
    }
    return true;
}

bool read_version(field at, int newest, int *version, failure *why) {
    if (json_number_value(at.value) > newest) {
        return fail_field(at, why, "is %s, but this hitbench reads up to %d; use a newer release",
                          describe(at.value).message, newest);
    }
    int64_t number = *version;
    const bool valid = read_integer(at, 1, newest, &number, why);
    *version = (int)number;
    return valid;
}
