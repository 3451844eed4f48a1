#include <stdlib.h>
#include <string.h>

#include "bench/peers/peer_table.h"
#include "bench/peers/twins.h"
#include "tests/cli/program.h"

// A time of zero makes a row that failed.
static result_row *add_row(results *run, const char *case_name, const char *backend, double ns) {
    result_row like = {.size = 1000, .threads_asked = 1, .threads = 1, .items = 1};
    snprintf(like.case_name, sizeof like.case_name, "%s", case_name);
    snprintf(like.backend, sizeof like.backend, "%s", backend);
    result_row *row = results_add_row(run, &like);
    if (ns > 0) {
        result_add_sample(row, (result_sample){1, ns, ns});
    }
    return row;
}

static void add_pair_peer(results *run, const char *case_name, const char *peer, double ns,
                          double disagree, bool extra_work) {
    result_row *row = add_row(run, case_name, peer, ns);
    row->peer = true;
    row->figures[0] = (result_figure){FIGURE_DISAGREE, disagree};
    row->figures[1] = (result_figure){FIGURE_NORMALS_DISAGREE, disagree / 1000};
    row->figures[2] = (result_figure){FIGURE_EXTRA_WORK, extra_work};
    row->figure_count = 3;
}

// Frees the results. Runs of spaces become one.
static const char *printed(results *run) {
    static char text[4096];
    memset(text, 0, sizeof text);
    FILE *to = fmemopen(text, sizeof text - 1, "w");
    print_peer_table(run, to);
    fclose(to);
    results_free(run);
    char *end = text;
    for (const char *at = text; *at; at++) {
        if (at[0] != ' ' || at[1] != ' ') {
            *end++ = *at;
        }
    }
    *end = '\0';
    return text;
}

static void ratios_are_to_the_fastest_peer_that_ran(void **unused) {
    (void)unused;
    results run = {0};
    add_row(&run, "contact/obb_obb", "scalar", 50);
    add_row(&run, "contact/obb_obb", "avx2", 5);
    add_pair_peer(&run, "contact/obb_obb", "box3d", 0, 0, true);
    add_pair_peer(&run, "contact/obb_obb", "bullet", 300, 0, true);
    add_pair_peer(&run, "contact/obb_obb", "ode", 200, 2000, true);
    add_row(&run, "sweep/obb_obb", "scalar", 40);
    add_row(&run, "sweep/obb_obb", "avx2", 4);
    add_pair_peer(&run, "sweep/obb_obb", "jolt", 10, 0, false);
    add_row(&run, "step/gas", "scalar", 100);
    add_row(&run, "step/gas", "avx2", 1);
    add_row(&run, "step/gas", "jolt", 900)->peer = true;
    add_row(&run, "slide", "scalar", 1);

    const char *text = printed(&run);
    assert_contains(text, "contact/obb_obb 1,000 1 ode* 200 4.00× 40.0×\n");
    assert_contains(text, "sweep/obb_obb 1,000 1 jolt 10.0 0.250× 2.50×\n");
    assert_contains(text, "step/gas 1,000 1 jolt 900 9.00× 900×\n");
    assert_contains(text, "geometric mean of 2 1,000 1 1.00× 10.0×\n");
    assert_contains(text, "contact/obb_obb 1,000 1 0* 2,000+2* -\n");
    assert_null(strstr(text, "slide"));
    assert_null(strstr(text, "box3d"));
}

static void a_missing_time_leaves_no_mean(void **unused) {
    (void)unused;
    results run = {0};
    add_row(&run, "contact/obb_obb", "avx2", 5);
    add_pair_peer(&run, "contact/obb_obb", "ode", 200, 0, false);
    add_row(&run, "sweep/obb_obb", "avx2", 0);
    add_pair_peer(&run, "sweep/obb_obb", "jolt", 10, 0, false);
    assert_contains(printed(&run), "geometric mean of 2 1,000 1 -\n");
}

static void nothing_is_printed_without_peers(void **unused) {
    (void)unused;
    results run = {0};
    add_row(&run, "slide", "scalar", 1);
    assert_string_equal(printed(&run), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ratios_are_to_the_fastest_peer_that_ran),
        cmocka_unit_test(a_missing_time_leaves_no_mean),
        cmocka_unit_test(nothing_is_printed_without_peers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
