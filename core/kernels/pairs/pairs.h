// Every shape pair's geometry.
#pragma once

#include "kernels/pairs/capsule_capsule.h"
#include "kernels/pairs/capsule_obb.h"
#include "kernels/pairs/obb_obb.h"
#include "kernels/pairs/sphere_capsule.h"
#include "kernels/pairs/sphere_obb.h"
#include "kernels/pairs/sphere_sphere.h"

// Calls X(name, first kind, second kind) for each.
#define EACH_PAIR(X)                                                                               \
    X(sphere_sphere, HIT_SPHERE, HIT_SPHERE)                                                       \
    X(sphere_capsule, HIT_SPHERE, HIT_CAPSULE)                                                     \
    X(sphere_obb, HIT_SPHERE, HIT_OBB)                                                             \
    X(capsule_capsule, HIT_CAPSULE, HIT_CAPSULE)                                                   \
    X(capsule_obb, HIT_CAPSULE, HIT_OBB)                                                           \
    X(obb_obb, HIT_OBB, HIT_OBB)
