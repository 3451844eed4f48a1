// Results as one HTML page that needs no other file and no network.
#pragma once

#include <stdio.h>

#include "bench/history/history.h"

// `all` has at least one run.
void write_page(FILE *to, const history *all);
