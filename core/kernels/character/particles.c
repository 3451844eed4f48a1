// Blocks of particles against colliders, a collider at a time.
#include <math.h>

#include "kernels/character/character_kernels.h"
#include "kernels/character/push.h"
#include "kernels/window.h"

enum { COLLIDERS_AT_ONCE = 64 };

INLINE particle particles_at(particle_block block, size_t at) {
    return (particle){load_vec3(block.position + at, block.stride), load(block.radius + at)};
}

// Which vectors touch is anyone's guess, so the scan lists them instead of branching.
INLINE void push_block_as(hit_collider_kind kind, const ready_collider *shared,
                          particle_block block, bool *touched) {
    const ready_collider collider = *shared;
    uint32_t near[MAX_PARTICLE_BLOCK / LANES];
    size_t near_count = 0;
    for (size_t row = 0, left = block.count; left > 0; row += block.row_step) {
        const size_t count = left < ROW ? left : ROW;
        for (size_t at = row; at < row + count; at += LANES) {
            near[near_count] = (uint32_t)at;
            near_count += any(is_near(kind, &collider, particles_at(block, at)));
        }
        left -= count;
    }
    for (size_t i = 0; i < near_count; i++) {
        const particle p = particles_at(block, near[i]);
        const push out = pushed(kind, &collider, p, is_near(kind, &collider, p));
        store_vec3(block.position + near[i], block.stride,
                   vec3_pick(out.touching, out.position, p.position));
        *touched |= any(out.touching);
    }
}

static bool push_block(const ready_collider *collider, const particle_block *block) {
    bool touched = false;
    WITH_KIND(collider->kind, push_block_as, collider, *block, &touched)
    return touched;
}

// The padding keeps the arrays from sharing cache sets.
typedef struct workspace {
    _Alignas(64) float position[3][MAX_PARTICLE_BLOCK + ROW];
    float radius[MAX_PARTICLE_BLOCK];
    size_t first; // the job's particle that is first here
} workspace;

INLINE void copy_in(workspace *to, const hit_particles *from, window at) {
    const lane radius = read_floats(from->radius, at);
    store_vec3(to->position[0] + (at.first - to->first), FLOATS_IN(to->position[0]),
               read_vec3s(from->position, at));
    store(to->radius + (at.first - to->first),
          at.partial ? pick(first_lanes(at.count), radius, splat(NAN)) : radius);
}

INLINE void copy_out(const workspace *from, hit_vec3_out to, window at) {
    const float *position = from->position[0] + (at.first - from->first);
    write_vec3s(to, at, load_vec3(position, FLOATS_IN(from->position[0])));
}

static void push_range(const void *job, size_t begin, size_t end) {
    const particle_job own = *(const particle_job *)job;
    ready_collider ready[COLLIDERS_AT_ONCE];
    workspace space;
    for (space.first = begin; space.first < end; space.first += MAX_PARTICLE_BLOCK) {
        const size_t last =
            end - space.first < MAX_PARTICLE_BLOCK ? end : space.first + MAX_PARTICLE_BLOCK;
        const particle_block block = {space.position[0], space.radius, last - space.first,
                                      FLOATS_IN(space.position[0]), ROW};
        FOR_EACH_WINDOW(space.first, last, copy_in, &space, &own.in);
        for (size_t done = 0; done < own.collider_count; done += COLLIDERS_AT_ONCE) {
            const size_t left = own.collider_count - done;
            const size_t count = left < COLLIDERS_AT_ONCE ? left : COLLIDERS_AT_ONCE;
            if (space.first == begin || own.collider_count > COLLIDERS_AT_ONCE) {
                THIS_BACKEND(collider_kernels).prepare(own.colliders + done, count, ready);
            }
            for (size_t i = 0; i < count; i++) {
                push_block(&ready[i], &block);
            }
        }
        FOR_EACH_WINDOW(space.first, last, copy_out, &space, own.position);
    }
}

const particle_kernels THIS_BACKEND(particle_kernels) = {push_range, push_block};
