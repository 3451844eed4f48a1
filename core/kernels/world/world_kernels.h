// The stages of a step. Each does one thread's share, and needs a barrier before the next.
#pragma once

#include "kernels/kernel_set.h"
#include "kernels/world/state.h"

typedef void step_stage(const step_job *job, step_share *share);

#define EACH_STEP_STAGE(X)                                                                         \
    X(accelerate)      /* finds the wished velocities, and the boxes of bodies and leaves */       \
    X(refit)           /* finds the boxes of nodes; for one thread only */                         \
    X(find_pairs)      /* the broad and narrow phases */                                           \
    X(list_called)     /* lists the bodies that have a call in this turn */                        \
    X(list_suspects)   /* lists the bodies that the sweeps may have left overlapping */            \
    X(list_strays)     /* lists the bodies whose paths go beyond their reach */                    \
    X(widen_for_paths) /* makes the boxes hold a share's strays' paths; for one thread only */     \
    X(find_path_pairs) /* adds pairs along the strays' paths */                                    \
    X(find_push_pairs) /* adds pairs as far around the strays as they are to be pushed */          \
    X(slide_in_touch)  /* listed bodies slide on what they touch at the start */                   \
    X(sweep_all)       /* calls bodies to their earliest hits */                                   \
    X(sweep_again)     /* the same, for the pairs of the listed bodies */                          \
    X(slide_at_hits)   /* listed bodies move to their hits and slide */                            \
    X(log_hits)        /* turns the hits that bodies met into contacts */                          \
    X(find_overlaps)   /* calls both bodies of each overlap that a listed body is in */            \
    X(escape)          /* listed bodies are pushed apart */                                        \
    X(move)            /* makes the end of each path the body's position */

#define STAGE_FIELD(name) step_stage *name;
typedef struct world_kernels {
    EACH_STEP_STAGE(STAGE_FIELD)
} world_kernels;

DECLARE_KERNEL_SET(world_kernels)

#ifdef HIT_BACKEND
#define STAGE(name) THIS_BACKEND(world_##name)
#define STAGE_DECLARATION(name) step_stage STAGE(name);
EACH_STEP_STAGE(STAGE_DECLARATION)
#endif
