// Which processors a team's threads are bound to.
#pragma once

#include <stddef.h>

#include "scenes/base/failure.h"

typedef enum core_kind { PERFORMANCE_FIRST, PERFORMANCE_ONLY, EFFICIENCY_ONLY } core_kind;

// All zero is the default: a thread a physical core, fastest kind first, close together.
typedef struct placement {
    bool smt;       // fills a core's hardware threads before it takes the next core
    bool spread;    // as far apart as can be, over packages, NUMA nodes and caches
    core_kind kind; // on a hybrid processor
    bool unbound;   // leaves it to the operating system, or to OpenMP's own settings
} placement;

// From words with commas between: cores or smt; compact or spread; any, performance or
// efficiency; or none. NULL gives the default.
bool placement_parse(const char *words, placement *result, failure *why);

// Words that parse back to the same placement.
typedef struct placement_name {
    char text[32];
} placement_name;
placement_name placement_words(placement policy);

// How many of this machine's allowed processors, and physical cores, the placement may use.
int placement_processors(placement policy);
int placement_cores(placement policy);

// The failure of a placement that may use none.
bool fail_placement(placement policy, failure *why);

// The most threads worth running by default: `processors`, or fewer where OMP_NUM_THREADS,
// OMP_THREAD_LIMIT or a CPU quota says so.
int threads_within_limits(int processors);

// Whether it matters which thread first touches memory.
bool spans_numa_nodes(void);

// Whether OMP_PROC_BIND or OMP_PLACES has the say on binding, whatever the placement.
bool openmp_decides_binding(void);

// Binds the calling thread and its OpenMP team, and returns the size of the team that OpenMP really
// gives. Call it whenever the team's size changes: new workers inherit their parent's processor.
int bind_team(placement policy, int threads);

// Gives the calling thread back every allowed processor, as before starting a child process.
void unbind_thread(void);
