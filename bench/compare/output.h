// A judged comparison, for a terminal, a pull request or a program.
#pragma once

#include "bench/compare/comparison.h"
#include "bench/report/format.h"

void print_comparison(const comparison *self, exit_code code, output_format format, FILE *to);

// One line: why the exit code is not 0, with the first row that it is due to.
void explain_comparison(const comparison *self, failure *why);
