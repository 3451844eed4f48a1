#include "kernels/world/world_kernels.h"

#define STAGE_ENTRY(name) .name = STAGE(name),

const world_kernels THIS_BACKEND(world_kernels) = {EACH_STEP_STAGE(STAGE_ENTRY)};
