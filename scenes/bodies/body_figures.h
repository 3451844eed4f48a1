// How well a scene's bodies keep out of each other and within their walls. This goes by positions
// alone, so it judges any engine's result alike.
#pragma once

#include "scenes/bodies/body_scene.h"

typedef struct body_figures {
    double contacts_per_body;         // pairs within a millimetre, for each free body
    double mean_overlap, overlap_p99; // in metres, over the pairs that overlap
    double deepest_overlap;
    size_t outside; // free bodies whose centres have left a built-in scene's room
} body_figures;

body_figures body_scene_figures(const body_scene *scene);

// The same, for where a run's bodies are now.
body_figures body_run_figures(const body_run *run);
