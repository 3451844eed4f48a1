// The narrow phase keeps the candidates that could touch during the step, each with its plane.
#pragma once

#include "kernels/world/shape_pairs.h"

// Both take a queue of bodies, each pair in the order of its tags.

// For bodies within their reach. Puts each pair on the lists of the share's own bodies, and notes
// it if another thread must link it too.
#define keep_near_pairs THIS_BACKEND(keep_near_pairs)
queue_pass keep_near_pairs;

// For a stray, which has no reach to go by. Notes each pair, to be linked once the search is over.
#define keep_every_pair THIS_BACKEND(keep_every_pair)
queue_pass keep_every_pair;
