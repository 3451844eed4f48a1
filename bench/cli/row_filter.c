#include "bench/cli/row_filter.h"

#include <stdlib.h>
#include <string.h>

#include "scenes/allocate.h"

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

static bool allows_number(char *const *lists, size_t number) {
    char digits[24];
    snprintf(digits, sizeof digits, "%zu", number);
    return !lists || list_has(lists, digits);
}

bool row_filter_passes(const row_filter *self, const result_row *row) {
    const selectors *chosen = self->chosen;
    return regexec(&self->names, row->case_name, 0, NULL, 0) == 0 &&
           (!chosen->backends || list_has(chosen->backends, row->backend)) &&
           allows_number(chosen->sizes, row->size) &&
           allows_number(chosen->threads, (size_t)row->threads_asked);
}
