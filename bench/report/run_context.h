// What a result file, and `hitbench info`, say about the build, the machine and the run.
#pragma once

#include <jansson.h>

#include "bench/cases/plan.h"
#include "bench/measure/topology.h"

// Each returns a new object, and the last holds the others.
json_t *build_json(void);
json_t *machine_json(const topology *machine);
json_t *run_context_json(const plan *work);

// The processors that the threads of a team get, by the operating system's numbers.
json_t *team_processors_json(const topology *machine, placement policy, int threads);

// Tells the user, on stderr, what may have spoilt the timings.
void print_context_warnings(const json_t *context);
