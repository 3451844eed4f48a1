#include "bench/peers/twins.h"

#include <string.h>

#include "bench/cases/catalogue.h"

static bool is_named(const bench_case *subject, const char *name) {
    return strcmp(subject->name, name) == 0;
}

bool twin_find(const peer_adapter *adapter, const bench_case *ours, peer_case *found) {
    if (catalogue_find(ours->name) != ours) {
        return false; // a user's file may hold shapes on which a peer aborts
    }
    *found = (peer_case){.twin = *ours, .ours = ours};
    found->twin.variant = found;
    found->twin.largest_size = LARGEST_PEER_SIZE;
    for (size_t i = 0; i < adapter->pair_count; i++) {
        if (is_named(ours, adapter->pairs[i].case_name)) {
            found->twin.methods = &pair_twin_methods;
            found->entry = &adapter->pairs[i];
            found->extra_work = adapter->pairs[i].extra_work;
        }
    }
    if (is_named(ours, "particles/capsule")) {
        found->twin.methods = &particle_twin_methods;
        found->entry = adapter->particles;
        found->extra_work = "finds the nearest surface of particles that touch nothing too";
    } else if (is_named(ours, "step/gas") || is_named(ours, "step/pile")) {
        found->twin.methods = &step_twin_methods;
        found->entry = adapter->step;
        found->extra_work = "finds contact points and solves impulses";
        found->threaded = true;
    }
    return found->entry != NULL;
}
