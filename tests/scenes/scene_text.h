// Scenes written in tests, with ' standing for ".
#pragma once

#include "scenes/scene.h"
#include "tests/cli/program.h"

// The real JSON, for the caller to free.
char *with_double_quotes(const char *text);

// Fails the test unless the text is accepted as a file of this name.
scene scene_from_text(const char *name, const char *text);

// Fails the test unless it is refused in words that start with the name and hold `part`.
void assert_scene_refused(const char *name, const char *text, const char *part);

void scratch_write_scene(const char *name, const char *text);

void assert_near_point(hit_vec3 found, hit_vec3 expected);
