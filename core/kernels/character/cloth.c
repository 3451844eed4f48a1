// Position-based cloth, a particle or a constraint a lane.
//
// No position is ever -0. Adding the zero pull of a constraint that does not exist then changes
// no bit, so a vector may run past the end of a seam.
#include <math.h>

#include "kernels/character/character_kernels.h"
#include "kernels/character/push.h"
#include "kernels/character/rows.h"
#include "kernels/character/weave.h"

static void lay_at_rest(cloth_state *cloth, const affine *joint) {
    const size_t slots = cloth->sheet->slots;
    for (size_t at = 0; at < slots; at += LANES) {
        const vec3 rest = placed_point(*joint, load_vec3(cloth->sheet->rest + at, slots));
        store_vec3(cloth->particles + at, slots, rest);
        store_vec3(cloth->particles + 3 * slots + at, slots, rest);
    }
    cloth->resting = false;
    cloth->last_dt = 0;
    memset(cloth->touched, 0, cloth->sheet->class_stride / ROW * sizeof *cloth->touched);
}

// A Verlet step, after which each particle is drawn back within its tether.
static void fly(cloth_state *cloth, const affine *joint, lane scale, float dt) {
    const weave *sheet = cloth->sheet;
    const size_t slots = sheet->slots;
    const float *anchors = sheet->anchor, *tethers = sheet->tether;
    float *positions = cloth->particles, *previous = positions + 3 * slots;
    // After a very short step, the last move is mostly rounding, which must not be magnified.
    const lane pace = min(splat(cloth->last_dt > 0 ? dt / cloth->last_dt : 0), splat(8.0F));
    const lane inertia = mul(pace, splat(sheet->speed_kept));
    const vec3 fall = scaled(vec3_of(sheet->gravity), splat(dt * dt));
    for (size_t at = 0; at < slots; at += LANES) {
        const vec3 now = load_vec3(positions + at, slots);
        const vec3 next =
            plus(moved(now, minus(now, load_vec3(previous + at, slots)), inertia), fall);
        const vec3 anchor = placed_point(*joint, load_vec3(anchors + at, slots));
        const vec3 away = minus(next, anchor);
        const lane distance = root(length_squared(away)), tether = mul(load(tethers + at), scale);
        const vec3 drawn_back = moved(anchor, away, divide(tether, distance));
        store_vec3(positions + at, slots, vec3_pick(greater(distance, tether), drawn_back, next));
        if (dt > 0) {
            store_vec3(previous + at, slots, now);
        }
    }
}

// (d² - r²) / (d² + r²) is (d - r) / d to first order, needs no root, and is bounded.
static void relax(cloth_state *cloth, lane scale_squared, lookahead *ahead) {
    const weave *sheet = cloth->sheet;
    const size_t slots = sheet->slots, size = sheet->class_size, stride = sheet->class_stride;
    const float *numbers = sheet->seam_numbers;
    const seam *end = sheet->seams + sheet->seam_count;
    for (const seam *each = sheet->seams; each < end; each++, numbers += SEAM_ARRAYS * stride) {
        float *as = cloth->particles + each->a, *bs = cloth->particles + each->b;
        look_ahead(ahead, 2);
        for (size_t at = 0; at < size; at += LANES) {
            const vec3 a = load_vec3(as + at, slots), b = load_vec3(bs + at, slots);
            const vec3 span = minus(b, a);
            const lane squared = length_squared(span);
            const lane rest = mul(load(numbers + SEAM_REST_SQUARED * stride + at), scale_squared);
            const lane strain = divide(sub(squared, rest), add(squared, rest));
            const lane share_a = mul(strain, load(numbers + SEAM_SHARE_A * stride + at));
            const lane share_b = mul(strain, load(numbers + SEAM_SHARE_B * stride + at));
            store_vec3(as + at, slots, moved(a, span, share_a));
            store_vec3(bs + at, slots, minus(b, scaled(span, share_b)));
        }
    }
}

static particle_block tile_of(cloth_state *cloth, size_t tile) {
    const weave *sheet = cloth->sheet;
    return (particle_block){cloth->particles + tile * ROW, sheet->radius + tile * ROW,
                            WEAVE_CLASSES * ROW, sheet->slots, sheet->class_stride};
}

// A sphere round each patch. The NaN of a pin's radius leaves it out.
static void bound_patches(const particle_block *tile, particle *bounds) {
    for (size_t at = 0; at < ROW; at += LANES) {
        vec3 low = vec3_splat(INFINITY, INFINITY, INFINITY);
        vec3 high = vec3_splat(-INFINITY, -INFINITY, -INFINITY);
        lane radius = zero();
        for (size_t i = at; i < WEAVE_CLASSES * tile->row_step; i += tile->row_step) {
            const lane own = load(tile->radius + i), gap = sub(own, own);
            const vec3 position =
                plus(load_vec3(tile->position + i, tile->stride), (vec3){gap, gap, gap});
            low = vec3_min(position, low);
            high = vec3_max(position, high);
            radius = max(own, radius);
        }
        const vec3 half = scaled(minus(high, low), splat(0.5F));
        bounds[at / LANES] = (particle){plus(low, half), add(root(length_squared(half)), radius)};
    }
}

INLINE void test_patches(hit_collider_kind kind, const ready_collider *collider,
                         const particle *bounds, bool *near) {
    for (size_t i = 0; i < ROW / LANES; i++) {
        *near |= any(is_near(kind, collider, bounds[i]));
    }
}

INLINE uint64_t bit_of(view met, size_t seen) { return UINT64_C(1) << (seen - met.begin) % 64; }

// Returns the colliders that it touched.
static uint64_t meet_all(const particle_block *tile, const outfit *worn, view met,
                         lookahead *ahead) {
    particle bounds[ROW / LANES];
    bound_patches(tile, bounds);
    uint64_t touched = 0;
    for (size_t i = met.begin; i < met.end; i++) {
        const ready_collider *collider = &worn->colliders.ready[worn->seen[i]];
        bool near = false;
        WITH_KIND(collider->kind, test_patches, collider, bounds, &near)
        if (near && THIS_BACKEND(particle_kernels).push_block(collider, tile)) {
            touched |= bit_of(met, i);
            bound_patches(tile, bounds);
        }
        look_ahead(ahead, 4);
    }
    return touched;
}

static void meet_again(const particle_block *tile, const outfit *worn, view met, uint64_t touched) {
    for (uint64_t left = touched; left; left &= left - 1) {
        for (size_t i = met.begin + (size_t)__builtin_ctzll(left); i < met.end; i += 64) {
            THIS_BACKEND(particle_kernels).push_block(&worn->colliders.ready[worn->seen[i]], tile);
        }
    }
}

// What the cloth lies on answers every iteration, or tension would draw the cloth inside it. The
// other colliders wait for the last.
static void collide(cloth_state *cloth, const outfit *worn, bool last, lookahead *ahead) {
    const view met = worn->views[cloth->view];
    for (size_t i = 0; i < cloth->sheet->class_stride / ROW && met.begin < met.end; i++) {
        const particle_block tile = tile_of(cloth, i);
        if (last) {
            cloth->touched[i] = meet_all(&tile, worn, met, ahead);
        } else {
            meet_again(&tile, worn, met, cloth->touched[i]);
        }
    }
}

static void drape_cloth(cloth_state *cloth, const outfit *worn, const hit_matrix *world, float dt,
                        lookahead *ahead) {
    const affine joint = {{vec3_of(world->x), vec3_of(world->y), vec3_of(world->z)},
                          plus(vec3_of(world->position), vec3_splat(0, 0, 0))};
    if (cloth->resting) {
        lay_at_rest(cloth, &joint);
        return;
    }
    const lane scale = max(largest_scale(joint.axes), splat(1e-6F));
    fly(cloth, &joint, scale, dt);
    if (dt > 0) {
        for (int left = cloth->sheet->iterations; left > 0; left--) {
            relax(cloth, square(scale), ahead);
            collide(cloth, worn, left == 1, ahead);
        }
        cloth->last_dt = dt;
    }
}

static void drape(const rig *character, poses all, float dt, lookahead *ahead) {
    for (size_t i = 0; i < character->cloth_count; i++) {
        cloth_state *cloth = character->cloths[i];
        drape_cloth(cloth, &character->worn, &all.placements[cloth->joint].world, dt, ahead);
    }
}

const cloth_kernels THIS_BACKEND(cloth_kernels) = {drape};
