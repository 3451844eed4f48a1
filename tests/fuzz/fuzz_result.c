#include <math.h>
#include <string.h>

#include "bench/report/results.h"
#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = input_as_file(data, size);
    results read = {0};
    failure why;
    if (!results_read_file(path, &read, &why)) {
        check_refusal(&why, path);
        return 0;
    }
    // Every later figure is made from these.
    for (const result_row *row = read.rows; row != read.rows + read.row_count; row++) {
        insist(results_find(&read, row) == row);
        insist(row->sample_count == 0 || result_ns_per_item(row) > 0);
        insist(isfinite(result_ns_per_item(row)) && isfinite(result_noise(row)));
    }
    results_free(&read);
    return 0;
}
