// Position-based cloth, a particle or a constraint a lane.
//
// No position is ever -0. Adding the zero pull of a constraint that does not exist then changes
// no bit, so a vector may run past the end of a seam.
#include "kernels/character/character_kernels.h"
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
    cloth->touched = 0;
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
static void relax(cloth_state *cloth, lane scale_squared) {
    const weave *sheet = cloth->sheet;
    const size_t slots = sheet->slots, size = sheet->class_size, stride = sheet->class_stride;
    const float *numbers = sheet->seam_numbers;
    const seam *end = sheet->seams + sheet->seam_count;
    for (const seam *each = sheet->seams; each < end; each++, numbers += SEAM_ARRAYS * stride) {
        float *as = cloth->particles + each->a, *bs = cloth->particles + each->b;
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

// Meets the colliders that are in the mask, and returns those that it touched.
static uint64_t collide(cloth_state *cloth, const outfit *worn, uint64_t mask) {
    const size_t slots = cloth->sheet->slots;
    const view met = worn->views[cloth->view];
    uint64_t touched = 0;
    for (size_t first = 0; first < slots && mask; first += MAX_PARTICLE_BLOCK) {
        const size_t left = slots - first;
        const particle_block block = {cloth->particles + first, cloth->sheet->radius + first,
                                      left < MAX_PARTICLE_BLOCK ? left : MAX_PARTICLE_BLOCK, slots};
        for (size_t i = 0; i < met.end - met.begin; i++) {
            const ready_collider *collider = &worn->colliders.ready[worn->seen[met.begin + i]];
            const uint64_t bit = mask & UINT64_C(1) << i % 64;
            touched |= bit && THIS_BACKEND(particle_kernels).push_block(collider, &block) ? bit : 0;
        }
    }
    return touched;
}

static void drape_cloth(cloth_state *cloth, const outfit *worn, const hit_matrix *world, float dt) {
    const affine joint = {{vec3_of(world->x), vec3_of(world->y), vec3_of(world->z)},
                          plus(vec3_of(world->position), vec3_splat(0, 0, 0))};
    if (cloth->resting) {
        lay_at_rest(cloth, &joint);
        return;
    }
    const lane scale = max(largest_scale(joint.axes), splat(1e-6F));
    fly(cloth, &joint, scale, dt);
    if (dt > 0) {
        // What the cloth lies on must answer each iteration, or tension would draw it inside.
        for (int i = 1; i < cloth->sheet->iterations; i++) {
            relax(cloth, square(scale));
            collide(cloth, worn, cloth->touched);
        }
        relax(cloth, square(scale));
        cloth->touched = collide(cloth, worn, UINT64_MAX);
        cloth->last_dt = dt;
    }
}

static void drape(const rig *character, poses all, float dt) {
    for (size_t i = 0; i < character->cloth_count; i++) {
        cloth_state *cloth = character->cloths[i];
        drape_cloth(cloth, &character->worn, &all.placements[cloth->joint].world, dt);
    }
}

const cloth_kernels THIS_BACKEND(cloth_kernels) = {drape};
