#include "tests/fuzz/support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "scenes/allocate.h"
#include "scenes/text.h"

void abort_with(const char *claim, const char *file, int line) {
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, claim);
    abort();
}

char *input_as_text(const uint8_t *data, size_t size) {
    return memcpy(allocate(size + 1, 1), data, size);
}

const char *input_as_file(const uint8_t *data, size_t size) {
    static char path[32];
    static int file = -1;
    if (file < 0) {
        file = memfd_create("input", 0);
        snprintf(path, sizeof path, "/dev/fd/%d", file);
    }
    insist(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == (ssize_t)size);
    return path;
}

void check_refusal(const failure *why, const char *name) {
    char *safe = safe_text(why->message);
    const bool cut_short = strlen(why->message) == sizeof why->message - 1;
    if (strncmp(safe, name, strlen(name)) != 0 || !(cut_short || strcmp(safe, why->message) == 0)) {
        abort_with(safe, __FILE__, __LINE__);
    }
    free(safe);
}
