// Prints a hash of the library's answers. It is also C++, and does no inexact arithmetic of its
// own, so however it is compiled, a different hash means that the library's bits have changed.
#include <hitbench/response.h>

#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 2000 };

static uint32_t state = 1, hash;

static void must(hit_status status) {
    if (status != HIT_OK) {
        fprintf(stderr, "game: %s\n", hit_status_message(status));
        exit(1);
    }
}

static void absorb(const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)data)[i]) * 16777619U;
    }
}

// From 0 to 1.
static float draw(void) {
    state = state * 1664525U + 1013904223U;
    return (float)(state >> 8) / 16777216.0F;
}

static hit_vec3 draw_vector(void) {
    hit_vec3 vector;
    vector.x = draw();
    vector.y = draw();
    vector.z = draw();
    return vector;
}

int main(void) {
    const hit_vec3 normal = {-0.6F, -0.8F, 0};
    for (int i = 0; i < ROUNDS; i++) {
        hit_vec3 velocity = draw_vector();
        must(hit_slide(&velocity, normal));
        absorb(&velocity, sizeof velocity);
    }
    printf("%08x\n", (unsigned)hash);
    return 0;
}
