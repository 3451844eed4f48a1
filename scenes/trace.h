// A trace is a line of JSON after each step of a run.
#pragma once

#include <stdio.h>

#include "scenes/scene_run.h"

// Writes what scene_run_observe last saw. Its floats read back as the same bits.
void write_trace_line(FILE *to, const scene_run *run);
