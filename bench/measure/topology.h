// A machine's processors as hwloc sees them, and the order in which a placement takes them.
#pragma once

#include <hwloc.h>

#include "bench/measure/placement.h"

typedef struct topology {
    hwloc_topology_t map;
    hwloc_bitmap_t allowed;    // the processors that we may use
    hwloc_bitmap_t efficiency; // those of a hybrid machine's slower cores; empty on any other
    char processor[160];       // its name
} topology;

// This machine, with the processors that the program was allowed when it started.
const topology *this_topology(void);

// Another machine, from the XML that lstopo writes.
bool topology_from_file(const char *path, topology *self, failure *why);

// Takes over a loaded map.
topology topology_of_map(hwloc_topology_t map);
void topology_free(topology *self);

// How many objects of a type hold an allowed processor.
int topology_count(const topology *self, hwloc_obj_type_t type);

// Thread t is bound to processors[t % count].
typedef struct processor_order {
    hwloc_obj_t *processors; // for the caller to free
    int count, cores;
} processor_order;

processor_order topology_order(const topology *self, placement policy);
