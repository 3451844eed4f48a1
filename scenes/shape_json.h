// Vectors, rotations and shapes as JSON. What is printed reads back as the same bits.
#pragma once

#include <hitbench/shapes.h>

#include <stdio.h>

#include "scenes/fields.h"

// For a list of known keys, in an object that holds a shape among other things.
#define SHAPE_KEYS "shape", "position", "rotation", "radius", "half_length", "half_extents"

// As in fields.h, an absent field leaves these two outputs alone.
bool read_vec3(field at, hit_vec3 *vector, failure *why);

// A quaternion of any length but zero. Its bits are kept wherever the library accepts them.
bool read_rotation(field at, hit_quat *rotation, failure *why);

// These read SHAPE_KEYS from an object that must be present, and look at no other key. The second
// also takes "none".
bool read_shape(field at, hit_shape *shape, failure *why);
bool read_shape_or_none(field at, hit_shape *shape, failure *why);

void print_vec3(FILE *to, hit_vec3 vector);
void print_rotation(FILE *to, hit_quat rotation);

// The members alone, without braces, so that the caller can add more.
void print_shape_members(FILE *to, const hit_shape *shape);
