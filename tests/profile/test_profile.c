#include <linux/perf_event.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>

#include "bench/profile/profile_report.h"
#include "tests/cli/program.h"

static const stage_total *stage_named(const stage_totals *totals, const char *name) {
    for (size_t i = 0; i < totals->stage_count; i++) {
        if (strcmp(totals->stages[i].name, name) == 0) {
            return &totals->stages[i];
        }
    }
    fail_msg("no stage is named %s", name);
    return totals->stages;
}

//   time      0   1   3   5   6   7   9   10
//   thread 0      a   a   w   .   b
//   thread 1      a   b   w
static stage_totals two_threads(void) {
    const hit_span spans[] = {
        {"a", 0, 1, 5, 30, 32},
        {"a", 1, 1, 3, 18, 32},
        {"b", 1, 3, 5, 0, 0},
        {HIT_STAGE_WAITING, 0, 5, 6, 0, 0},
        {HIT_STAGE_WAITING, 1, 5, 6, 0, 0},
        {"b", 0, 7, 9, 0, 0},
    };
    stage_totals totals = {0};
    stages_add_frame(&totals, (frame_record){0, 10, spans, sizeof spans / sizeof *spans}, 2);
    return totals;
}

static void overlapping_stages_share_time_and_gaps_go_to_none(void **state) {
    (void)state;
    const stage_totals totals = two_threads();
    assert_true(stage_named(&totals, STAGE_CALLER)->seconds == 2);
    assert_true(stage_named(&totals, "a")->seconds == 3);
    assert_true(stage_named(&totals, "b")->seconds == 3);
    assert_true(stage_named(&totals, HIT_STAGE_WAITING)->seconds == 1);
    assert_true(stages_sum(&totals) == 9 && totals.whole == 10);
    assert_true(totals.serial == 4);
}

static void the_report_has_shares_occupancy_balance_and_counters(void **state) {
    (void)state;
    const case_profile made_up = {
        catalogue_find("step/gas"), 8, "scalar", 2, 1, .counted = {200, 500, NAN, 1},
        .stages = two_threads()};
    FILE *to = fopen(scratch_path("report"), "w");
    print_profiles(&made_up, 1, to);
    fclose(to);
    const char *text = scratch_read("report");
    assert_contains(text, "3.00 s   30.0%           75.0%         75.0%\n");
    assert_contains(text, "Serial fraction: 40.0%");
    assert_contains(text, "200           500              -          1.00                  2.50\n");
}

static void the_99th_percentile_is_the_nearest_rank(void **state) {
    (void)state;
    double seconds[200];
    for (int i = 0; i < 200; i++) {
        seconds[i] = 1 + (i * 77) % 200;
    }
    const frame_times times = frame_times_of(seconds, 200);
    assert_true(times.median == 100.5 && times.percentile_99 == 198 && times.worst == 200);
    assert_true(frame_times_of(seconds, 1).percentile_99 == 1);
}

enum { PAGES = 200, LARGEST_PAGE = 1 << 16 };

static void fault_pages(void) {
    char *memory = mmap(NULL, PAGES * LARGEST_PAGE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, PAGES * LARGEST_PAGE, MADV_NOHUGEPAGE);
    for (size_t page = 0; page < PAGES; page++) {
        *(volatile char *)&memory[page * LARGEST_PAGE] = 1;
    }
    munmap(memory, PAGES * LARGEST_PAGE);
}

// A software event takes the same path as a hardware one, and virtual machines have it too.
static void counters_sum_over_the_team_while_they_run(void **state) {
    (void)state;
    const counter_kind kinds[] = {{"faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
                                  {"none", PERF_TYPE_SOFTWARE, 1000}};
    failure why;
    assert_null(counters_open(&kinds[1], 1, 1, &why));
    counters *team = counters_open(kinds, 2, 2, &why);
    if (!team) {
        skip();
    }
    counters_run(team, true);
#pragma omp parallel num_threads(2)
    fault_pages();
    counters_run(team, false);
    const double counted = counters_total(team, 0);
    fault_pages();
    assert_true(counted >= 2 * PAGES && counters_total(team, 0) == counted);
    assert_true(isnan(counters_total(team, 1)));
    counters_close(team);
}

static double number_at(const json_t *object, const char *key) {
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static void a_scenes_profile_and_timeline_hold_every_frame(void **state) {
    (void)state;
    const outcome result = run_hitbench("profile", "crowd", "--size", "20", "--threads", "2",
                                        "--frames", "7", "--json", "--trace", "trace.json");
    assert_exit(result, 0);
    json_t *json = json_loads(result.out, 0, NULL);
    const json_t *profile = json_array_get(json_object_get(json, "profiles"), 0), *each = NULL;
    assert_true(number_at(profile, "frames") == 7 && number_at(profile, "threads") == 2);
    assert_true(number_at(profile, "serial_fraction") <= 1);
    size_t i = 0;
    double shares = 0;
    json_array_foreach(json_object_get(profile, "stages"), i, each) {
        shares += number_at(each, "share");
    }
    assert_true(shares > 0 && shares < 1.0001);
    assert_contains(result.out, "\"cloth\"");
    json_decref(json);

    json = json_loads(scratch_read("trace.json"), 0, NULL);
    size_t frames = 0, slices = 0;
    double begin = 0, end = 0;
    json_array_foreach(json_object_get(json, "traceEvents"), i, each) {
        if (strcmp(json_string_value(json_object_get(each, "name")), "frame") == 0) {
            begin = number_at(each, "ts");
            end = begin + number_at(each, "dur");
            frames++;
        } else if (json_object_get(each, "dur")) {
            assert_true(number_at(each, "ts") >= begin);
            assert_true(number_at(each, "ts") + number_at(each, "dur") <= end + 1e-4);
            slices++;
        }
    }
    assert_true(frames == 7 && slices >= 7 * 2 * 3);
    json_decref(json);
}

static void counters_are_shown_or_their_absence_is_stated(void **state) {
    (void)state;
    const outcome result =
        run_hitbench("profile", "--scene", "gas", "--size", "60", "--frames", "3");
    assert_exit(result, 0);
    assert_contains(result.out, "measured whole");
    assert_contains(result.out, "99th percentile");
    assert_true(strstr(result.out, "counters are not available: ") ||
                strstr(result.out, "instructions a cycle"));
}

static void bad_requests_are_refused(void **state) {
    (void)state;
    assert_refused(run_hitbench("profile", "--frames", "0"), "--frames");
    assert_refused(run_hitbench("profile", "--trace", "no/folder.json"), "no/folder.json");
    assert_refused(run_hitbench("profile", "gas", "--scene", "pile"), "twice");
    scratch_write("level.json", "{}");
    assert_refused(run_hitbench("profile", "level.json", "--trace", "level.json"), "overwrite");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlapping_stages_share_time_and_gaps_go_to_none),
        cmocka_unit_test(the_report_has_shares_occupancy_balance_and_counters),
        cmocka_unit_test(the_99th_percentile_is_the_nearest_rank),
        cmocka_unit_test(counters_sum_over_the_team_while_they_run),
        cmocka_unit_test(a_scenes_profile_and_timeline_hold_every_frame),
        cmocka_unit_test(counters_are_shown_or_their_absence_is_stated),
        cmocka_unit_test(bad_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
