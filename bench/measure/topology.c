#include "bench/measure/topology.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"
#include "scenes/base/text.h"
#include "scenes/files/input_file.h"
#include "scenes/files/json_text.h"

// Kinds of core whose speeds are closer than this differ by binning, not by design.
static const double LEAST_HYBRID_RATIO = 1.15;

// A measure that rises with a kind's speed, or 0 if the kind has no such fact.
static double kind_speed(hwloc_topology_t map, unsigned kind, const char *fact) {
    unsigned count = 0;
    int rank = -1;
    struct hwloc_info_s *facts = NULL;
    hwloc_cpukinds_get_info(map, kind, NULL, &rank, &count, &facts, 0);
    if (!fact) {
        return rank + 1;
    }
    for (unsigned i = 0; i < count; i++) {
        const char *value = facts[i].value;
        if (strcmp(facts[i].name, fact) == 0 && strcmp(fact, "CoreType") == 0) {
            return strstr(value, "Atom") || strstr(value, "Efficiency") ? 1 : 2;
        }
        if (strcmp(facts[i].name, fact) == 0) {
            return strtod(value, NULL);
        }
    }
    return 0;
}

// The speed just below the widest gap between kinds: 0 if they are alike, -1 if one lacks the fact.
static double fastest_slow_kind(hwloc_topology_t map, unsigned kinds, const char *fact) {
    double widest = LEAST_HYBRID_RATIO, below_gap = 0;
    for (unsigned i = 0; i < kinds; i++) {
        const double speed = kind_speed(map, i, fact);
        if (speed <= 0) {
            return -1;
        }
        double next = 0;
        for (unsigned j = 0; j < kinds; j++) {
            const double other = kind_speed(map, j, fact);
            next = other > speed && (next == 0 || other < next) ? other : next;
        }
        if (next / speed > widest) {
            widest = next / speed;
            below_gap = speed;
        }
    }
    return below_gap;
}

// hwloc may report one design of core as several kinds, so they are sorted into two classes.
static hwloc_bitmap_t find_efficiency_cores(hwloc_topology_t map) {
    // Most telling first. hwloc's own ranking, NULL here, serves where none of the others is known.
    static const char *const facts[] = {"CoreType", "LinuxCapacity", "FrequencyMaxMHz", NULL};
    hwloc_bitmap_t slow = allocated(hwloc_bitmap_alloc()), members = hwloc_bitmap_dup(slow);
    const int found = hwloc_cpukinds_get_nr(map, 0);
    const unsigned kinds = found > 0 ? (unsigned)found : 0;
    bool known = false;
    for (size_t i = 0; i < sizeof facts / sizeof *facts && hwloc_bitmap_iszero(slow); i++) {
        const double limit = facts[i] || !known ? fastest_slow_kind(map, kinds, facts[i]) : 0;
        known |= limit >= 0;
        for (unsigned kind = 0; limit > 0 && kind < kinds; kind++) {
            if (kind_speed(map, kind, facts[i]) <= limit) {
                hwloc_cpukinds_get_info(map, kind, members, NULL, NULL, NULL, 0);
                hwloc_bitmap_or(slow, slow, members);
            }
        }
    }
    hwloc_bitmap_free(members);
    return slow;
}

static const char *processor_fact(hwloc_topology_t map, const char *name) {
    const char *value = NULL;
    hwloc_obj_t holder = hwloc_get_obj_by_type(map, HWLOC_OBJ_PU, 0);
    for (; holder && !value; holder = holder->parent) {
        value = hwloc_obj_get_info_by_name(holder, name);
    }
    return value;
}

// Clouds give many generations one name, and ARM processors often have none, so numbers follow it.
static void name_processor(topology *self) {
    const char *name = processor_fact(self->map, "CPUModel");
    const char *family = processor_fact(self->map, "CPUFamilyNumber");
    const char *model = processor_fact(self->map, "CPUModelNumber");
    const char *maker = processor_fact(self->map, "CPUImplementer");
    const char *part = processor_fact(self->map, "CPUPart");
    name = name ? name : maker ? "ARM" : "unnamed processor";
    int length = (int)strnlen(name, 80);
    while (length > 0 && name[length - 1] == ' ') {
        length--;
    }
    char *whole =
        family && model ? format_text("%.*s (family %s, model %s)", length, name, family, model)
        : maker && part ? format_text("%.*s (implementer %s, part %s)", length, name, maker, part)
                        : format_text("%.*s", length, name);
    snprintf(self->processor, sizeof self->processor, "%s", excerpt_of(whole).text);
    free(whole);
}

topology topology_of_map(hwloc_topology_t map) {
    topology self = {map, allocated(hwloc_bitmap_dup(hwloc_topology_get_allowed_cpuset(map))),
                     find_efficiency_cores(map), ""};
    name_processor(&self);
    return self;
}

void topology_free(topology *self) {
    hwloc_bitmap_free(self->allowed);
    hwloc_bitmap_free(self->efficiency);
    hwloc_topology_destroy(self->map);
}

// Where OpenMP binds, it has pinned this thread before main, but its places are what was allowed.
static void keep_to_starting_processors(topology *self) {
    hwloc_bitmap_t given = allocated(hwloc_bitmap_alloc());
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int count = omp_get_place_num_procs(place);
        int *members = allocate((size_t)count, sizeof *members);
        omp_get_place_proc_ids(place, members);
        for (int i = 0; i < count; i++) {
            hwloc_bitmap_set(given, (unsigned)members[i]);
        }
        free(members);
    }
    if (hwloc_bitmap_iszero(given)) {
        hwloc_get_cpubind(self->map, given, HWLOC_CPUBIND_THREAD);
    }
    if (hwloc_bitmap_intersects(self->allowed, given)) {
        hwloc_bitmap_and(self->allowed, self->allowed, given);
    }
    hwloc_bitmap_free(given);
}

static hwloc_topology_t new_map(unsigned long flags) {
    hwloc_topology_t map = NULL;
    hwloc_topology_init(&map);
    hwloc_topology_set_flags(allocated(map), flags);
    return map;
}

const topology *this_topology(void) {
    static topology machine;
    if (!machine.map) {
        // With any of these, hwloc describes a made-up machine, and binding silently does nothing.
        static const char *const substitutes[] = {"HWLOC_XMLFILE", "HWLOC_SYNTHETIC",
                                                  "HWLOC_FSROOT", "HWLOC_THISSYSTEM"};
        for (size_t i = 0; i < sizeof substitutes / sizeof *substitutes; i++) {
            unsetenv(substitutes[i]);
        }
        // Left to itself, hwloc visits every processor, allowed or not, to identify it.
        hwloc_topology_t map = new_map(HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING |
                                       HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
        machine = topology_of_map(allocated(hwloc_topology_load(map) == 0 ? map : NULL));
        keep_to_starting_processors(&machine);
    }
    return &machine;
}

bool topology_from_file(const char *path, topology *self, failure *why) {
    file_bytes file;
    if (!read_file(path, MEBIBYTES(16), &file, why)) {
        return false;
    }
    const size_t mark = byte_order_mark_size(file.bytes, file.size);
    hwloc_topology_t map = new_map(HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    const bool is_topology = strstr(file.bytes, "<topology") != NULL;
    const bool loaded =
        is_topology &&
        hwloc_topology_set_xmlbuffer(map, file.bytes + mark, (int)(file.size - mark + 1)) == 0 &&
        hwloc_topology_load(map) == 0;
    if (loaded) {
        *self = topology_of_map(map);
    } else if (strstr(file.bytes, "<topology version=\"3")) {
        fail(why,
             "%s is in hwloc's XML format 3, which is newer than this hwloc (%s) reads; write it "
             "with lstopo --export-xml-flags v2 machine.xml",
             input_name(path), HWLOC_VERSION);
    } else {
        fail(why, "%s is %s; lstopo machine.xml writes one", input_name(path),
             is_topology ? "a damaged hwloc topology" : "not an hwloc topology in XML");
    }
    if (!loaded) {
        hwloc_topology_destroy(map);
    }
    free(file.bytes);
    return loaded;
}

int topology_count(const topology *self, hwloc_obj_type_t type) {
    int count = 0;
    for (hwloc_obj_t each = NULL; (each = hwloc_get_next_obj_by_type(self->map, type, each));) {
        count += hwloc_bitmap_intersects(each->cpuset, self->allowed);
    }
    return count;
}

// Lists the cores under `root` that hold one of `usable`, and returns how many. To spread them,
// its children take turns, so that every beginning of the list is as far apart as can be.
static int list_cores(hwloc_obj_t root, hwloc_const_bitmap_t usable, bool spread,
                      hwloc_obj_t *cores) {
    if (!hwloc_bitmap_intersects(root->cpuset, usable)) {
        return 0;
    }
    if (root->type == HWLOC_OBJ_CORE || root->type == HWLOC_OBJ_PU) {
        cores[0] = root;
        return 1;
    }
    int *starts = allocate(root->arity + 1, sizeof *starts);
    for (unsigned i = 0; i < root->arity; i++) {
        starts[i + 1] =
            starts[i] + list_cores(root->children[i], usable, spread, cores + starts[i]);
    }
    const int count = starts[root->arity];
    if (spread) {
        const size_t bytes = (size_t)count * sizeof(hwloc_obj_t);
        hwloc_obj_t *by_child = memcpy(allocate(bytes, 1), cores, bytes);
        for (int turn = 0, listed = 0; listed < count; turn++) {
            for (unsigned i = 0; i < root->arity; i++) {
                if (starts[i] + turn < starts[i + 1]) {
                    cores[listed++] = by_child[starts[i] + turn];
                }
            }
        }
        free(by_child);
    }
    free(starts);
    return count;
}

// Moves a core's first unused processor to the end of the order, if it has one.
static bool take_processor(const topology *self, hwloc_obj_t core, hwloc_bitmap_t unused,
                           processor_order *order) {
    hwloc_obj_t each = core;
    while (each->first_child) {
        each = each->first_child;
    }
    for (; each && hwloc_obj_is_in_subtree(self->map, each, core); each = each->next_cousin) {
        if (hwloc_bitmap_isset(unused, each->os_index)) {
            hwloc_bitmap_clr(unused, each->os_index);
            order->processors[order->count++] = each;
            return true;
        }
    }
    return false;
}

processor_order topology_order(const topology *self, placement policy) {
    const size_t room = 2 * (size_t)hwloc_get_nbobjs_by_type(self->map, HWLOC_OBJ_PU);
    processor_order order = {.processors = allocate(room, sizeof(hwloc_obj_t))};
    hwloc_obj_t *cores = allocate(room, sizeof(hwloc_obj_t)), root = hwloc_get_root_obj(self->map);
    hwloc_bitmap_t usable = allocated(hwloc_bitmap_alloc());
    if (policy.kind != EFFICIENCY_ONLY) {
        hwloc_bitmap_andnot(usable, self->allowed, self->efficiency);
        order.cores += list_cores(root, usable, policy.spread, cores);
    }
    if (policy.kind != PERFORMANCE_ONLY) {
        hwloc_bitmap_and(usable, self->allowed, self->efficiency);
        order.cores += list_cores(root, usable, policy.spread, cores + order.cores);
    }
    hwloc_bitmap_copy(usable, self->allowed);
    for (int before = -1; order.count > before;) {
        before = order.count;
        for (int i = 0; i < order.cores; i++) {
            while (take_processor(self, cores[i], usable, &order) && policy.smt) {
            }
        }
    }
    hwloc_bitmap_free(usable);
    free(cores);
    return order;
}
