// Stands in for libFuzzer: runs a target on the files that it is given.
#include <stdlib.h>

#include "scenes/files/input_file.h"
#include "tests/fuzz/support.h"

int main(int argc, char **argv) {
    insist(argc > 1);
    for (int i = 1; i < argc; i++) {
        file_bytes file;
        failure why;
        fprintf(stderr, "%s\n", argv[i]);
        insist(read_file(argv[i], MEBIBYTES(64), &file, &why));
        LLVMFuzzerTestOneInput((const uint8_t *)file.bytes, file.size);
        free(file.bytes);
    }
    return 0;
}
