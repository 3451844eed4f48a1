#include "scenes/pairs/pair_file.h"

#include <errno.h>
#include <stdlib.h>

#include "scenes/base/allocate.h"
#include "scenes/files/json_text.h"
#include "scenes/files/plain_json.h"

typedef struct pair_reader {
    const char *name;
    size_t line; // the number of the one being read
    pair_sink *sink;
    void *context;
} pair_reader;

static bool read_line_in_full(const pair_reader *self, const char *line, const char *end,
                              shape_pair *pair, failure *why) {
    size_t used = 0;
    json_t *value = parse_json_piece(line, (size_t)(end - line), &used, why);
    if (!value) {
        if (after_space(line + used) == end) {
            const failure cause = *why;
            fail(why, "%s; each pair must be whole on one line", cause.message);
        }
        return fail_at_byte(self->name, self->line, line, line + used, why);
    }
    const bool valid = read_pair(root_field(value, NULL), pair, why);
    json_decref(value);
    if (!valid) {
        return fail_at(why, "%s:%zu", self->name, self->line);
    }
    const char *rest = after_space(line + used);
    if (rest != end) {
        fail(why, "more follows the pair; a line must hold one object and nothing else");
        return fail_at_byte(self->name, self->line, line, rest, why);
    }
    return true;
}

static bool read_line(pair_reader *self, const char *line, char *end, failure *why) {
    if (++self->line > MAX_PAIR_LINES) {
        return fail(why, "%s: has more than the limit of %d lines; split it", self->name,
                    MAX_PAIR_LINES);
    }
    *end = '\0';
    // Files that were joined together may have a mark on any line.
    line += byte_order_mark_size(line, (size_t)(end - line));
    if (after_space(line) == end) {
        return true;
    }
    shape_pair pair;
    const char *at = line;
    const bool plain = take_pair(&at, &pair) && after_space(at) == end;
    if (!plain && !read_line_in_full(self, line, end, &pair, why)) {
        return false;
    }
    self->sink(self->context, &pair);
    return true;
}

static bool refuse_long_line(const pair_reader *self, failure *why) {
    return fail(why, "%s:%zu: the line is longer than the limit of %zu MiB", self->name,
                self->line + 1, MAX_PAIR_LINE_BYTES / MEBIBYTES(1));
}

// A carriage return with no line feed after it ends a line too.
static void end_lines_at_returns(char *from, const char *last) {
    while ((from = memchr(from, '\r', (size_t)(last - from))) && ++from < last) {
        from[-1] = *from == '\n' ? '\r' : '\n';
    }
}

// Small enough that what was read is still in the cache when it is parsed.
enum { PIECE_BYTES = 1 << 16 };

static bool read_lines(pair_reader *self, FILE *stream, char *buffer, failure *why) {
    size_t held = 0; // the start of a line whose end has not been read
    size_t got = 0;
    while ((got = fread(buffer + held, 1, PIECE_BYTES, stream)) > 0) {
        char *line = buffer, *const last = buffer + held + got;
        char *from = buffer + held - (held > 0); // the last piece may have ended with a return
        end_lines_at_returns(from, last);
        for (char *end; (end = memchr(from, '\n', (size_t)(last - from))); from = line = end + 1) {
            if ((size_t)(end - line) > MAX_PAIR_LINE_BYTES) {
                return refuse_long_line(self, why);
            }
            if (!read_line(self, line, end, why)) {
                return false;
            }
        }
        held = (size_t)(last - line);
        if (held > MAX_PAIR_LINE_BYTES) {
            return refuse_long_line(self, why);
        }
        memmove(buffer, line, held);
    }
    if (ferror(stream)) {
        return fail(why, "%s: cannot be read: %s", self->name, strerror(errno));
    }
    return held == 0 || read_line(self, buffer, buffer + held, why);
}

bool read_pair_stream(FILE *stream, const char *name, pair_sink *sink, void *context,
                      failure *why) {
    pair_reader self = {.name = name, .sink = sink, .context = context};
    char *buffer = reallocate(NULL, MAX_PAIR_LINE_BYTES + PIECE_BYTES, 1);
    const bool valid = read_lines(&self, stream, buffer, why);
    free(buffer);
    return valid;
}

bool read_pair_file(const char *path, pair_sink *sink, void *context, failure *why) {
    FILE *stream = input_open(path, why);
    if (!stream) {
        return false;
    }
    const bool valid = read_pair_stream(stream, input_name(path), sink, context, why);
    fclose(stream);
    return valid;
}
