// Each called body slides on all the contacts that it has at one moment.
#include "kernels/world/limits.h"

// A change of speed, in metres a second, too small to be worth a partner's turn.
#define UNNOTICED 1e-4F
// After sliding this far along a plane, a body may have left the surface that it came from.
#define STALE_DISTANCE 0.05F

// The least speed along the normal that a partner leaves a body.
INLINE lane speed_bound(vec3 normal, vec3 partner_velocity, lane_mask partner_is_fixed) {
    const lane speed = dot(normal, partner_velocity);
    return pick(partner_is_fixed, speed, min(speed, zero()));
}

INLINE lane_int with_driven(lane_int tag, lane_mask driven) {
    return int_pick(driven, tag | TAG_DRIVEN, tag & ~TAG_DRIVEN);
}

INLINE void read_touch(pair_walk *walk, void *context, limit *result) {
    const vec3 *last_motion = context;
    const pair_view pair = next_pair(walk);
    const vec4 partner = read_quads(walk->job->bodies.pace, &pair.partners);
    const lane_int tag = bits_of(partner.w);
    const vec3 normal = pair.plane.normal;
    // Of two planes at a seam, the real one is the nearer, and the one the body was moving along.
    const lane rank =
        add(pair.plane.separation, min(absolute(dot(normal, *last_motion)), pair.terms.tolerance));
    *result = limit_of(&pair, has_flag(pair.terms.state, PAIR_FIRM),
                       speed_bound(normal, partner.xyz, has_flag(tag, TAG_FIXED)), rank, tag);
}

// A free partner must slide again if the room that this body leaves it has changed.
INLINE void call_if_affected(const step_job *job, step_share *share, vec3 before, vec3 after,
                             const limit *each) {
    const lane change =
        sub(max(dot(each->normal, after), zero()), max(dot(each->normal, before), zero()));
    const lane_mask affected =
        unless(both(is_limit(each), greater(absolute(change), splat(UNNOTICED))),
               has_flag(each->partner_tag, TAG_FIXED));
    const indices partners = indices_of(each->partner);
    FOR_EACH_LANE(i, affected) {
        call_body(job, partners.at[i], share->turn + 1);
        share->news |= NEWS_WORK;
    }
}

void STAGE(slide_in_touch)(const step_job *job, step_share *share) {
    const body_columns *bodies = &job->bodies;
    for (size_t done = 0; done < share->called_count; done += LANES) {
        const indices at = window_of(share, share->called, done, share->called_count).items;
        vec3 last_motion = scaled(read_quads(bodies->velocity, &at).xyz, splat(job->dt));
        limits touches;
        read_limits(&touches, start_walk(job, &at), read_touch, &last_motion);
        const vec3 wish = read_quads(bodies->wish, &at).xyz;
        const limited slid = keep_within(&touches, &wish);
        const vec4 before = read_quads(bodies->pace, &at);
        write_quads(bodies->next_pace, &at, slid.vector,
                    from_bits(with_driven(bits_of(before.w), slid.driven)));
        if (!all(same_vector(slid.vector, before.xyz))) {
            FOR_EACH_LIMIT(&touches, call_if_affected, job, share, before.xyz, slid.vector);
        }
        share->news |= any(slid.driven) ? NEWS_STRAYS : 0;
    }
}

// A body at its earliest hit.
typedef struct arrival {
    course body;
    lane_int call;
    lane deep_time;
    vec3 deep_shift;
    bool waits; // for partners that have earlier hits, and so may never get here
    lane time;  // of the first touch; NOT_MET if every hit has to wait
} arrival;

INLINE void read_hit(pair_walk *walk, void *context, limit *result) {
    arrival *self = context;
    const step_job *job = walk->job;
    const pair_view pair = next_pair(walk);
    const course partner = read_courses(job, &pair.partners);
    const lane_int state = pair.terms.state;
    lane_mask due =
        both(pair.real, int_equal(state >> PAIR_CALL_SHIFT, self->call & PAIR_CALL_BITS));
    const lane_mask wary = both(due, has_flag(state, PAIR_WARY));
    if (self->waits && any(wary)) {
        const lane_int partner_call = gather_ints(job->bodies.call, &pair.partners);
        due = unless(due, both(wary, int_less(partner_call, self->call)));
    }
    self->time = pick(due, min(self->time, pair.terms.since), self->time);

    const lane gap =
        gap_after(pair.plane, minus(self->deep_shift, shift_at(job, partner, self->deep_time)));
    const lane age = mul(sub(self->deep_time, pair.terms.since), splat(job->dt));
    const lane slid = mul(sum_of_magnitudes(minus(self->body.velocity, partner.velocity)), age);
    const lane_mask still_touches =
        both(has_flag(state, PAIR_FIRM),
             both(less_equal(gap, pair.terms.tolerance), less(slid, splat(STALE_DISTANCE))));
    const lane_mask heeded =
        either(is_fixed(partner), invert(has_flag(self->body.tag, TAG_DRIVEN)));
    *result = limit_of(&pair, both(heeded, either(due, still_touches)),
                       speed_bound(pair.plane.normal, partner.velocity, is_fixed(partner)),
                       pick(due, splat(-FAR_AWAY), gap), partner.tag);
}

void STAGE(slide_at_hits)(const step_job *job, step_share *share) {
    const bool stops = share->last_try;
    const body_columns *bodies = &job->bodies;
    for (size_t done = 0; done < share->called_count; done += LANES) {
        const list_window at = window_of(share, share->called, done, share->called_count);
        const course body = read_courses(job, &at.items);
        const lane_int call = gather_ints(bodies->call, &at.items);
        const lane deep_time =
            mul(to_float(call - call_for(share->turn)), splat(1.0F / (1 << CALL_TIME_BITS)));
        arrival self = {body,   call,          deep_time, shift_at(job, body, deep_time),
                        !stops, splat(NOT_MET)};
        limits hits;
        read_limits(&hits, start_walk(job, &at.items), read_hit, &self);
        const limited slid = keep_within(&hits, &body.velocity);

        const lane_mask meets = less(self.time, splat(NOT_MET));
        const lane time = pick(meets, self.time, body.since);
        const lane_mask driven = either(both(meets, slid.driven), has_flag(body.tag, TAG_DRIVEN));
        const course next = {.shift = shift_at(job, body, time),
                             .velocity = vec3_pick(meets, slid.vector, body.velocity),
                             .since = stops ? splat(1) : time,
                             .tag = with_driven(body.tag, driven)};
        write_quads(bodies->next_path, &at.items, next.shift, next.since);
        write_quads(bodies->next_pace, &at.items, next.velocity, from_bits(next.tag));
        if (!stops) {
            add_strays(job, share, &at.items,
                       both(both(at.real, meets), path_strays(job, &at.items, next)));
        }
    }
}

void STAGE(log_hits)(const step_job *job, step_share *share) {
    const pair_columns *pairs = &job->pairs;
    for (int32_t pair = share->first_noted; pair != END_OF_LIST; pair = pairs->next_noted[pair]) {
        pair_terms *each = &pairs->terms[pair];
        const int32_t call =
            (call_for(share->turn) & ~PAIR_CALL_BITS) | each->state >> PAIR_CALL_SHIFT;
        const int32_t *body = pairs->log.ends[pair].body;
        const int32_t a = job->bodies.call[body[0]], b = job->bodies.call[body[1]];
        const bool waited = !share->last_try && (each->state & PAIR_WARY) && (a < call || b < call);
        if ((a == call || b == call) && !waited) {
            each->state |= PAIR_FIRM;
            log_meeting(job, pair, each->since);
        }
    }
    share->first_noted = END_OF_LIST;
}
