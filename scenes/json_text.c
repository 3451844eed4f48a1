#include "scenes/json_text.h"

#include <stdlib.h>
#include <string.h>

#include "scenes/input_file.h"
#include "scenes/text.h"

size_t byte_order_mark_size(const char *text, size_t size) {
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static bool names_non_number(const char *complaint) {
    return strcasestr(complaint, "near 'nan'") || strcasestr(complaint, "near 'inf");
}

bool fail_json(const char *text, size_t size, const json_error_t *error, failure *why) {
    enum { UTF16_HAS_NUL_WITHIN = 4 };
    const enum json_error_code code = json_error_code(error);
    if (code == json_error_invalid_utf8 ||
        memchr(text, '\0', size < UTF16_HAS_NUL_WITHIN ? size : UTF16_HAS_NUL_WITHIN)) {
        return fail(why, "this is not UTF-8 text; save the file as UTF-8");
    }
    if (code == json_error_stack_overflow) {
        return fail(why, "arrays and objects are nested deeper than the limit of 2048");
    }
    if (code == json_error_null_character) {
        return fail(why, "a string holds \\u0000, which is not allowed");
    }
    const size_t at = (size_t)error->position;
    const bool minus_infinity = at <= size && size - at >= 3 && at > 0 && text[at - 1] == '-' &&
                                strncasecmp(text + at, "inf", 3) == 0;
    if (minus_infinity || names_non_number(error->text)) {
        return fail(why, "NaN and infinity are not allowed; numbers must be finite");
    }
    return fail(why, "not valid JSON: %s", excerpt_of(error->text).text);
}

json_t *parse_json(const char *name, const char *text, size_t size, failure *why) {
    const size_t mark = byte_order_mark_size(text, size);
    if (size == mark) {
        fail(why, "%s: is empty; it must hold JSON", name);
        return NULL;
    }
    json_error_t error;
    json_t *root = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &error);
    if (!root) {
        fail_json(text + mark, size - mark, &error, why);
        fail_at(why, "%s:%d:%d", name, error.line, error.column);
    }
    return root;
}

json_t *load_json(const char *path, size_t limit, failure *why) {
    file_bytes file;
    if (!read_file(path, limit, &file, why)) {
        return NULL;
    }
    json_t *root = parse_json(input_name(path), file.bytes, file.size, why);
    free(file.bytes);
    return root;
}
