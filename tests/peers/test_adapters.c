// The real engines, through the program. Those that were not built must be refused.
#include <stdio.h>
#include <string.h>

#include "bench/peers/twins.h"
#include "bench/report/results.h"
#include "tests/cli/program.h"

static bool was_built(const char *peer) {
    json_t *info = json_loads(run_hitbench("info", "--json").out, 0, NULL);
    const json_t *peers = json_object_get(info, "peers");
    assert_true(json_is_array(peers));
    bool found = false;
    for (size_t i = 0; i < json_array_size(peers); i++) {
        found |= strcmp(json_string_value(json_array_get(peers, i)), peer) == 0;
    }
    json_decref(info);
    return found;
}

static double figure_of(const result_row *row, const char *name) {
    const double *value = result_figure_value(row, name);
    assert_non_null(value);
    return *value;
}

// The share of answers that docs/peers.md explains. A wrong axis or sign spoils far more.
static double known_disagreement(const result_row *row) {
    const char *name = row->case_name;
    if (strncmp(name, "sweep/", strlen("sweep/")) == 0) {
        bool ray = !strcmp(name, "sweep/sphere_sphere") || !strcmp(name, "sweep/sphere_capsule");
        return !strcmp(row->backend, "box3d") && !ray ? 0.6 : 0.05;
    }
    return strncmp(name, "contact/", strlen("contact/")) == 0 && strstr(name, "obb") ? 0.16 : 0.005;
}

static void check_row(const result_row *row) {
    assert_true(row->peer);
    assert_string_equal(row->error, "");
    if (result_figure_value(row, FIGURE_MEAN_OVERLAP_MM)) {
        assert_true(figure_of(row, "bodies_outside") == 0);
        assert_true(figure_of(row, "contacts_per_body") > 0.1);
        assert_true(figure_of(row, FIGURE_MEAN_OVERLAP_MM) < 40);
        return;
    }
    const double *normals = result_figure_value(row, FIGURE_NORMALS_DISAGREE);
    double differ = figure_of(row, FIGURE_DISAGREE) + (normals ? *normals : 0);
    if (differ > known_disagreement(row) * figure_of(row, FIGURE_CHECKED)) {
        fail_msg("%s: %g answers differ", result_row_name(row).text, differ);
    }
}

static void each_peer_agrees_with_us_or_is_refused(void **unused) {
    (void)unused;
    for (size_t peer = 0; peer < PEER_COUNT; peer++) {
        outcome result = run_hitbench("run", "--backend", peer_names[peer], "--size", "301",
                                      "--threads", "1", "--repetitions", "1", "--out", "peer.json");
        if (!was_built(peer_names[peer])) {
            assert_refused(result, "this build has no adapter");
            continue;
        }
        assert_exit(result, 0);
        results run = {0};
        failure why;
        assert_true(results_read_file(scratch_path("peer.json"), &run, &why));
        assert_true(run.row_count >= 4);
        for (size_t i = 0; i < run.row_count; i++) {
            assert_string_equal(run.rows[i].backend, peer_names[peer]);
            check_row(&run.rows[i]);
        }
        results_free(&run);
    }
}

static void peers_flag_shows_a_ratio_or_is_refused(void **unused) {
    (void)unused;
    bool any = false;
    for (size_t peer = 0; peer < PEER_COUNT; peer++) {
        any |= was_built(peer_names[peer]);
    }
    outcome result = run_hitbench("run", "--peers", "--filter", "contact/.*obb", "--size", "33",
                                  "--threads", "1", "--repetitions", "1", "--out", "all.json");
    if (any) {
        assert_exit(result, 0);
        assert_contains(result.out, "fastest peer");
        assert_null(strstr(result.err, "no peer runs"));
        result = run_hitbench("run", "--peers", "--filter", "slide", "--size", "33", "--out",
                              "all.json");
        assert_contains(result.err, "no peer runs these cases");
    } else {
        assert_refused(result, "--peers");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_peer_agrees_with_us_or_is_refused),
        cmocka_unit_test(peers_flag_shows_a_ratio_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
