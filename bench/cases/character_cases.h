// The gather, particles/* and characters/* cases.
#pragma once

#include "bench/cases/case.h"
#include "scenes/characters/cast.h"

// A run of a characters/* case is this many updates, from rest.
enum { UPDATES_PER_RUN = 20 };

case_list gather_cases(void);
case_list particle_cases(void);
case_list character_cases(void);

// A case over a user's cast, whose size is the number of copies. The name and the cast must outlive
// it.
bench_case character_case_of_cast(const char *name, const cast *description);
