// Draws a run into a movie: bodies, bones, chains, cloths and the colliders that are gathered.
#pragma once

#include "scenes/movie/movie.h"
#include "scenes/scene_run.h"

typedef struct camera camera;

// The run and the movie must outlive it.
camera *camera_create(const scene_run *run, movie *film);
void camera_destroy(camera *self); // takes NULL too

// Adds a frame of what scene_run_observe last saw.
bool camera_shoot(camera *self, failure *why);
