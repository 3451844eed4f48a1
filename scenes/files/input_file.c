#include "scenes/files/input_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scenes/base/allocate.h"

static bool is_standard_input(const char *path) { return strcmp(path, "-") == 0; }

const char *input_name(const char *path) { return is_standard_input(path) ? "<stdin>" : path; }

FILE *input_open(const char *path, failure *why) {
    FILE *stream = is_standard_input(path) ? fdopen(dup(STDIN_FILENO), "rb") : fopen(path, "rbe");
    if (!stream) {
        fail(why, "%s: cannot be read: %s", input_name(path), strerror(errno));
    }
    return stream;
}

static bool refuse_size(size_t limit, failure *why) {
    return fail(why, "is larger than the limit of %g MiB", (double)limit / (double)MEBIBYTES(1));
}

static bool read_to_end(FILE *stream, size_t limit, file_bytes *file, failure *why) {
    enum { PIPE_BYTES = 1 << 16 };
    struct stat status;
    const bool sized = fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode);
    if (sized && (size_t)status.st_size > limit) {
        return refuse_size(limit, why);
    }
    // Asking for one byte more than there is finds the end.
    for (size_t room = sized ? (size_t)status.st_size + 1 : PIPE_BYTES;; room *= 2) {
        room = room > limit ? limit + 1 : room;
        file->bytes = reallocate(file->bytes, room + 1, 1);
        file->size += fread(file->bytes + file->size, 1, room - file->size, stream);
        file->bytes[file->size] = '\0';
        if (file->size > limit) {
            return refuse_size(limit, why);
        }
        if (file->size < room) {
            return !ferror(stream) || fail(why, "cannot be read: %s", strerror(errno));
        }
    }
}

bool read_file(const char *path, size_t limit, file_bytes *file, failure *why) {
    *file = (file_bytes){0};
    FILE *stream = input_open(path, why);
    if (!stream) {
        return false;
    }
    const bool whole = read_to_end(stream, limit, file, why);
    fclose(stream);
    if (!whole) {
        free(file->bytes);
        *file = (file_bytes){0};
        return fail_at(why, "%s", input_name(path));
    }
    return true;
}
