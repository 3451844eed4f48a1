#include "bench/cases/golden.h"

#include <inttypes.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/cases/catalogue.h"
#include "scenes/base/allocate.h"
#include "scenes/files/input_file.h"
#include "scenes/files/output_file.h"

static const golden_row built_in[] = {
#include "golden_rows.inc"
    {NULL, 0, 0, 0}};

bool golden_covers(const bench_case *subject) { return catalogue_find(subject->name) == subject; }

const golden_row *golden_find(const bench_case *subject, size_t frames) {
    for (const golden_row *row = built_in; row->name; row++) {
        if (row->size == subject->verify_size && row->frames == frames &&
            strcmp(row->name, subject->name) == 0) {
            return row;
        }
    }
    return NULL;
}

typedef struct lines {
    char **texts;
    size_t count, capacity;
} lines;

static void add_line(lines *self, char *text) {
    self->texts = reserve(self->texts, &self->capacity, self->count + 1, sizeof *self->texts);
    self->texts[self->count++] = text;
}

static bool is_replaced(const char *line, const golden_row *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const size_t length = strlen(rows[i].name);
        if (strncmp(line, rows[i].name, length) == 0 && line[length] == ' ') {
            return true;
        }
    }
    return false;
}

static bool keep_other_lines(const char *path, const golden_row *rows, size_t count, lines *kept,
                             failure *why) {
    file_bytes file;
    if (!read_file(path, MEBIBYTES(16), &file, why)) {
        return false;
    }
    regex_t row;
    regcomp(&row, "^[^ ]+ +[0-9]+ +[0-9]+ +[0-9a-f]+$", REG_EXTENDED | REG_NOSUB);
    bool fine = true;
    char *rest = file.bytes, *line = NULL;
    for (size_t number = 1; fine && (line = strsep(&rest, "\n")); number++) {
        line[strcspn(line, "\r")] = '\0';
        if (line[0] && line[0] != '#' && !is_replaced(line, rows, count)) {
            fine = regexec(&row, line, 0, NULL, 0) == 0 ||
                   fail(why, "%s:%zu: a line of golden digests must be \"case size frames digest\"",
                        path, number);
            add_line(kept, format_text("%s", line));
        }
    }
    regfree(&row);
    free(file.bytes);
    return fine;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool write_lines(const char *path, lines all, failure *why) {
    output_file *file = output_open(path, why);
    if (!file) {
        return false;
    }
    qsort(all.texts, all.count, sizeof *all.texts, by_text);
    fputs("# case size frames digest\n", output_stream(file));
    for (size_t i = 0; i < all.count; i++) {
        fprintf(output_stream(file), "%s\n", all.texts[i]);
    }
    return output_commit(file, why);
}

bool golden_update(const char *path, const golden_row *rows, size_t count, failure *why) {
    lines all = {allocate(1, sizeof(char *)), 0, 1};
    for (size_t i = 0; i < count; i++) {
        const golden_row *row = &rows[i];
        add_line(&all, format_text("%s %zu %zu %016" PRIx64, row->name, row->size, row->frames,
                                   row->digest));
    }
    const bool fine = output_check(path, why) &&
                      (access(path, F_OK) != 0 || keep_other_lines(path, rows, count, &all, why)) &&
                      (count == 0 || write_lines(path, all, why));
    for (size_t i = 0; i < all.count; i++) {
        free(all.texts[i]);
    }
    free(all.texts);
    return fine;
}
