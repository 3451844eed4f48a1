// Blocks of particles against colliders, a collider at a time.
#include <math.h>

#include "kernels/character/character_kernels.h"
#include "kernels/character/push.h"
#include "kernels/window.h"

enum { COLLIDERS_AT_ONCE = 64 };

INLINE particle particles_at(particle_block block, size_t at) {
    return (particle){load_vec3(block.position + at, block.stride), load(block.radius + at)};
}

// The vectors that hold a near particle. Which they are is anyone's guess, so a scan lists them
// instead of branching.
typedef struct shortlist {
    lane_mask near[MAX_PARTICLE_BLOCK / LANES];
    uint32_t at[MAX_PARTICLE_BLOCK / LANES];
} shortlist;

// Returns the list's new length.
INLINE size_t scan(hit_collider_kind kind, const ready_collider *collider, particle_block block,
                   size_t first, size_t count, shortlist *list, size_t length) {
    for (size_t i = 0; i < count; i += LANES) {
        const lane_mask near = is_near(kind, collider, particles_at(block, first + i));
        list->near[length] = near;
        list->at[length] = (uint32_t)(first + i);
        length += any(near);
    }
    return length;
}

INLINE void push_block_as(hit_collider_kind kind, const ready_collider *shared,
                          particle_block block, bool *touched) {
    const ready_collider collider = *shared;
    shortlist list;
    size_t length = 0, row = 0;
    for (size_t left = block.count / ROW; left > 0; left--, row += block.row_step) {
        length = scan(kind, &collider, block, row, ROW, &list, length);
    }
    length = scan(kind, &collider, block, row, block.count % ROW, &list, length);
    for (size_t i = 0; i < length; i++) {
        const particle p = particles_at(block, list.at[i]);
        const push out = pushed(kind, &collider, p, list.near[i]);
        store_vec3(block.position + list.at[i], block.stride,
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
