#include "scenes/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "scenes/base/allocate.h"

static bool steers_terminal(int32_t code) {
    const utf8proc_property_t *property = utf8proc_get_property(code);
    switch (property->bidi_class) {
    case UTF8PROC_BIDI_CLASS_LRE:
    case UTF8PROC_BIDI_CLASS_LRO:
    case UTF8PROC_BIDI_CLASS_LRI:
    case UTF8PROC_BIDI_CLASS_RLE:
    case UTF8PROC_BIDI_CLASS_RLO:
    case UTF8PROC_BIDI_CLASS_RLI:
    case UTF8PROC_BIDI_CLASS_FSI:
    case UTF8PROC_BIDI_CLASS_PDF:
    case UTF8PROC_BIDI_CLASS_PDI:
        return true;
    default:
        return property->category == UTF8PROC_CATEGORY_CC ||
               property->category == UTF8PROC_CATEGORY_ZL ||
               property->category == UTF8PROC_CATEGORY_ZP;
    }
}

typedef struct spelling {
    char text[12];
} spelling;

// Spells the character at *text and moves past it.
static spelling spell_next(const char **text) {
    spelling safe = {{0}};
    int32_t code = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate((const uint8_t *)*text, (utf8proc_ssize_t)strnlen(*text, 4), &code);
    if (length < 0) {
        snprintf(safe.text, sizeof safe.text, "\\x%02x", (unsigned char)**text);
    } else if (steers_terminal(code)) {
        snprintf(safe.text, sizeof safe.text, "\\u%04x", (unsigned)code);
    } else {
        memcpy(safe.text, *text, (size_t)length);
    }
    *text += length < 0 ? 1 : length;
    return safe;
}

void print_safely(FILE *to, const char *text) {
    char *safe = safe_text(text);
    fputs(safe, to);
    free(safe);
}

char *safe_text(const char *text) {
    char *safe = allocate(strlen(text) + 1, sizeof "\\u0000");
    for (char *end = safe; *text;) {
        end = stpcpy(end, spell_next(&text).text);
    }
    return safe;
}

excerpt excerpt_of(const char *text) {
    excerpt cut = {{0}};
    char *end = cut.text;
    while (*text && end < cut.text + sizeof cut.text - sizeof(spelling) - sizeof "...") {
        end = stpcpy(end, spell_next(&text).text);
    }
    stpcpy(end, *text ? "..." : "");
    return cut;
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Letters added, dropped, changed or swapped with a neighbour, within the start of each word.
static size_t slips_between(const char *a, const char *b) {
    enum { LONGEST = 40 };
    const size_t rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST);
    uint8_t slips[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = smaller(smaller(slips[i - 1][j], slips[i][j - 1]) + 1,
                               slips[i - 1][j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0U : 1U));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                best = smaller(best, slips[i - 2][j - 2] + 1U);
            }
            slips[i][j] = (uint8_t)best;
        }
    }
    return slips[rows][columns];
}

const char *nearest_name(const char *word, const char *const *names, size_t *slips) {
    const char *nearest = NULL;
    size_t fewest = SIZE_MAX;
    for (; *names; names++) {
        const size_t count = slips_between(word, *names);
        if (count < fewest) {
            fewest = count;
            nearest = *names;
        }
    }
    if (slips) {
        *slips = fewest;
    }
    return nearest;
}

bool has_suffix(const char *name, const char *suffix) {
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, suffix) == 0;
}
