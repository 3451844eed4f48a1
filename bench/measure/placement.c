#include "bench/measure/placement.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "bench/measure/conditions.h"
#include "bench/measure/topology.h"
#include "scenes/base/text.h"

// In groups of alternatives. The third is in the order of core_kind.
enum { CORES, SMT, COMPACT, SPREAD, ANY, PERFORMANCE, EFFICIENCY, NONE, WORD_COUNT };
static const char *const words[WORD_COUNT] = {"cores", "smt",         "compact",    "spread",
                                              "any",   "performance", "efficiency", "none"};

bool placement_parse(const char *text, placement *result, failure *why) {
    bool given[WORD_COUNT] = {false};
    for (const char *at = text; at; at = at[0] ? at + 1 : NULL) {
        const size_t length = strcspn(at, ",");
        int word = 0;
        while (word < WORD_COUNT &&
               (strlen(words[word]) != length || strncasecmp(words[word], at, length) != 0)) {
            word++;
        }
        if (word == WORD_COUNT) {
            return fail(why,
                        "the placement is \"%s\"; its words, with commas between, must be cores or "
                        "smt; compact or spread; any, performance or efficiency; or just none",
                        excerpt_of(text).text);
        }
        given[word] = true;
        at += length;
    }
    if ((given[CORES] && given[SMT]) || (given[COMPACT] && given[SPREAD]) ||
        given[ANY] + given[PERFORMANCE] + given[EFFICIENCY] > 1 ||
        (given[NONE] && strchr(text, ','))) {
        return fail(why, "the placement \"%s\" contradicts itself", excerpt_of(text).text);
    }
    const core_kind kind = given[PERFORMANCE]  ? PERFORMANCE_ONLY
                           : given[EFFICIENCY] ? EFFICIENCY_ONLY
                                               : PERFORMANCE_FIRST;
    *result = (placement){given[SMT], given[SPREAD], kind, given[NONE]};
    return true;
}

placement_name placement_words(placement policy) {
    placement_name name = {"none"};
    if (!policy.unbound) {
        snprintf(name.text, sizeof name.text, "%s,%s,%s", words[CORES + policy.smt],
                 words[COMPACT + policy.spread], words[ANY + policy.kind]);
    }
    return name;
}

static processor_order counts_only(placement policy) {
    const processor_order order = topology_order(this_topology(), policy);
    free(order.processors);
    return (processor_order){.count = order.count, .cores = order.cores};
}

int placement_processors(placement policy) { return counts_only(policy).count; }

int placement_cores(placement policy) { return counts_only(policy).cores; }

bool fail_placement(placement policy, failure *why) {
    return fail(why, "the placement \"%s\" leaves no processor: no %s core is allowed or present",
                placement_words(policy).text, words[ANY + policy.kind]);
}

int threads_within_limits(int processors) {
    double most = fmin(processors, omp_get_thread_limit());
    if (getenv("OMP_NUM_THREADS")) {
        most = fmin(most, omp_get_max_threads());
    }
    const double quota = cpu_quota();
    return (int)fmax(1, quota > 0 ? fmin(most, quota) : most);
}

bool spans_numa_nodes(void) { return topology_count(this_topology(), HWLOC_OBJ_NUMANODE) > 1; }

bool openmp_decides_binding(void) {
    return omp_get_proc_bind() != omp_proc_bind_false || getenv("OMP_PROC_BIND");
}

static void bind_thread(hwloc_const_bitmap_t processors) {
    hwloc_set_cpubind(this_topology()->map, processors, HWLOC_CPUBIND_THREAD);
}

// Where OpenMP put the main thread, kept because it does not put it back.
static hwloc_const_bitmap_t openmp_first_place(void) {
    static hwloc_bitmap_t place;
    if (!place) {
        place = hwloc_bitmap_alloc();
        hwloc_get_cpubind(this_topology()->map, place, HWLOC_CPUBIND_THREAD);
    }
    return place;
}

int bind_team(placement policy, int threads) {
    const topology *machine = this_topology();
    const bool ours = !openmp_decides_binding();
    if (!ours) {
        bind_thread(openmp_first_place());
    }
    const processor_order order = topology_order(machine, policy);
    int team = 1;
    omp_set_dynamic(0); // or the team that is bound here may not be the one that runs
#pragma omp parallel num_threads(threads > 1 ? threads : 1)
    {
        const int thread = omp_get_thread_num();
        if (ours) {
            bind_thread(policy.unbound || order.count == 0
                            ? machine->allowed
                            : order.processors[thread % order.count]->cpuset);
        }
        if (thread == 0) {
            team = omp_get_num_threads();
        }
    }
    free(order.processors);
    return team;
}

void unbind_thread(void) {
    if (openmp_decides_binding()) {
        (void)openmp_first_place();
    }
    bind_thread(this_topology()->allowed);
}
