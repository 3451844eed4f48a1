// The gather and particle kernels, on a caller's own arrays.
#include "backend/team.h"
#include "character/crowd.h"
#include "kernels/character/character_kernels.h"

static bool never_falls(const uint32_t *firsts, size_t begin, size_t end) {
    // Blocks of a fixed length let the compiler vectorise this at any optimisation level.
    enum { BLOCK = 32 };
    uint32_t falls = 0;
    for (; begin + BLOCK <= end; begin += BLOCK) {
        for (size_t i = 0; i < BLOCK; i++) {
            falls |= firsts[begin + i + 1] < firsts[begin + i];
        }
    }
    for (; begin < end; begin++) {
        falls |= firsts[begin + 1] < firsts[begin];
    }
    return !falls;
}

static hit_status check_wardrobes(const hit_wardrobes *in, const hit_winnings *out) {
    if (in->tag_words < 1 || in->tag_words > HIT_TAG_WORDS || in->filter_count > HIT_MAX_FILTERS) {
        return HIT_ERROR_TOO_MANY;
    }
    if (in->count == 0) {
        return HIT_OK;
    }
    RETURN_ON_ERROR(in->first_component && in->first_shape
                        ? check_arrays(in->filters, in->filter_count)
                        : HIT_ERROR_NULL);
    const size_t begin = in->first_component[0], end = in->first_component[in->count];
    if (!never_falls(in->first_component, 0, in->count) ||
        !never_falls(in->first_shape, begin, end)) {
        return HIT_ERROR_INDEX;
    }
    for (size_t w = 0; w < in->tag_words; w++) {
        RETURN_ON_ERROR(check_arrays(in->tags[w] && out->won[w], in->first_shape[end]));
    }
    return in->first_shape[end] <= INT32_MAX ? check_arrays(in->priority, end) : HIT_ERROR_TOO_MANY;
}

hit_status hit_gather_batch(const hit_tuning *tuning, const hit_wardrobes *wardrobes,
                            const hit_winnings *winnings) {
    RETURN_ON_ERROR(wardrobes && winnings ? hit_tuning_check(tuning) : HIT_ERROR_NULL);
    RETURN_ON_ERROR(check_wardrobes(wardrobes, winnings));
    const gather_job job = {*wardrobes, *winnings};
    const hit_backend *backend = hit_tuning_backend(tuning, HIT_FAMILY_GATHER);
    hit_run_batch(tuning, HIT_FAMILY_GATHER, gather_kernels_of(backend)->gather, &job,
                  wardrobes->count);
    return HIT_OK;
}

const char *hit_collider_kind_name(hit_collider_kind kind) {
    static const char *const names[HIT_COLLIDER_KIND_COUNT] = {
        "sphere", "capsule", "tapered_capsule", "obb", "plane", "inside_sphere", "inside_capsule"};
    return (unsigned)kind < HIT_COLLIDER_KIND_COUNT ? names[kind] : NULL;
}

static hit_status check_normal(hit_vec3 normal) {
    const hit_status status = hit_rotation_check((hit_quat){normal.x, normal.y, normal.z, 0});
    return status == HIT_ERROR_ROTATION ? HIT_ERROR_OUT_OF_RANGE : status;
}

static hit_status check_extent(const hit_collider *collider) {
    const hit_shape box = {HIT_OBB, .rotation = collider->rotation,
                           .half_extents = collider->half_extents};
    const hit_status radius = check_size(collider->radius), end = hit_vec3_check(collider->end);
    switch (collider->kind) {
    case HIT_COLLIDER_SPHERE:
    case HIT_COLLIDER_INSIDE_SPHERE:
        return radius;
    case HIT_COLLIDER_CAPSULE:
    case HIT_COLLIDER_INSIDE_CAPSULE:
        return first_error(radius, end);
    case HIT_COLLIDER_TAPERED_CAPSULE:
        return first_error(first_error(radius, end), check_size(collider->end_radius));
    case HIT_COLLIDER_OBB:
        return hit_shape_check(&box);
    case HIT_COLLIDER_PLANE:
        return check_normal(collider->normal);
    case HIT_COLLIDER_KIND_COUNT:
        break;
    }
    return HIT_ERROR_SHAPE_KIND;
}

hit_status hit_collider_check(const hit_collider *collider) {
    return collider ? first_error(check_extent(collider), hit_vec3_check(collider->position))
                    : HIT_ERROR_NULL;
}

hit_status hit_push_particles(const hit_tuning *tuning, const hit_particles *particles,
                              const hit_collider *colliders, size_t collider_count,
                              hit_vec3_out position) {
    RETURN_ON_ERROR(particles ? check_arrays(colliders, collider_count) : HIT_ERROR_NULL);
    const bool present = HAS_XYZ(particles->position) && particles->radius && HAS_XYZ(position);
    RETURN_ON_ERROR(first_error(check_arrays(present, particles->count), hit_tuning_check(tuning)));
    for (size_t i = 0; i < collider_count; i++) {
        if ((unsigned)colliders[i].kind >= HIT_COLLIDER_KIND_COUNT) {
            return HIT_ERROR_SHAPE_KIND;
        }
    }
    const particle_job job = {*particles, colliders, collider_count, position};
    const hit_backend *backend = hit_tuning_backend(tuning, HIT_FAMILY_PARTICLES);
    hit_run_batch(tuning, HIT_FAMILY_PARTICLES, particle_kernels_of(backend)->push, &job,
                  particles->count);
    return HIT_OK;
}

hit_status hit_push_particle(hit_vec3 *position, float radius, const hit_collider *colliders,
                             size_t collider_count) {
    if (!position) {
        return HIT_ERROR_NULL;
    }
    const hit_particles one = {1, {&position->x, &position->y, &position->z}, &radius};
    return hit_push_particles(NULL, &one, colliders, collider_count,
                              (hit_vec3_out){&position->x, &position->y, &position->z});
}
