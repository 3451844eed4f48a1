// A twin is one of our cases, run through an adapter on the same input.
#pragma once

#include "bench/peers/adapter.h"
#include "bench/peers/peers.h"

// False if the adapter has nothing for the case.
bool twin_find(const peer_adapter *adapter, const bench_case *ours, peer_case *found);

// Each takes the `twin` of a peer_case.
extern const case_methods pair_twin_methods, particle_twin_methods, step_twin_methods;

// Answers that differ by more than this many metres disagree.
#define AGREED_LENGTH 1e-3F

// The names of a twin's figures.
#define FIGURE_CHECKED "checked"
#define FIGURE_DISAGREE "disagree"                 // on whether they touch, how deep or when
#define FIGURE_NORMALS_DISAGREE "normals_disagree" // of the others
#define FIGURE_EXTRA_WORK "extra_work"             // 1 or 0
#define FIGURE_MEAN_OVERLAP_MM "mean_overlap_mm"
#define FIGURE_P99_OVERLAP_MM "p99_overlap_mm"
