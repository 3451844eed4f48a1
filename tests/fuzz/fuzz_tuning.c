#include "bench/tune/tuning_file.h"
#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = input_as_file(data, size);
    tuning_file file;
    failure why;
    if (read_tuning_file(path, "a processor", &file, &why)) {
        insist(hit_tuning_check(&file.tuning) == HIT_OK);
    } else {
        check_refusal(&why, path);
    }
    return 0;
}
