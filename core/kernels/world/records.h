// Bodies and pairs, one a lane.
#pragma once

#include "kernels/pairs/solid.h"
#include "kernels/world/world_kernels.h"

// Indices, in memory, where loads by index want them.
typedef struct indices {
    int32_t at[LANES];
} indices;

INLINE indices indices_of(lane_int values) {
    indices result;
    int_store(result.at, values);
    return result;
}

INLINE indices indices_from(int32_t first) { return indices_of(lane_numbers() + first); }

// Items from `first` on of a list, and how many of them are real. The rest repeat the first.
typedef struct list_window {
    indices items;
    lane_mask real;
} list_window;

// The lanes that `left` items fill, which go into the profile.
INLINE lane_mask count_lanes(step_share *share, size_t left) {
    share->lanes_used += left < LANES ? left : LANES;
    share->lanes_offered += LANES;
    return first_lanes(left);
}

INLINE list_window window_of(step_share *share, const int32_t *list, size_t first, size_t count) {
    const lane_mask real = count_lanes(share, count - first);
    return (list_window){indices_of(int_pick(real, int_load(list + first), int_splat(list[first]))),
                         real};
}

// Runs the statement that follows for each lane that is set.
#define FOR_EACH_BIT(bit, bits)                                                                    \
    for (uint32_t bit##_left = (bits), (bit) = 0;                                                  \
         bit##_left && ((bit) = (uint32_t)__builtin_ctz(bit##_left), true);                        \
         bit##_left &= bit##_left - 1)
#define FOR_EACH_LANE(i, mask) FOR_EACH_BIT(i, mask_bits(mask))

typedef struct vec4 {
    vec3 xyz;
    lane w;
} vec4;

INLINE vec4 read_quads(const void *records, const indices *which) {
    const lane_record record = load_records(records, 4, which->at);
    return (vec4){{record.field[0], record.field[1], record.field[2]}, record.field[3]};
}

INLINE void write_quads(void *records, const indices *which, vec3 xyz, lane w) {
    store_records(records, 4, which->at, (lane_record){{xyz.x, xyz.y, xyz.z, w}});
}

INLINE quat read_rotations(const step_job *job, const indices *bodies) {
    const vec4 rotation = read_quads(job->bodies.rotation, bodies);
    return (quat){rotation.xyz.x, rotation.xyz.y, rotation.xyz.z, rotation.w};
}

INLINE lane_int gather_ints(const int32_t *values, const indices *which) {
    indices found;
    for (int i = 0; i < LANES; i++) {
        found.at[i] = values[which->at[i]];
    }
    return int_load(found.at);
}

INLINE lane_mask has_flag(lane_int flags, int32_t flag) {
    return int_less(int_splat(0), flags & flag);
}

INLINE lane_mask no_lane(void) { return invert(every_lane()); }
INLINE vec3 no_vector(void) { return vec3_splat(0, 0, 0); }
INLINE lane sum_of_magnitudes(vec3 a) { return sum_of(vec3_absolute(a)); }

INLINE lane_mask same_vector(vec3 a, vec3 b) {
    return both(both(equal(a.x, b.x), equal(a.y, b.y)), equal(a.z, b.z));
}

// What a free body's velocity becomes under its force and gravity alone.
INLINE vec3 wished_velocity(const step_job *job, const indices *bodies, vec3 velocity) {
    const vec4 gravity = read_quads(job->bodies.gravity, bodies);
    const vec3 force = read_quads(job->bodies.force, bodies).xyz;
    const vec3 wish = moved(velocity, plus(divided(force, gravity.w), gravity.xyz), splat(job->dt));
    const lane top = splat(HIT_MAX_COORDINATE);
    return (vec3){clamp_within(wish.x, top), clamp_within(wish.y, top), clamp_within(wish.z, top)};
}

// A body's straight path from its latest slide on.
typedef struct course {
    vec3 shift, velocity;
    lane since;
    lane_int tag;
    lane_mask braced;
} course;

INLINE course read_courses(const step_job *job, const indices *bodies) {
    const vec4 path = read_quads(job->bodies.path, bodies);
    const vec4 pace = read_quads(job->bodies.pace, bodies);
    return (course){path.xyz, pace.xyz, min(path.w, splat(1.0F)), bits_of(pace.w),
                    equal(path.w, splat(BRACED))};
}

INLINE vec3 shift_at(const step_job *job, course body, lane time) {
    return moved(body.shift, body.velocity, mul(sub(time, body.since), splat(job->dt)));
}

INLINE vec3 final_shift(const step_job *job, course body) {
    return shift_at(job, body, splat(1.0F));
}

INLINE lane_mask is_fixed(course body) { return has_flag(body.tag, TAG_FIXED); }

INLINE lane_mask is_beyond(vec3 shift, lane reach) {
    return greater(length_squared(shift), square(reach));
}

INLINE lane_mask path_strays(const step_job *job, const indices *bodies, course body) {
    const lane reach = read_quads(job->bodies.place, bodies).w;
    return either(is_beyond(body.shift, reach), is_beyond(final_shift(job, body), reach));
}

// Lists the bodies of these lanes as strays.
INLINE void add_strays(const step_job *job, step_share *share, const indices *bodies,
                       lane_mask strays) {
    FOR_EACH_LANE(i, strays) {
        if (tag_kind(job->bodies.tag[bodies->at[i]]) != HIT_NO_SHAPE) {
            share->strays[share->stray_count++] = bodies->at[i];
            job->bodies.strayed_in[bodies->at[i]] = share->turn;
            share->news |= NEWS_STRAYS;
        }
    }
}

typedef struct pair_bodies {
    indices a, b;
} pair_bodies;

INLINE pair_bodies read_pair_bodies(const step_job *job, const indices *pairs) {
    const vec4 ends = read_quads(job->pairs.log.ends, pairs);
    return (pair_bodies){indices_of(bits_of(ends.xyz.x)), indices_of(bits_of(ends.xyz.y))};
}

INLINE contact read_planes(const step_job *job, const indices *pairs) {
    const vec4 plane = read_quads(job->pairs.plane, pairs);
    return (contact){plane.w, plane.xyz};
}

// The gap along a plane's normal, once a has shifted by this much more than b.
INLINE lane gap_after(contact plane, vec3 shift) {
    return add(plane.separation, dot(plane.normal, shift));
}

// Stores the plane of a contact that was found after a shift.
INLINE void write_planes(const step_job *job, const indices *pairs, lane_mask where, contact found,
                         vec3 shift) {
    const contact plane = {sub(found.separation, dot(found.normal, shift)), found.normal};
    const contact kept = contact_pick(where, plane, read_planes(job, pairs));
    write_quads(job->pairs.plane, pairs, kept.normal, kept.separation);
}

typedef struct terms {
    lane tolerance, bend, since;
    lane_int state;
} terms;

INLINE terms read_terms(const step_job *job, const indices *pairs) {
    const vec4 record = read_quads(job->pairs.terms, pairs);
    return (terms){record.xyz.x, record.xyz.y, record.xyz.z, bits_of(record.w)};
}

INLINE void write_terms(const step_job *job, const indices *pairs, terms value) {
    write_quads(job->pairs.terms, pairs, (vec3){value.tolerance, value.bend, value.since},
                from_bits(value.state));
}

// Escape leaves shallower overlaps alone. Sweeps overlook twice as much, so that a body which has
// sunk this far into one tile still clears the next.
INLINE lane_mask is_overlap(lane gap, lane tolerance) {
    return less(gap, mul(tolerance, splat(-0.5F)));
}

// Makes a pair a contact of this step, unless it is one already.
INLINE void log_meeting(const step_job *job, int32_t pair, float time) {
    quad *meeting = &job->pairs.log.meeting[pair];
    if (meeting->w == NOT_MET) {
        *meeting = job->pairs.plane[pair];
        meeting->w = time * job->dt;
    }
}
