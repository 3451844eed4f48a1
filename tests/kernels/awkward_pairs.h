// Swept pairs of the kinds that break collision code: zero and lopsided sizes, parallel and nearly
// parallel axes, shared centres, exact touch, grazing paths, and scales from 1e-20 to 1e3.
#pragma once

#include "scenes/pairs/shape_pair.h"

shape_pair awkward_pair(hit_shape_kind a, hit_shape_kind b, uint64_t seed, size_t index);
