// The slide and escape cases.
#pragma once

#include "bench/cases/case.h"

case_list response_cases(void);
