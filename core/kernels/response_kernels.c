#include "kernels/response_kernels.h"

#include "kernels/response.h"
#include "kernels/window.h"

INLINE void slide_window(const slide_job *job, window at) {
    const vec3 velocity = read_vec3s(job->in.velocity, at);
    write_vec3s(job->velocity, at, slid(velocity, read_vec3s(job->in.normal, at)));
}

INLINE void escape_window(const escape_job *job, window at) {
    const hit_escapes *in = &job->in;
    const lane inverse_a = read_floats(in->inverse_mass_a, at);
    const lane inverse_b = read_floats(in->inverse_mass_b, at);
    const contact touch = {read_floats(in->separation, at), read_vec3s(in->normal, at)};
    const escape_ends from = {read_vec3s(in->position_a, at), read_vec3s(in->position_b, at)};
    const escape_ends to = both_escaped(from, inverse_a, inverse_b, touch);
    write_vec3s(job->position_a, at, to.a);
    write_vec3s(job->position_b, at, to.b);
}

// The jobs are copied so that the compiler knows that no store changes their pointers.

static void slide_range(const void *job, size_t begin, size_t end) {
    const slide_job own = *(const slide_job *)job;
    FOR_EACH_WINDOW(begin, end, slide_window, &own);
}

static void escape_range(const void *job, size_t begin, size_t end) {
    const escape_job own = *(const escape_job *)job;
    FOR_EACH_WINDOW(begin, end, escape_window, &own);
}

const response_kernels THIS_BACKEND(response_kernels) = {slide_range, escape_range};
