// The calls that take one pair: the scalar backend's geometry, with no arrays or dispatch between.
#include <hitbench/response.h>

#define HIT_LANES_HEADER "lanes/scalar.h"

#include "backend/shapes.h"
#include "kernels/pair_answers.h"
#include "kernels/response.h"
#include "lanes/float_mode.h"

INLINE vec3 load_vec3(const hit_vec3 *from) {
    return (vec3){load(&from->x), load(&from->y), load(&from->z)};
}

INLINE void store_vec3(hit_vec3 *to, vec3 value) {
    store(&to->x, value.x);
    store(&to->y, value.y);
    store(&to->z, value.z);
}

INLINE solid load_solid(const hit_shape *shape) {
    const hit_quat *q = &shape->rotation;
    return (solid){{load(&q->x), load(&q->y), load(&q->z), load(&q->w)},
                   load(&shape->radius),
                   load(&shape->half_length),
                   load_vec3(&shape->half_extents)};
}

INLINE void store_contact(hit_contact *to, contact answer) {
    store(&to->separation, answer.separation);
    store_vec3(&to->normal, answer.normal);
}

INLINE void store_impact(hit_impact *to, impact answer) {
    store(&to->time, answer.time);
    store_vec3(&to->normal, answer.normal);
}

// The offset, then the solids in the order of their kinds.
#define PAIR_OF(a, b)                                                                              \
    minus(load_vec3(&(a)->position), load_vec3(&(b)->position)),                                   \
        load_solid((a)->kind <= (b)->kind ? (a) : (b)),                                            \
        load_solid((a)->kind <= (b)->kind ? (b) : (a))

#define DEFINE_CALLS(pair, kind_a, kind_b)                                                         \
    static void pair##_overlap_call(const hit_shape *a, const hit_shape *b, bool *to) {            \
        *to = any(pair##_overlap_answer(PAIR_OF(a, b)));                                           \
    }                                                                                              \
    static void pair##_contact_call(const hit_shape *a, const hit_shape *b, hit_contact *to) {     \
        store_contact(to, pair##_contact_answer(PAIR_OF(a, b)));                                   \
    }                                                                                              \
    static void pair##_sweep_call(const hit_shape *a, const hit_shape *b, hit_vec3 motion,         \
                                  hit_impact *to) {                                                \
        store_impact(to, pair##_sweep_answer(PAIR_OF(a, b), load_vec3(&motion)));                  \
    }

EACH_PAIR(DEFINE_CALLS)

typedef struct pair_calls {
    void (*overlap)(const hit_shape *a, const hit_shape *b, bool *to);
    void (*contact)(const hit_shape *a, const hit_shape *b, hit_contact *to);
    void (*sweep)(const hit_shape *a, const hit_shape *b, hit_vec3 motion, hit_impact *to);
} pair_calls;

static hit_status check_pair(const hit_shape *a, const hit_shape *b, const void *answer) {
    if (!a || !b || !answer) {
        return HIT_ERROR_NULL;
    }
    return is_solid(a->kind) && is_solid(b->kind) ? HIT_OK : HIT_ERROR_SHAPE_KIND;
}

#define ENTRY(pair, kind_a, kind_b)                                                                \
    [kind_a][kind_b] = {pair##_overlap_call, pair##_contact_call, pair##_sweep_call},

static const pair_calls *calls_for(const hit_shape *a, const hit_shape *b) {
    static const pair_calls calls[HIT_NO_SHAPE][HIT_NO_SHAPE] = {EACH_PAIR(ENTRY)};
    return a->kind <= b->kind ? &calls[a->kind][b->kind] : &calls[b->kind][a->kind];
}

hit_status hit_overlap_pair(const hit_shape *a, const hit_shape *b, bool *overlap) {
    const hit_status status = check_pair(a, b, overlap);
    if (status == HIT_OK) {
        const float_mode host = enter_float_mode();
        calls_for(a, b)->overlap(a, b, overlap);
        leave_float_mode(host);
    }
    return status;
}

hit_status hit_contact_pair(const hit_shape *a, const hit_shape *b, hit_contact *answer) {
    const hit_status status = check_pair(a, b, answer);
    if (status == HIT_OK) {
        const float_mode host = enter_float_mode();
        calls_for(a, b)->contact(a, b, answer);
        leave_float_mode(host);
    }
    return status;
}

hit_status hit_sweep_pair(const hit_shape *a, const hit_shape *b, hit_vec3 motion,
                          hit_impact *answer) {
    const hit_status status = check_pair(a, b, answer);
    if (status == HIT_OK) {
        const float_mode host = enter_float_mode();
        calls_for(a, b)->sweep(a, b, motion, answer);
        leave_float_mode(host);
    }
    return status;
}

// These two stay out of line, so that no arithmetic on their arguments moves out of the float mode.

__attribute__((noinline)) static void slide_one(hit_vec3 *velocity, hit_vec3 normal) {
    store_vec3(velocity, slid(load_vec3(velocity), load_vec3(&normal)));
}

__attribute__((noinline)) static void escape_one(hit_vec3 *position_a, float inverse_mass_a,
                                                 hit_vec3 *position_b, float inverse_mass_b,
                                                 hit_contact touch) {
    const escape_ends ends = both_escaped(
        (escape_ends){load_vec3(position_a), load_vec3(position_b)}, splat(inverse_mass_a),
        splat(inverse_mass_b), (contact){splat(touch.separation), load_vec3(&touch.normal)});
    store_vec3(position_a, ends.a);
    store_vec3(position_b, ends.b);
}

hit_status hit_slide(hit_vec3 *velocity, hit_vec3 normal) {
    if (!velocity) {
        return HIT_ERROR_NULL;
    }
    const float_mode host = enter_float_mode();
    slide_one(velocity, normal);
    leave_float_mode(host);
    return HIT_OK;
}

hit_status hit_escape(hit_vec3 *position_a, float inverse_mass_a, hit_vec3 *position_b,
                      float inverse_mass_b, hit_contact touch) {
    if (!position_a || !position_b) {
        return HIT_ERROR_NULL;
    }
    const float_mode host = enter_float_mode();
    escape_one(position_a, inverse_mass_a, position_b, inverse_mass_b, touch);
    leave_float_mode(host);
    return HIT_OK;
}
