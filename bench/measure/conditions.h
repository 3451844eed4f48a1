// What can spoil a timing.
#pragma once

#include <jansson.h>

#include "bench/measure/placement.h"

// The processors' worth of time that this process's control groups allow it, or 0 for no limit.
double cpu_quota(void);

// The same from other copies of /proc/self/cgroup and /sys/fs/cgroup.
double cpu_quota_from(const char *membership_path, const char *hierarchy_path);

// Whether the clock of the first allowed processor follows the load.
bool frequency_scales(void);

// Whether an emulator such as qemu-user or Valgrind is running the program.
bool is_emulated(void);

// A new array with a sentence for each thing that can spoil teams of up to `threads`.
json_t *condition_warnings(placement policy, int threads);
