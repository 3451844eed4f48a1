// What to do about a contact: slide along it, or escape from it. Normals are of unit length.
#ifndef HITBENCH_RESPONSE_H
#define HITBENCH_RESPONSE_H

#include <hitbench/queries.h>

// Takes away the part of a velocity that points into a contact, and nothing if it points away.
HIT_API hit_status hit_slide(hit_vec3 *velocity, hit_vec3 normal);

// Pushes overlapping bodies apart by their depth, shared by inverse mass. A fixed body has an
// inverse mass of zero and never moves; nor do bodies that are apart.
HIT_API hit_status hit_escape(hit_vec3 *position_a, float inverse_mass_a, hit_vec3 *position_b,
                              float inverse_mass_b, hit_contact touch);

typedef struct hit_slides {
    size_t count;
    hit_vec3_in velocity, normal;
} hit_slides;

typedef struct hit_escapes {
    size_t count;
    hit_vec3_in position_a, position_b;
    const float *inverse_mass_a, *inverse_mass_b;
    const float *separation;
    hit_vec3_in normal; // from b to a
} hit_escapes;

// An output may be the very arrays that it replaces. `tuning` may be NULL.
HIT_API hit_status hit_slide_batch(const hit_tuning *tuning, const hit_slides *slides,
                                   hit_vec3_out velocity);
HIT_API hit_status hit_escape_batch(const hit_tuning *tuning, const hit_escapes *escapes,
                                    hit_vec3_out position_a, hit_vec3_out position_b);

#endif
