// Overlap, contact and sweep for any two shapes, in either order. Normals point from b to a.
// A one-pair call gives the same bits as a batch. Any thread may call these at any time.
#ifndef HITBENCH_QUERIES_H
#define HITBENCH_QUERIES_H

#include <hitbench/shapes.h>
#include <hitbench/tuning.h>

typedef struct hit_contact {
    // The distance if apart, or minus the shortest way out. For two boxes that are apart it is
    // the gap along the normal, which is at least 0.57 of their distance.
    float separation;
    hit_vec3 normal;
} hit_contact;

// The time of a sweep that misses. It sorts after every hit.
#define HIT_MISS 2.0F

typedef struct hit_impact {
    float time;      // from 0 to 1, 0 if they start in touch; or HIT_MISS
    hit_vec3 normal; // zero on a miss
} hit_impact;

// Whether they touch or overlap.
HIT_API hit_status hit_overlap_pair(const hit_shape *a, const hit_shape *b, bool *overlap);

HIT_API hit_status hit_contact_pair(const hit_shape *a, const hit_shape *b, hit_contact *answer);

// The first time at which a, moved by time × motion without turning, touches b.
HIT_API hit_status hit_sweep_pair(const hit_shape *a, const hit_shape *b, hit_vec3 motion,
                                  hit_impact *answer);

typedef struct hit_pairs {
    size_t count;
    hit_shapes a, b;
    hit_vec3_in motion; // read only by sweeps
} hit_pairs;

// Each writes pairs->count answers, which must not overlap the input. `tuning` may be NULL.
HIT_API hit_status hit_overlap_batch(const hit_tuning *tuning, const hit_pairs *pairs,
                                     uint8_t *overlap);
HIT_API hit_status hit_contact_batch(const hit_tuning *tuning, const hit_pairs *pairs,
                                     float *separation, hit_vec3_out normal);
HIT_API hit_status hit_sweep_batch(const hit_tuning *tuning, const hit_pairs *pairs, float *time,
                                   hit_vec3_out normal);

#endif
