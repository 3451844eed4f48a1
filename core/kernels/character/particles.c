// Blocks of particles against colliders, a collider at a time.
#include <math.h>

#include "kernels/character/character_kernels.h"
#include "kernels/character/push.h"
#include "kernels/window.h"

enum { COLLIDERS_AT_ONCE = 64 };

INLINE particle particles_at(particle_block block, size_t at) {
    return (particle){load_vec3(block.position + at, block.stride), load(block.radius + at)};
}

enum { VECTORS_A_ROW = ROW / LANES, VECTORS_AT_ONCE = 64 };

// Which vectors hold a near particle is anyone's guess, so a scan notes them without branching. It
// notes a bit each: a list's stores would have late addresses, which can hold up the next loads.
typedef struct shortlist {
    uint64_t bits; // the last vector's is the lowest
    size_t scanned;
} shortlist;

INLINE void scan(hit_collider_kind kind, const ready_collider *collider, particle_block block,
                 size_t first, size_t count, shortlist *list, lane_mask *near) {
    for (size_t i = 0; i < count; i += LANES) {
        near[list->scanned] = is_near(kind, collider, particles_at(block, first + i));
        list->bits = 2 * list->bits + any(near[list->scanned++]);
    }
}

INLINE void push_rows(hit_collider_kind kind, const ready_collider *collider, particle_block block,
                      size_t first, size_t count, bool *touched) {
    lane_mask near[VECTORS_AT_ONCE];
    shortlist list = {0};
    size_t row = first;
    for (size_t left = count / ROW; left > 0; left--, row += block.row_step) {
        scan(kind, collider, block, row, ROW, &list, near);
    }
    scan(kind, collider, block, row, count % ROW, &list, near);
    for (; list.bits; list.bits &= list.bits - 1) {
        const size_t vector = list.scanned - 1 - (size_t)__builtin_ctzll(list.bits);
        const size_t at =
            first + vector / VECTORS_A_ROW * block.row_step + vector % VECTORS_A_ROW * LANES;
        const particle p = particles_at(block, at);
        const push out = pushed(kind, collider, p, near[vector]);
        store_vec3(block.position + at, block.stride,
                   vec3_pick(out.touching, out.position, p.position));
        *touched |= any(out.touching);
    }
}

INLINE void push_block_as(hit_collider_kind kind, const ready_collider *shared,
                          particle_block block, bool *touched) {
    enum { AT_ONCE = VECTORS_AT_ONCE * LANES };
    const ready_collider collider = *shared;
    for (size_t done = 0; done < block.count; done += AT_ONCE) {
        const size_t left = block.count - done;
        push_rows(kind, &collider, block, done / ROW * block.row_step,
                  left < AT_ONCE ? left : AT_ONCE, touched);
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
