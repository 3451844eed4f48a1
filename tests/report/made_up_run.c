#include "tests/report/made_up_run.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "scenes/base/allocate.h"
#include "tests/cli/program.h"

static void add_row(results *run, result_row like, const char *backend, int threads, double ns) {
    snprintf(like.backend, sizeof like.backend, "%s", backend);
    snprintf(like.digest, sizeof like.digest, "%s", like.peer ? "" : "00c0ffee00c0ffee");
    like.threads = like.threads_asked = threads;
    like.items = (double)like.size;
    result_row *row = results_add_row(run, &like);
    result_add_figure(row, "bytes_per_item", 96);
    for (int i = 0; i < 3; i++) {
        result_add_sample(row, (result_sample){1, ns * row->items, ns * row->items});
    }
}

static void add_case(results *run, const char *name, double speed_up) {
    for (size_t size = 4096; size <= 65536; size *= 16) {
        result_row like = {.size = size};
        snprintf(like.case_name, sizeof like.case_name, "%s", name);
        const double wide_ns = size == 65536 ? 80 / speed_up : 1;
        add_row(run, like, "scalar", 1, 80);
        add_row(run, like, "avx2", 1, wide_ns);
        add_row(run, like, "scalar", 2, 80 / 1.6);
        add_row(run, like, "avx2", 2, wide_ns / 1.6);
        like.peer = true;
        add_row(run, like, "jolt", 1, 200);
    }
}

results made_up_run(const char *processor, int day, const char *second_case) {
    results run = {0};
    results_set_context(&run,
                        json_pack("{si ss ss so so si s[{ss si si}]}", "format_version",
                                  RESULTS_VERSION, "processor", processor, "architecture", "x86_64",
                                  "date", json_sprintf("2025-01-%02dT00:00:00+00:00", day),
                                  "commit", json_sprintf("c0de%04d", day), "commit_time", day,
                                  "caches", "type", "Unified", "level", 2, "size", 960000));
    add_case(&run, "contact/obb_obb", 8);
    add_case(&run, second_case, 2);
    return run;
}

void slow_down(results *run, const char *backend, double factor) {
    for (result_row *row = run->rows; row < run->rows + run->row_count; row++) {
        for (size_t i = 0; i < row->sample_count && strcmp(row->backend, backend) == 0; i++) {
            row->samples[i].real_ns *= factor;
        }
    }
}

void save_run(results run, const char *name) {
    failure why;
    assert_true(results_write(&run, scratch_path(name), &why));
    results_free(&run);
}

void save_fleet(const char *name, const char *processor, const char *second_case) {
    enum { DAYS = 12, FIRST_SLOW_DAY = 7 };
    assert_int_equal(mkdir(scratch_path(name), 0700), 0);
    for (int day = 0; day <= DAYS; day++) {
        results run = made_up_run(day == 0 ? "Other" : processor, day, second_case);
        slow_down(&run, "avx2", day >= FIRST_SLOW_DAY ? 1.5 : 1);
        char *path = format_text("%s/%d.json", name, day);
        save_run(run, path);
        free(path);
    }
}
