// The step/* cases.
#pragma once

#include "bench/cases/case.h"
#include "scenes/bodies/body_figures.h"

// A run is this many steps, from the state that the scene's warm steps reach.
enum { STEPS_PER_RUN = 30 };

case_list step_cases(void);

// A case over a user's scene, whose only size is its number of bodies. The name and the scene must
// outlive it.
bench_case step_case_of_scene(const char *name, const body_scene *scene);

// Names the figures as the step cases report them, and returns how many there are.
size_t step_case_figures(body_figures found, case_figure *figures);
