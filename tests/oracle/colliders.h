// Colliders in double precision, known only by their distance from a point.
#pragma once

#include <hitbench/character_particles.h>

#include "tests/oracle/point.h"

// How far a particle is from touching: negative where it overlaps, or has left an inside kind.
double oracle_clearance(const hit_collider *collider, point at, double radius);

// Moves a particle that overlaps up the slope of its clearance until it touches.
point oracle_push(const hit_collider *collider, point at, double radius);
