#include "bench/limits/operation_graph.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "scenes/base/allocate.h"

// A constant's operands hold its bits, and a load's its address and the bits that it found.
typedef struct node_key {
    uint32_t kind, operands[3];
} node_key;

typedef struct node {
    node_key key;
    uint32_t next_in_bucket;
    bool used;
} node;

enum { BUCKETS = 1 << 16 };

// Node 0 is the constant zero, which is also what a zeroed lane holds, and ends every bucket.
static struct {
    node *nodes;
    size_t count, capacity, stores;
    uint32_t *buckets;
} graph;

void operation_graph_start(void) {
    graph.nodes = allocate(1, sizeof(node));
    graph.count = graph.capacity = 1;
    graph.stores = 0;
    graph.buckets = allocate(BUCKETS, sizeof(uint32_t));
}

static traced find_or_add(node_key key, float value) {
    uint32_t *bucket = &graph.buckets[XXH3_64bits(&key, sizeof key) % BUCKETS];
    for (uint32_t at = *bucket; at != 0; at = graph.nodes[at].next_in_bucket) {
        if (memcmp(&graph.nodes[at].key, &key, sizeof key) == 0) {
            return (traced){value, at};
        }
    }
    graph.nodes = reserve(graph.nodes, &graph.capacity, graph.count + 1, sizeof(node));
    graph.nodes[graph.count] = (node){key, *bucket, false};
    *bucket = (uint32_t)graph.count++;
    return (traced){value, *bucket};
}

static uint32_t bits_of(float value) { return (uint32_t)(float_bits){.as_float = value}.as_int; }

traced trace_constant(float value) {
    return find_or_add((node_key){OPERATION_CONSTANT, {bits_of(value)}}, value);
}

traced trace_load(const float *from) {
    const uint64_t address = (uintptr_t)from;
    const node_key key = {OPERATION_LOAD,
                          {(uint32_t)address, (uint32_t)(address >> 32), bits_of(*from)}};
    return find_or_add(key, *from);
}

traced trace(operation kind, traced a, traced b, float value) {
    const bool commutes = kind == OPERATION_ADD || kind == OPERATION_MUL;
    const bool swap = commutes && a.node > b.node;
    return find_or_add((node_key){kind, {swap ? b.node : a.node, swap ? a.node : b.node}}, value);
}

traced trace_pick(traced mask, traced if_set, traced if_clear) {
    return find_or_add((node_key){OPERATION_PICK, {mask.node, if_set.node, if_clear.node}},
                       mask.value != 0 ? if_set.value : if_clear.value);
}

float trace_use(traced value) {
    graph.nodes[value.node].used = true;
    return value.value;
}

void trace_store(float *to, traced value) {
    *to = trace_use(value);
    graph.stores++;
}

// Operands come before what uses them, so one pass from the end finds all that is used.
operation_counts operation_graph_finish(void) {
    operation_counts counts = {.of[OPERATION_STORE] = graph.stores};
    for (size_t at = graph.count; at-- > 0;) {
        const node_key *key = &graph.nodes[at].key;
        if (!graph.nodes[at].used) {
            continue;
        }
        counts.of[key->kind]++;
        for (size_t i = 0; i < 3 && key->kind > OPERATION_STORE; i++) {
            graph.nodes[key->operands[i]].used = true;
        }
    }
    free(graph.nodes);
    free(graph.buckets);
    return counts;
}
