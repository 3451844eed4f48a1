// A hash of outputs, bit for bit. Start from DIGEST_START and add each array in turn.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define DIGEST_START UINT64_C(0)

// The bytes must hold no padding, pointers or other things that differ between builds.
uint64_t digest_add(uint64_t digest, const void *bytes, size_t size);
