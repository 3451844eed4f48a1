// A pair as one JSON object: {"a", "b", "motion"?}. Other keys are the user's own.
#pragma once

#include <stdio.h>

#include "scenes/files/fields.h"
#include "scenes/pairs/shape_pair.h"

bool read_pair(field at, shape_pair *pair, failure *why);

// The same pair, if it is written plainly; see plain_json.h.
bool take_pair(const char **at, shape_pair *pair);

// One line, which reads back as the same bits.
void print_pair(FILE *to, const shape_pair *pair);
