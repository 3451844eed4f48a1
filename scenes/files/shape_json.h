// Vectors, rotations and shapes as JSON. What is printed reads back as the same bits.
#pragma once

#include <hitbench/shapes.h>

#include <stdio.h>

#include "scenes/files/fields.h"

// For a list of known keys, in an object that holds a shape among other things.
#define SHAPE_KEYS "shape", "position", "rotation", "radius", "half_length", "half_extents"

// As in fields.h, an absent field leaves these three outputs alone.
bool read_vec3(field at, hit_vec3 *vector, failure *why);
bool read_direction(field at, hit_vec3 *direction, failure *why); // of any length but zero

// A quaternion of any length but zero. Its bits are kept wherever the library accepts them.
bool read_rotation(field at, hit_quat *rotation, failure *why);

// Sizes must be present.
bool read_size(field at, float *size, failure *why);
bool read_half_extents(field at, hit_vec3 *half_extents, failure *why);

// These read SHAPE_KEYS from an object that must be present, and look at no other key. The second
// also takes "none".
bool read_shape(field at, hit_shape *shape, failure *why);
bool read_shape_or_none(field at, hit_shape *shape, failure *why);

void print_vec3(FILE *to, hit_vec3 vector);
void print_rotation(FILE *to, hit_quat rotation);

// The members alone, without braces, so that the caller can add more.
void print_shape_members(FILE *to, const hit_shape *shape);
