#include "bench/report/run_context.h"

#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>

#include "bench/cli/command.h"
#include "bench/measure/conditions.h"
#include "bench/peers/peers.h"
#include "build_facts.h"
#include "scenes/base/allocate.h"

json_t *build_json(void) {
    return allocated(json_pack("{ss ss sI sb ss ss ss}", "hitbench_version", hit_version(),
                               "commit", BUILD_COMMIT, "commit_time", (json_int_t)BUILD_COMMIT_TIME,
                               "modified", BUILD_MODIFIED, "compiler", BUILD_COMPILER, "flags",
                               BUILD_FLAGS, "build_type", BUILD_TYPE));
}

// Those of the first processor that a team takes.
static json_t *caches_json(const topology *machine) {
    static const char *const types[] = {[HWLOC_OBJ_CACHE_UNIFIED] = "Unified",
                                        [HWLOC_OBJ_CACHE_DATA] = "Data",
                                        [HWLOC_OBJ_CACHE_INSTRUCTION] = "Instruction"};
    json_t *caches = json_array();
    const processor_order order = topology_order(machine, (placement){0});
    for (hwloc_obj_t each = order.processors[0]; each; each = each->parent) {
        if (hwloc_obj_type_is_cache(each->type)) {
            const struct hwloc_cache_attr_s *cache = &each->attr->cache;
            json_array_append_new(caches,
                                  json_pack("{ss si sI si}", "type", types[cache->type], "level",
                                            (int)cache->depth, "size", (json_int_t)cache->size,
                                            "num_sharing", hwloc_bitmap_weight(each->cpuset)));
        }
    }
    free(order.processors);
    return caches;
}

static json_t *topology_json(const topology *machine) {
    const processor_order all = topology_order(machine, (placement){0});
    const processor_order slow = topology_order(machine, (placement){.kind = EFFICIENCY_ONLY});
    char *allowed = NULL;
    hwloc_bitmap_list_asprintf(&allowed, machine->allowed);
    json_t *json =
        json_pack("{si si si si si si ss}", "packages", topology_count(machine, HWLOC_OBJ_PACKAGE),
                  "numa_nodes", topology_count(machine, HWLOC_OBJ_NUMANODE), "l3_caches",
                  topology_count(machine, HWLOC_OBJ_L3CACHE), "cores", all.cores,
                  "efficiency_cores", slow.cores, "processors", all.count, "allowed", allowed);
    free(allowed);
    free(all.processors);
    free(slow.processors);
    return json;
}

json_t *machine_json(const topology *machine) {
    return allocated(json_pack("{ss si so so}", "processor", machine->processor, "num_cpus",
                               hwloc_get_nbobjs_by_type(machine->map, HWLOC_OBJ_PU), "caches",
                               caches_json(machine), "topology", topology_json(machine)));
}

json_t *team_processors_json(const topology *machine, placement policy, int threads) {
    json_t *numbers = allocated(json_array());
    const processor_order order = topology_order(machine, policy);
    for (int i = 0; !policy.unbound && order.count > 0 && i < threads; i++) {
        json_array_append_new(numbers, json_integer(order.processors[i % order.count]->os_index));
    }
    free(order.processors);
    return numbers;
}

static json_t *binding_json(const plan *work) {
    json_t *settings = json_object();
    static const char *const names[] = {"OMP_PROC_BIND",    "OMP_PLACES",      "OMP_NUM_THREADS",
                                        "OMP_THREAD_LIMIT", "OMP_WAIT_POLICY", "GOMP_CPU_AFFINITY",
                                        "GOMP_SPINCOUNT"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        json_object_set_new(settings, names[i], json_string(getenv(names[i]))); // NULL sets nothing
    }
    const bool ours = !openmp_decides_binding();
    return json_pack(
        "{ss so so}", "placement", ours ? placement_words(work->placement).text : "openmp",
        "processors",
        team_processors_json(this_topology(), work->placement, ours ? plan_most_threads(work) : 0),
        "environment", settings);
}

json_t *run_context_json(const plan *work) {
    char date[32];
    const time_t now = time(NULL);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S+00:00", gmtime(&now));
    struct utsname system;
    uname(&system);
    json_t *context = allocated(json_pack("{ss}", "date", date));
    json_object_update_new(context, build_json());
    json_object_update_new(context, machine_json(this_topology()));
    json_object_update_new(
        context,
        json_pack("{ss so so sI sb sb sf si si so}", "architecture", system.machine, "system",
                  json_sprintf("%s %s", system.sysname, system.release), "binding",
                  binding_json(work), "seed", (json_int_t)work->seed, "emulated", is_emulated(),
                  "cpu_scaling_enabled", frequency_scales(), "cpu_quota", cpu_quota(), "shard",
                  work->shard, "shard_count", work->shard_count, "warnings",
                  condition_warnings(work->placement, plan_most_threads(work))));
    json_t *peers = json_object();
    for (size_t peer = 0; peer < PEER_COUNT; peer++) {
        if (plan_has_peer(work, peer_names[peer])) {
            json_object_set_new(peers, peer_names[peer], json_string(peer_build(peer)));
        }
    }
    json_object_set_new(context, "peers", peers);
    return context;
}

void print_context_warnings(const json_t *context) {
    const json_t *warnings = json_object_get(context, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        warn_user("%s", json_string_value(json_array_get(warnings, i)));
    }
}
