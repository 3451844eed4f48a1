// Asks about one pair of shapes, and then about a batch of them.
#include <hitbench/response.h>

#include <stdio.h>

static hit_status throw_ball_at_wall(void) {
    const hit_shape ball = hit_sphere((hit_vec3){0, 1, 0}, 0.5F);
    const hit_shape wall = hit_obb((hit_vec3){3, 1, 0}, (hit_vec3){0.5F, 2, 10});
    hit_vec3 motion = {4, 0, 1};

    hit_impact impact;
    hit_status status = hit_sweep_pair(&ball, &wall, motion, &impact);
    if (status == HIT_OK && impact.time != HIT_MISS) {
        status = hit_slide(&motion, impact.normal);
        printf("hits at %g, then slides along (%g, %g, %g)\n", impact.time, motion.x, motion.y,
               motion.z);
    }
    return status;
}

static hit_status test_three_pairs(void) {
    const float x[] = {0.5F, 1.5F, 2.5F}, zeros[] = {0, 0, 0}, radii[] = {1, 1, 1};
    const hit_pairs pairs = {
        .count = 3,
        .a = {.kind = HIT_SPHERE, .position = {x, zeros, zeros}, .radius = radii},
        .b = {.kind = HIT_SPHERE, .position = {zeros, zeros, zeros}, .radius = radii},
    };
    uint8_t overlap[3];
    const hit_status status = hit_overlap_batch(NULL, &pairs, overlap);
    if (status == HIT_OK) {
        printf("overlaps: %d %d %d\n", overlap[0], overlap[1], overlap[2]);
    }
    return status;
}

int main(void) {
    hit_status status = throw_ball_at_wall();
    if (status == HIT_OK) {
        status = test_three_pairs();
    }
    if (status != HIT_OK) {
        fprintf(stderr, "%s\n", hit_status_message(status));
    }
    return status != HIT_OK;
}
