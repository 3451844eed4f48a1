#include "scenes/files/json_text.h"

#include <stdlib.h>
#include <string.h>

#include "scenes/base/text.h"
#include "scenes/files/input_file.h"

size_t byte_order_mark_size(const char *text, size_t size) {
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

bool looks_like_utf16(const char *text, size_t size) {
    return memchr(text, '\0', size < 4 ? size : 4) != NULL;
}

static bool names_non_number(const char *complaint) {
    return strcasestr(complaint, "near 'nan'") || strcasestr(complaint, "near 'inf");
}

// Jansson's complaint in plainer words, without its place.
static bool fail_json(const char *text, size_t size, const json_error_t *error, failure *why) {
    const enum json_error_code code = json_error_code(error);
    if (code == json_error_invalid_utf8 || looks_like_utf16(text, size)) {
        return fail(why, "this is not UTF-8 text; save the file as UTF-8");
    }
    if (code == json_error_stack_overflow) {
        return fail(why, "arrays and objects are nested deeper than the limit of 2048");
    }
    if (code == json_error_out_of_memory || !error->text[0]) {
        return fail(why, "there is not enough memory to read this");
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

bool check_json_parts(const char *text, size_t size, failure *why) {
    size_t values = 1, containers = 0, depth = 0;
    bool quoted = false;
    for (size_t i = 0; i < size; i++) {
        const char byte = text[i];
        if (quoted || byte == '"') {
            i += quoted && byte == '\\';
            quoted ^= byte == '"';
        } else if (byte == '[' || byte == '{') {
            containers++;
            depth++;
        } else if (byte == ',' || byte == ']' || byte == '}') {
            values++;
            depth -= byte != ',' && depth > 0;
        }
        if (depth == 0 && (byte == '"' || values > 1)) {
            break;
        }
    }
    return (containers <= MAX_JSON_CONTAINERS && values <= MAX_JSON_VALUES) ||
           fail(why, "this holds more than the limit of %d arrays and objects, or %d values",
                MAX_JSON_CONTAINERS, MAX_JSON_VALUES);
}

json_t *parse_json_with(size_t flags, const char *name, const char *text, size_t size,
                        failure *why) {
    const size_t mark = byte_order_mark_size(text, size);
    if (size == mark) {
        fail(why, "%s: is empty; it must hold JSON", name);
        return NULL;
    }
    if (!check_json_parts(text, size, why)) {
        fail_at(why, "%s", name);
        return NULL;
    }
    json_error_t error;
    json_t *root = json_loadb(text + mark, size - mark, flags, &error);
    if (!root) {
        fail_json(text + mark, size - mark, &error, why);
        if (error.line < 0) {
            fail_at(why, "%s", name);
        } else {
            fail_at(why, "%s:%d:%d", name, error.line, error.column);
        }
    }
    return root;
}

json_t *parse_json(const char *name, const char *text, size_t size, failure *why) {
    return parse_json_with(JSON_REJECT_DUPLICATES, name, text, size, why);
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

json_t *parse_json_piece(const char *text, size_t size, size_t *used, failure *why) {
    const size_t flags =
        JSON_REJECT_DUPLICATES | JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK;
    *used = 0;
    if (!check_json_parts(text, size, why)) {
        return NULL;
    }
    json_error_t error;
    json_t *value = json_loadb(text, size, flags, &error);
    *used = (size_t)error.position;
    if (!value) {
        fail_json(text, size, &error, why);
    }
    return value;
}

bool fail_at_byte(const char *name, size_t first_line, const char *text, const char *at,
                  failure *why) {
    size_t line = first_line, column = 1;
    for (; text < at; text++) {
        const bool starts_character = ((unsigned char)*text & 0xc0) != 0x80;
        line += *text == '\n';
        column = *text == '\n' ? 1 : column + starts_character;
    }
    return fail_at(why, "%s:%zu:%zu", name, line, column);
}
