#include "scenes/characters/particle_workload.h"

#include <stdlib.h>

#include "scenes/base/columns.h"
#include "scenes/base/random.h"

enum { FOR_COLLIDERS = 400, FOR_PARTICLES };

// Particles fill a ball of this radius. Each collider touches about 1% of them.
static const float reach[HIT_COLLIDER_KIND_COUNT] = {[HIT_COLLIDER_SPHERE] = 2.4F,
                                                     [HIT_COLLIDER_CAPSULE] = 3.08F,
                                                     [HIT_COLLIDER_TAPERED_CAPSULE] = 3.08F,
                                                     [HIT_COLLIDER_OBB] = 2.85F,
                                                     [HIT_COLLIDER_PLANE] = 4,
                                                     [HIT_COLLIDER_INSIDE_SPHERE] = 4,
                                                     [HIT_COLLIDER_INSIDE_CAPSULE] = 4};

static hit_vec3 shifted(hit_vec3 from, hit_vec3 along, float by) {
    return (hit_vec3){from.x + along.x * by, from.y + along.y * by, from.z + along.z * by};
}

static hit_collider random_collider(random_stream *stream, hit_collider_kind kind) {
    const hit_shape box = random_shape(stream, HIT_OBB);
    const hit_vec3 way = random_on_sphere(stream, 1), size = box.half_extents, origin = {0, 0, 0};
    const hit_vec3 centre = random_in_ball(stream, reach[kind] - 0.75F);
    hit_collider made = {kind, centre, size.x, centre, size.z, box.rotation, size, way};
    if (kind == HIT_COLLIDER_CAPSULE || kind == HIT_COLLIDER_TAPERED_CAPSULE) {
        made.position = shifted(centre, way, -size.y);
        made.end = shifted(centre, way, size.y);
    } else if (kind == HIT_COLLIDER_PLANE) {
        made.position = shifted(origin, way, -3.58F);
    } else if (kind >= HIT_COLLIDER_INSIDE_SPHERE) {
        made.position = way;
        made.end = shifted(way, way, 2 * size.y);
        made.radius = 4.83F;
    }
    return made;
}

bool particle_workload_create(particle_workload *workload, hit_collider_kind kind, size_t count,
                              uint64_t seed) {
    for (size_t i = 0; i < WORKLOAD_COLLIDERS; i++) {
        random_stream stream = random_start(seed, FOR_COLLIDERS, i);
        workload->colliders[i] = random_collider(&stream, kind);
    }
    columns memory = columns_create(4, count);
    const hit_vec3_out position = take_vec3_columns(&memory);
    float *radius = take_column(&memory);
    for (size_t i = 0; i < count; i++) {
        random_stream stream = random_start(seed, FOR_PARTICLES, i);
        vec3s_set(position, i, random_in_ball(&stream, reach[kind]));
        radius[i] = random_between(&stream, 0.025F, 0.075F);
    }
    workload->particles = (hit_particles){count, vec3s_as_input(position), radius};
    workload->storage = memory.block;
    return true;
}

void particle_workload_destroy(particle_workload *workload) { free(workload->storage); }

double particle_workload_touching(const particle_workload *workload) {
    const hit_particles *particles = &workload->particles;
    columns memory = columns_create(3, particles->count);
    const hit_vec3_out pushed = take_vec3_columns(&memory);
    size_t touching = 0;
    for (size_t collider = 0; collider < WORKLOAD_COLLIDERS; collider++) {
        hit_push_particles(NULL, particles, &workload->colliders[collider], 1, pushed);
        for (size_t i = 0; i < particles->count; i++) {
            touching += pushed.x[i] != particles->position.x[i] ||
                        pushed.y[i] != particles->position.y[i] ||
                        pushed.z[i] != particles->position.z[i];
        }
    }
    free(memory.block);
    return (double)touching / (double)(particles->count * WORKLOAD_COLLIDERS);
}
