#include <stdlib.h>
#include <sys/utsname.h>

#include "bench/cli/command.h"
#include "bench/measure/conditions.h"
#include "bench/peers/peers.h"
#include "bench/report/format.h"
#include "bench/report/run_context.h"

static int as_json;
static char *topology_path, *placement_text, *threads_text;

static const struct poptOption options[] = {
    {"json", 0, POPT_ARG_NONE, &as_json, 0, "Print JSON", NULL},
    {"topology", 0, POPT_ARG_STRING, &topology_path, 0,
     "Show where threads would go on another machine, from lstopo's XML", "FILE.xml"},
    {"placement", 0, POPT_ARG_STRING, &placement_text, 0,
     "Show this placement, thread by thread; the words are those of run", "WORDS"},
    {"threads", 0, POPT_ARG_STRING, &threads_text, 0,
     "The team to show, thread by thread (default: a thread a core)", "N"},
    POPT_TABLEEND};

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static long long whole_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static json_t *sizes_json(const size_t *sizes) {
    json_t *json = json_array();
    for (size_t i = 0; i < MAX_CASE_SIZES && sizes[i]; i++) {
        json_array_append_new(json, json_integer((json_int_t)sizes[i]));
    }
    return json;
}

static json_t *program_json(placement policy, int threads) {
    json_t *backends = json_array(), *lanes = json_object(), *peers = json_array();
    for (size_t i = 0; i < hit_backend_count(); i++) {
        const hit_backend *each = hit_backend_at(i);
        json_array_append_new(backends, json_string(hit_backend_name(each)));
        json_object_set_new(lanes, hit_backend_name(each),
                            json_integer((json_int_t)hit_backend_lanes(each)));
    }
    for (size_t peer = 0; peer < PEER_COUNT; peer++) {
        if (peer_is_built(peer)) {
            json_array_append_new(peers, json_string(peer_names[peer]));
        }
    }
    json_t *cases = json_array(), *sizes = json_object();
    for (size_t i = 0; i < catalogue_count(); i++) {
        const bench_case *each = catalogue_at(i);
        json_array_append_new(cases, json_string(each->name));
        json_object_set_new(sizes, each->name,
                            json_pack("{so so sI}", "default", sizes_json(each->sizes), "full",
                                      sizes_json(each->full_sizes), "largest",
                                      (json_int_t)each->largest_size));
    }
    struct utsname system;
    uname(&system);
    json_t *json = build_json();
    json_object_update_new(json, json_pack("{ss sb so so so so so so}", "architecture",
                                           system.machine, "emulated", is_emulated(), "backends",
                                           backends, "lanes", lanes, "peers", peers, "warnings",
                                           condition_warnings(policy, threads), "cases", cases,
                                           "sizes", sizes));
    return json;
}

// The logical index of the nearest object of a type that holds the processor, or null.
static json_t *holder_json(const topology *machine, hwloc_obj_t processor, hwloc_obj_type_t type) {
    hwloc_obj_t holder =
        hwloc_get_next_obj_covering_cpuset_by_type(machine->map, processor->cpuset, type, NULL);
    return holder ? json_integer(holder->logical_index) : json_null();
}

static json_t *team_json(const topology *machine, processor_order order, int threads) {
    json_t *team = json_array();
    for (int i = 0; i < threads; i++) {
        hwloc_obj_t processor = order.processors[i % order.count];
        const bool slow = hwloc_bitmap_isset(machine->efficiency, processor->os_index);
        json_array_append_new(
            team,
            json_pack("{si si so so so so ss}", "thread", i, "processor", (int)processor->os_index,
                      "core", holder_json(machine, processor, HWLOC_OBJ_CORE), "l3_cache",
                      holder_json(machine, processor, HWLOC_OBJ_L3CACHE), "numa_node",
                      holder_json(machine, processor, HWLOC_OBJ_NUMANODE), "package",
                      holder_json(machine, processor, HWLOC_OBJ_PACKAGE), "kind",
                      slow ? "efficiency" : "performance"));
    }
    return team;
}

static json_t *describe(const topology *machine, placement policy, int threads, failure *why) {
    const processor_order order = topology_order(machine, policy);
    json_t *json = NULL;
    if (order.count == 0) {
        fail_placement(policy, why);
    } else {
        const int usual = policy.smt ? order.count : order.cores;
        threads = threads ? threads : topology_path ? usual : threads_within_limits(usual);
        const bool openmp = !topology_path && openmp_decides_binding();
        json = machine_json(machine);
        json_object_set_new(json, "placement",
                            json_string(openmp ? "openmp" : placement_words(policy).text));
        json_object_set_new(json, "team",
                            team_json(machine, order, openmp || policy.unbound ? 0 : threads));
        if (!topology_path) {
            json_object_update_new(json, program_json(policy, threads));
        }
    }
    free(order.processors);
    return json;
}

static void print_count(const char *before, long long count, const char *noun) {
    printf("%s%lld %s%s", before, count, noun, count == 1 ? "" : "s");
}

static void print_machine(const json_t *info) {
    const json_t *shape = json_object_get(info, "topology");
    printf("Processor  %s\n", text_at(info, "processor"));
    print_count("Topology   ", whole_at(shape, "packages"), "package");
    print_count(", ", whole_at(shape, "numa_nodes"), "NUMA node");
    print_count(", ", whole_at(shape, "l3_caches"), "L3 cache");
    print_count(", ", whole_at(shape, "cores"), "core");
    if (whole_at(shape, "efficiency_cores") > 0) {
        printf(" (%lld of them efficiency cores)", whole_at(shape, "efficiency_cores"));
    }
    printf("\nAllowed    %lld of %lld processors: %s\nCaches    ", whole_at(shape, "processors"),
           whole_at(info, "num_cpus"), text_at(shape, "allowed"));
    size_t i = 0;
    const json_t *cache = NULL;
    json_array_foreach(json_object_get(info, "caches"), i, cache) {
        printf("%s L%lld %s KiB", i ? "," : "", whole_at(cache, "level"),
               with_commas((size_t)whole_at(cache, "size") >> 10).text);
    }
    printf("%s\nPlacement  %s\n", i ? "" : " unknown", text_at(info, "placement"));
}

static void print_team(const json_t *team) {
    static const char *const keys[] = {"thread",   "processor", "core",
                                       "l3_cache", "numa_node", "package"};
    table *rows = table_new("rrrrrrl");
    table_row(rows, (const char *[]){"thread", "processor", "core", "L3 cache", "NUMA node",
                                     "package", "kind", NULL});
    for (size_t i = 0; i < json_array_size(team); i++) {
        const json_t *member = json_array_get(team, i);
        for (size_t key = 0; key < sizeof keys / sizeof *keys; key++) {
            const bool known = json_is_integer(json_object_get(member, keys[key]));
            table_cell(rows, "%s",
                       known ? with_commas((size_t)whole_at(member, keys[key])).text : "-");
        }
        table_row(rows, (const char *[]){text_at(member, "kind"), NULL});
    }
    putchar('\n');
    table_print(rows, stdout);
    table_free(rows);
}

static void print_program(const json_t *info) {
    printf("Build      hitbench %s for %s, commit %.12s%s\nCompiler   %s %s\nBackends  ",
           text_at(info, "hitbench_version"), text_at(info, "architecture"),
           text_at(info, "commit"),
           json_is_true(json_object_get(info, "modified")) ? " with changes" : "",
           text_at(info, "compiler"), text_at(info, "flags"));
    const char *name = NULL, *comma = "";
    const json_t *each = NULL;
    json_object_foreach(json_object_get(info, "lanes"), name, each) {
        printf("%s %s", comma, name);
        print_count(" (", json_integer_value(each), "lane");
        comma = "),";
    }
    size_t i = 0;
    printf(")\nPeers     ");
    json_array_foreach(json_object_get(info, "peers"), i, each) {
        printf("%s %s", i ? "," : "", json_string_value(each));
    }
    puts(i ? "" : " none built");
    json_array_foreach(json_object_get(info, "warnings"), i, each) {
        printf("Warning    %s\n", json_string_value(each));
    }
}

static void print_cases(void) {
    table *rows = table_new("lrl");
    table_row(rows, (const char *[]){"case", "largest size", "default sizes", NULL});
    for (size_t i = 0; i < catalogue_count(); i++) {
        const bench_case *each = catalogue_at(i);
        char sizes[MAX_CASE_SIZES * 24] = "", *end = sizes;
        for (size_t j = 0; j < MAX_CASE_SIZES && each->sizes[j]; j++) {
            end += snprintf(end, 24, "%s%zu", j ? "," : "", each->sizes[j]);
        }
        table_row(rows,
                  (const char *[]){each->name, with_commas(each->largest_size).text, sizes, NULL});
    }
    putchar('\n');
    table_print(rows, stdout);
    table_free(rows);
}

static void print_info(const json_t *info) {
    print_machine(info);
    if (!topology_path) {
        print_program(info);
    }
    const json_t *team = json_object_get(info, "team");
    if (!topology_path && !placement_text && !threads_text) {
        print_cases();
    } else if (json_array_size(team) > 0) {
        print_team(team);
    }
}

static exit_code info(operands given, failure *why) {
    (void)given;
    placement policy;
    uint64_t threads = 0;
    topology other;
    if (!placement_parse(placement_text, &policy, why) ||
        !option_whole("--threads", threads_text, 1, HIT_MAX_THREADS, &threads, why) ||
        (topology_path && !topology_from_file(topology_path, &other, why))) {
        return EXIT_BAD_INPUT;
    }
    json_t *json = describe(topology_path ? &other : this_topology(), policy, (int)threads, why);
    if (topology_path) {
        topology_free(&other);
    }
    if (!json) {
        return EXIT_BAD_INPUT;
    }
    if (as_json) {
        print_and_free_json(json, stdout);
    } else {
        print_info(json);
        json_decref(json);
    }
    return EXIT_FINE;
}

const command info_command = {
    .name = "info",
    .summary = "Show the processor, topology, compiler, backends and cases",
    .example = "hitbench info\n"
               "hitbench info --json | jq -r '.backends[]'\n"
               "hitbench info --topology server.xml --placement spread --threads 8",
    .options = options,
    .run = info,
};
