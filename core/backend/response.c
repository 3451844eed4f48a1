#include <hitbench/response.h>

#include "backend/shapes.h"
#include "backend/team.h"
#include "kernels/response_kernels.h"

static const response_kernels *kernels_for(const hit_tuning *tuning) {
    return response_kernels_of(hit_tuning_backend(tuning, HIT_FAMILY_RESPONSE));
}

hit_status hit_slide_batch(const hit_tuning *tuning, const hit_slides *slides,
                           hit_vec3_out velocity) {
    if (!slides) {
        return HIT_ERROR_NULL;
    }
    const bool present = HAS_XYZ(slides->velocity) && HAS_XYZ(slides->normal) && HAS_XYZ(velocity);
    const hit_status status =
        first_error(check_arrays(present, slides->count), hit_tuning_check(tuning));
    if (status == HIT_OK) {
        const slide_job job = {*slides, velocity};
        hit_run_batch(tuning, HIT_FAMILY_RESPONSE, kernels_for(tuning)->slide, &job, slides->count);
    }
    return status;
}

hit_status hit_escape_batch(const hit_tuning *tuning, const hit_escapes *escapes,
                            hit_vec3_out position_a, hit_vec3_out position_b) {
    if (!escapes) {
        return HIT_ERROR_NULL;
    }
    const bool present = HAS_XYZ(escapes->position_a) && HAS_XYZ(escapes->position_b) &&
                         escapes->inverse_mass_a && escapes->inverse_mass_b &&
                         escapes->separation && HAS_XYZ(escapes->normal) && HAS_XYZ(position_a) &&
                         HAS_XYZ(position_b);
    const hit_status status =
        first_error(check_arrays(present, escapes->count), hit_tuning_check(tuning));
    if (status == HIT_OK) {
        const escape_job job = {*escapes, position_a, position_b};
        hit_run_batch(tuning, HIT_FAMILY_RESPONSE, kernels_for(tuning)->escape, &job,
                      escapes->count);
    }
    return status;
}
