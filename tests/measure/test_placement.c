#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "bench/cli/selectors.h"
#include "bench/measure/conditions.h"
#include "bench/measure/topology.h"
#include "tests/cli/program.h"

static hwloc_topology_t synthetic_map(const char *description) {
    hwloc_topology_t map = NULL;
    hwloc_topology_init(&map);
    assert_int_equal(hwloc_topology_set_synthetic(map, description), 0);
    assert_int_equal(hwloc_topology_load(map), 0);
    return map;
}

static void add_kind(hwloc_topology_t map, const char *members, int rank, const char *fact,
                     const char *value) {
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(set, members);
    struct hwloc_info_s info = {(char *)fact, (char *)value};
    assert_int_equal(hwloc_cpukinds_register(map, set, rank, fact ? 1 : 0, &info, 0), 0);
    hwloc_bitmap_free(set);
}

static void expect_order(const topology *machine, const char *words, const char *expected) {
    placement policy;
    failure why;
    assert_true(placement_parse(words, &policy, &why));
    const processor_order order = topology_order(machine, policy);
    char found[256] = "", *end = found;
    for (int i = 0; i < order.count; i++) {
        end += snprintf(end, 8, "%s%u", i ? " " : "", order.processors[i]->os_index);
    }
    free(order.processors);
    assert_string_equal(found, expected);
}

static void every_core_gets_a_thread_before_any_gets_two(void **state) {
    (void)state;
    topology machine = topology_of_map(synthetic_map("core:3 pu:2"));
    expect_order(&machine, NULL, "0 2 4 1 3 5");
    expect_order(&machine, "smt", "0 1 2 3 4 5");
    expect_order(&machine, "efficiency", "");
    topology_free(&machine);

    // Linux often numbers a core's second thread after all the first ones.
    machine = topology_of_map(synthetic_map("core:3 pu:2(indexes=0,3,1,4,2,5)"));
    expect_order(&machine, NULL, "0 1 2 3 4 5");
    expect_order(&machine, "smt", "0 3 1 4 2 5");
    topology_free(&machine);
}

static void spreading_takes_packages_then_nodes_then_caches(void **state) {
    (void)state;
    topology machine = topology_of_map(synthetic_map("package:2 numa:2 l3:2 core:2 pu:1"));
    assert_int_equal(topology_count(&machine, HWLOC_OBJ_NUMANODE), 4);
    expect_order(&machine, "compact", "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15");
    expect_order(&machine, "spread", "0 8 4 12 2 10 6 14 1 9 5 13 3 11 7 15");
    topology_free(&machine);
}

static void forbidden_processors_are_passed_over(void **state) {
    (void)state;
    topology machine = topology_of_map(synthetic_map("package:2 core:3 pu:2"));
    hwloc_bitmap_list_sscanf(machine.allowed, "1-3,5,10");
    assert_int_equal(topology_count(&machine, HWLOC_OBJ_CORE), 4);
    expect_order(&machine, NULL, "1 2 5 10 3");
    expect_order(&machine, "spread,smt", "1 10 2 3 5");
    topology_free(&machine);
}

static void performance_cores_come_first(void **state) {
    (void)state;
    hwloc_topology_t map = synthetic_map("core:4 pu:2");
    add_kind(map, "0-3", 0, "CoreType", "IntelAtom");
    add_kind(map, "4-7", 1, "CoreType", "IntelCore");
    topology machine = topology_of_map(map);
    hwloc_bitmap_list_sscanf(machine.allowed, "0,2,4-7");
    expect_order(&machine, NULL, "4 6 0 2 5 7");
    expect_order(&machine, "performance", "4 6 5 7");
    expect_order(&machine, "efficiency", "0 2");
    hwloc_bitmap_list_sscanf(machine.allowed, "0");
    expect_order(&machine, "performance", "");
    expect_order(&machine, NULL, "0");
    topology_free(&machine);
}

static void expect_efficiency_cores(const char *fact, const char *const *values,
                                    const char *expected) {
    hwloc_topology_t map = synthetic_map("core:5 pu:1");
    for (int i = 0; values[i]; i++) {
        add_kind(map, (char[]){(char)('0' + i), '\0'}, i, fact, values[i]);
    }
    topology machine = topology_of_map(map);
    expect_order(&machine, "efficiency", expected);
    topology_free(&machine);
}

static void kinds_that_differ_a_little_are_one_class(void **state) {
    (void)state;
    expect_efficiency_cores("LinuxCapacity",
                            (const char *[]){"700", "720", "990", "1010", "1024", NULL}, "0 1");
    expect_efficiency_cores("FrequencyMaxMHz",
                            (const char *[]){"4800", "4800", "4900", "5000", "5000", NULL}, "");
    expect_efficiency_cores(NULL, (const char *[]){"", "", NULL}, "0");
}

static void placements_parse_back_from_their_words(void **state) {
    (void)state;
    placement policy;
    failure why;
    assert_true(placement_parse("Spread,efficiency,SMT", &policy, &why));
    assert_string_equal(placement_words(policy).text, "smt,spread,efficiency");
    assert_true(placement_parse("none", &policy, &why));
    assert_string_equal(placement_words(policy).text, "none");
    const char *const wrong[] = {"", "smt,", "scatter", "smt,cores", "none,smt", "any,efficiency"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_false(placement_parse(wrong[i], &policy, &why));
        assert_contains(why.message, wrong[i]);
    }
}

static void a_team_is_bound_where_the_order_says(void **state) {
    (void)state;
    if (openmp_decides_binding()) {
        skip();
    }
    enum { TEAM = 3 };
    const placement policy = {0};
    const processor_order order = topology_order(this_topology(), policy);
    bind_team(policy, 1); // the workers that start next inherit this thread's one processor
    const int team = bind_team(policy, TEAM);
    cpu_set_t bound[TEAM];
#pragma omp parallel num_threads(TEAM)
    sched_getaffinity(0, sizeof *bound, &bound[omp_get_thread_num()]);
    for (int i = 0; i < team; i++) {
        assert_int_equal(CPU_COUNT(&bound[i]), 1);
        assert_true(CPU_ISSET(order.processors[i % order.count]->os_index, &bound[i]));
    }
    unbind_thread();
    sched_getaffinity(0, sizeof *bound, bound);
    assert_int_equal(CPU_COUNT(bound), order.count);
    free(order.processors);
}

static void each_team_can_have_a_state_of_its_own(void **state) {
    (void)state;
    selectors chosen = {.filter = "^slide$",
                        .sizes = (char *[]){"64", NULL},
                        .threads = (char *[]){"4,1", NULL},
                        .job_per_team = true};
    failure why;
    plan *work = plan_from_selectors(&chosen, &why);
    assert_int_equal(work->job_count, 2);
    for (size_t i = 0; i < 2; i++) {
        const plan_job *job = &work->jobs[i];
        assert_int_equal(job->input.threads, i ? 4 : 1);
        assert_int_equal(job->tuning_count, hit_backend_count());
        assert_int_equal(job->tunings[job->tuning_count - 1].threads, job->input.threads);
    }
    plan_destroy(work);
}

static void the_tightest_quota_of_a_group_and_its_parents_counts(void **state) {
    (void)state;
    const char *const folders[] = {"v2", "v2/pod", "v2/pod/job", "v1", "v1/cpu,cpuacct"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        assert_int_equal(mkdir(scratch_path(folders[i]), 0700), 0);
    }
    const char *member = scratch_write("member", "0::/pod/job\n");
    scratch_write("v2/pod/job/cpu.max", "max 100000\n");
    assert_true(cpu_quota_from(member, scratch_path("v2")) == 0);
    scratch_write("v2/cpu.max", "400000 100000\n");
    scratch_write("v2/pod/cpu.max", "150000 100000\n");
    assert_true(cpu_quota_from(member, scratch_path("v2")) == 1.5);

    // In a container the group's own folder is mounted as the root.
    member = scratch_write("member", "5:memory:/docker/1\n4:cpu,cpuacct:/docker/1\n");
    scratch_write("v1/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    scratch_write("v1/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_true(cpu_quota_from(member, scratch_path("v1")) == 0);
    scratch_write("v1/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    assert_true(cpu_quota_from(member, scratch_path("v1")) == 0.5);
}

static void info_plans_for_another_machine(void **state) {
    (void)state;
    hwloc_topology_t map = synthetic_map("package:2 numa:1 core:4 pu:2");
    assert_int_equal(hwloc_topology_export_xml(map, scratch_path("two.xml"), 0), 0);
    hwloc_topology_destroy(map);
    const outcome shown =
        run_hitbench("info", "--topology", "two.xml", "--placement", "spread", "--threads", "2");
    assert_exit(shown, 0);
    assert_contains(shown.out, "2 packages, 2 NUMA nodes");
    assert_contains(shown.out, "     1          8     4         -          1        1");
    assert_refused(run_hitbench("info", "--topology", "two.xml", "--placement", "efficiency"),
                   "leaves no processor");

    char *cut = strndup(scratch_read("two.xml"), 600);
    scratch_write("cut.xml", cut);
    free(cut);
    assert_refused(run_hitbench("info", "--topology", "cut.xml"), "cut.xml is a damaged");
    scratch_write("other.xml", "<svg/>");
    assert_refused(run_hitbench("info", "--topology", "other.xml"), "not an hwloc topology");
    assert_refused(run_hitbench("info", "--topology", "absent.xml"), "absent.xml");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_core_gets_a_thread_before_any_gets_two),
        cmocka_unit_test(spreading_takes_packages_then_nodes_then_caches),
        cmocka_unit_test(forbidden_processors_are_passed_over),
        cmocka_unit_test(performance_cores_come_first),
        cmocka_unit_test(kinds_that_differ_a_little_are_one_class),
        cmocka_unit_test(placements_parse_back_from_their_words),
        cmocka_unit_test(a_team_is_bound_where_the_order_says),
        cmocka_unit_test(each_team_can_have_a_state_of_its_own),
        cmocka_unit_test(the_tightest_quota_of_a_group_and_its_parents_counts),
        cmocka_unit_test(info_plans_for_another_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
