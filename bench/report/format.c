#include "bench/report/format.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "bench/cli/command.h"
#include "scenes/base/allocate.h"
#include "scenes/base/text.h"

bool option_format(const char *text, output_format *format, failure *why) {
    static const char *const names[] = {"table", "markdown", "json"};
    for (output_format each = FORMAT_TABLE; text && each <= FORMAT_JSON; each++) {
        if (strcasecmp(text, names[each]) == 0) {
            *format = each;
            return true;
        }
    }
    return !text || fail(why, "--format is \"%s\"; it must be table, markdown or json", text);
}

bool option_percent(const char *option, const char *text, double *fraction, failure *why) {
    if (!text) {
        return true;
    }
    const size_t length = strlen(text), has_sign = length > 1 && text[length - 1] == '%';
    char *number = allocated(strndup(text, length - has_sign));
    double percent = 0;
    const bool fine = option_number(option, number, 0, 1000, &percent, why);
    free(number);
    if (!has_sign && percent > 0 && percent < 0.5) {
        warn_user("%s is in percent: %g means %g%%", option, percent, percent);
    }
    *fraction = percent / 100;
    return fine;
}

void print_and_free_table(table *rows, output_format format, FILE *to) {
    (format == FORMAT_MARKDOWN ? table_print_markdown : table_print)(rows, to);
    fputc('\n', to);
    table_free(rows);
}

void print_sentence(output_format format, FILE *to, const char *text_format, ...) {
    char sentence[2 * sizeof(failure)];
    va_list arguments;
    va_start(arguments, text_format);
    vsnprintf(sentence, sizeof sentence, text_format, arguments);
    va_end(arguments);
    char *safe = safe_text(sentence);
    if (format == FORMAT_MARKDOWN) {
        print_as_markdown(safe, to);
        fputs("\n\n", to);
    } else {
        fprintf(to, "%s\n", safe);
    }
    free(safe);
}

json_t *json_of_text(const char *text) {
    json_t *value = json_string(text);
    if (!value) {
        char *safe = safe_text(text);
        value = json_string(safe);
        free(safe);
    }
    return value;
}

void print_and_free_json(json_t *value, FILE *to) {
    json_dumpf(value, to, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    fputc('\n', to);
    json_decref(value);
}

number_text change_text(double ratio) {
    number_text result;
    // Adding zero turns -0.0 into +0.0.
    snprintf(result.text, sizeof result.text, "%+.1f%%", round((ratio - 1) * 1000) / 10 + 0.0);
    return result;
}
