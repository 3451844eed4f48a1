// Profiles for a terminal, and as JSON.
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "bench/profile/profiler.h"

void print_profiles(const case_profile *all, size_t count, FILE *to);

// A new array. Times are in seconds, shares from 0 to 1, and what is unknown is null.
json_t *profiles_json(const case_profile *all, size_t count);
