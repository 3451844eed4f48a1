#include "bench/cli/row_filter.h"

#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"

struct row_filter {
    const selectors *chosen;
    regex_t names;
};

row_filter *row_filter_new(const selectors *chosen, failure *why) {
    row_filter *self = allocate(1, sizeof *self);
    self->chosen = chosen;
    if (!selectors_filter(chosen, &self->names, why)) {
        free(self);
        return NULL;
    }
    return self;
}

void row_filter_free(row_filter *self) {
    if (self) {
        regfree(&self->names);
        free(self);
    }
}

bool list_has(char *const *lists, const char *word) {
    for (; lists && *lists; lists++) {
        for (const char *item = *lists; *(item += strspn(item, ", "));) {
            const size_t length = strcspn(item, ",");
            if (length == strlen(word) && strncasecmp(item, word, length) == 0) {
                return true;
            }
            item += length;
        }
    }
    return false;
}

static bool has_number(char *const *lists, size_t number) {
    char digits[24];
    snprintf(digits, sizeof digits, "%zu", number);
    return list_has(lists, digits);
}

typedef bool list_test(char *const *lists, const result_row *row);

static bool has_backend(char *const *lists, const result_row *row) {
    return list_has(lists, row->backend);
}

static bool has_size(char *const *lists, const result_row *row) {
    return has_number(lists, row->size);
}

static bool has_threads(char *const *lists, const result_row *row) {
    return has_number(lists, (size_t)row->threads_asked);
}

bool row_filter_passes(const row_filter *self, const result_row *row) {
    const selectors *chosen = self->chosen;
    return regexec(&self->names, row->case_name, 0, NULL, 0) == 0 &&
           (!chosen->backends || has_backend(chosen->backends, row)) &&
           (!chosen->sizes || has_size(chosen->sizes, row)) &&
           (!chosen->threads || has_threads(chosen->threads, row));
}

static bool any_row_has(char *item, list_test *has, const results *runs, size_t run_count) {
    for (const results *run = runs; run < runs + run_count; run++) {
        for (size_t i = 0; i < run->row_count; i++) {
            if (has((char *[]){item, NULL}, &run->rows[i])) {
                return true;
            }
        }
    }
    return false;
}

static bool check_list(const char *option, char *const *lists, list_test *has, const results *runs,
                       size_t run_count, failure *why) {
    bool fine = true;
    for (; fine && lists && *lists; lists++) {
        char *copy = allocated(strdup(*lists)), *rest = copy;
        for (char *item = NULL; fine && (item = strsep(&rest, ","));) {
            fine = any_row_has(item, has, runs, run_count) ||
                   fail(why, "%s \"%s\" matches no row of the result files", option, item);
        }
        free(copy);
    }
    return fine;
}

bool check_lists_match(const selectors *chosen, const results *runs, size_t run_count,
                       failure *why) {
    return check_list("--backend", chosen->backends, has_backend, runs, run_count, why) &&
           check_list("--size", chosen->sizes, has_size, runs, run_count, why) &&
           check_list("--threads", chosen->threads, has_threads, runs, run_count, why);
}
