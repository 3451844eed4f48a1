// Opens a report in Chromium. Skipped where there is none on the PATH.
#include <stdlib.h>
#include <unistd.h>

#include "scenes/base/allocate.h"
#include "scenes/files/input_file.h"
#include "tests/cli/program.h"
#include "tests/report/made_up_run.h"

static int write_probed_page(void **state) {
    (void)state;
    save_fleet("fleet", "</title><img src=x> \"é\" {}", "</script><script>x()</script>/'><img>");
    const outcome report = run_hitbench("report", "fleet", "--out", "-");
    assert_exit(report, 0);
    file_bytes probe;
    failure why;
    assert_true(read_file(SOURCE_DIR "/tests/report/probe.js", MEBIBYTES(1), &probe, &why));
    char *page = format_text("%s<script>%s</script>", report.out, probe.bytes);
    scratch_write("page.html", page);
    free(page);
    free(probe.bytes);
    return 0;
}

static void check_at_width(int width) {
    if (hitbench_is_emulated() || system("command -v chromium >/dev/null") != 0) {
        skip();
    }
    assert_int_equal(setenv("SCRATCH", scratch_path("."), 1), 0);
    char *browse = format_text(
        "cd \"$SCRATCH\" && timeout 120 chromium --headless --disable-gpu --disable-quic "
        "--no-first-run --disable-background-networking --disable-component-update --disable-sync "
        "--disable-dev-shm-usage --user-data-dir=profile --window-size=%d,900 %s "
        "--dump-dom \"file://$PWD/page.html\" >found.txt 2>log.txt",
        width, geteuid() == 0 ? "--no-sandbox" : "");
    const int status = system(browse);
    free(browse);
    if (status != 0) {
        fail_msg("chromium failed: %s", scratch_read("log.txt"));
    }
    assert_contains(scratch_read("found.txt"),
                    "sections: backends sizes threads peers machines history; undrawn: 0; "
                    "overflows: false; requests: 0; injected: 0; first bar: 5.3333; "
                    "processor: &lt;/title&gt;&lt;img src=x&gt; \"é\" {}");
}

static void charts_are_drawn_in_a_wide_window(void **state) {
    (void)state;
    check_at_width(1400);
}

static void charts_are_drawn_in_a_narrow_window(void **state) {
    (void)state;
    check_at_width(500);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(charts_are_drawn_in_a_wide_window),
                                       cmocka_unit_test(charts_are_drawn_in_a_narrow_window)};
    return cmocka_run_group_tests(tests, write_probed_page, NULL);
}
