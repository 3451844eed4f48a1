#include <stdlib.h>

#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = input_as_text(data, size);
    check_scene("avatar.vrm", text, size);
    free(text);
    return 0;
}
