// The batch calls of queries.h.
#include <hitbench/queries.h>

#include "backend/shapes.h"
#include "backend/team.h"
#include "kernels/pair_kernels.h"

// `job` comes with its outputs; `present` says whether the query's own arrays are all there.
static hit_status run_pairs(const hit_tuning *tuning, hit_family family, const hit_pairs *pairs,
                            pair_job *job, bool present) {
    if (!pairs) {
        return HIT_ERROR_NULL;
    }
    const size_t count = pairs->count;
    const hit_status status = first_error(
        first_error(check_shape_arrays(&pairs->a, count), check_shape_arrays(&pairs->b, count)),
        first_error(check_arrays(present, count), hit_tuning_check(tuning)));
    if (status != HIT_OK) {
        return status;
    }
    const bool in_order = pairs->a.kind <= pairs->b.kind;
    job->position_a = pairs->a.position;
    job->position_b = pairs->b.position;
    job->motion = pairs->motion;
    job->first = in_order ? &pairs->a : &pairs->b;
    job->second = in_order ? &pairs->b : &pairs->a;

    const pair_kernels *kernels = pair_kernels_of(hit_tuning_backend(tuning, family));
    const pair_kernel(*by_kinds)[HIT_NO_SHAPE] = family == HIT_FAMILY_OVERLAP   ? kernels->overlap
                                                 : family == HIT_FAMILY_CONTACT ? kernels->contact
                                                                                : kernels->sweep;
    hit_run_batch(tuning, family, by_kinds[job->first->kind][job->second->kind], job, count);
    return HIT_OK;
}

hit_status hit_overlap_batch(const hit_tuning *tuning, const hit_pairs *pairs, uint8_t *overlap) {
    pair_job job;
    job.overlap = overlap;
    return run_pairs(tuning, HIT_FAMILY_OVERLAP, pairs, &job, overlap != NULL);
}

hit_status hit_contact_batch(const hit_tuning *tuning, const hit_pairs *pairs, float *separation,
                             hit_vec3_out normal) {
    pair_job job;
    job.measure = separation;
    job.normal = normal;
    return run_pairs(tuning, HIT_FAMILY_CONTACT, pairs, &job, separation && HAS_XYZ(normal));
}

hit_status hit_sweep_batch(const hit_tuning *tuning, const hit_pairs *pairs, float *time,
                           hit_vec3_out normal) {
    pair_job job;
    job.measure = time;
    job.normal = normal;
    const bool present = time && HAS_XYZ(normal) && pairs && HAS_XYZ(pairs->motion);
    return run_pairs(tuning, HIT_FAMILY_SWEEP, pairs, &job, present);
}
