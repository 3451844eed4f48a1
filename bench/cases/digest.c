#include "bench/cases/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t digest_add(uint64_t digest, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, digest);
}
