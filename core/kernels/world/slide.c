// Each called body slides on all the contacts that it has at one moment.
#include "kernels/world/limits.h"
#include "kernels/world/prefetch.h"

// A change of speed, in metres a second, too small to be worth a partner's turn.
#define UNNOTICED 1e-4F
// After sliding this far along a plane, a body may have left the surface that it came from.
#define STALE_DISTANCE 0.25F
// A neighbour that moves no further than this in a step is not worth waiting for.
#define SLOW_MOTION 0.01F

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
        PREFETCH_CALLED(job, share, done, bodies->pace, bodies->pace, bodies->velocity,
                        bodies->gravity, bodies->force, bodies->pressure, bodies->next_pace);
        const indices at = window_of(share, share->called, done, share->called_count).items;
        const vec3 velocity = read_quads(bodies->velocity, &at).xyz;
        vec3 last_motion = scaled(velocity, splat(job->dt));
        limits touches;
        read_limits(&touches, start_walk(job, &at), read_touch, &last_motion);
        const vec3 wish = wished_velocity(job, &at, velocity);
        const limited slid = keep_within(&touches, &wish);
        const vec4 before = read_quads(bodies->pace, &at);
        write_quads(bodies->next_pace, &at, slid.vector,
                    from_bits(with_driven(bits_of(before.w), slid.driven)));
        write_quads(bodies->pressure, &at, vec3_keep(invert(slid.driven), minus(wish, slid.vector)),
                    zero());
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
    lane time;           // of the first touch
    lane_mask must_wait; // a fast neighbour has an earlier hit, after which this one may not come
    lane_mask left_a_plane; // one that it was sliding on
} arrival;

INLINE void read_hit(pair_walk *walk, void *context, limit *result) {
    arrival *self = context;
    const step_job *job = walk->job;
    const pair_view pair = next_pair(walk);
    const course partner = read_courses(job, &pair.partners);
    const lane_int state = pair.terms.state;
    const lane_mask due = both(pair.real, int_equal(state & ~PAIR_FIRM, self->call));
    self->time = pick(due, min(self->time, pair.terms.since), self->time);

    const lane partner_motion = mul(sum_of_magnitudes(partner.velocity), splat(job->dt));
    const lane_mask fast = both(pair.real, greater(partner_motion, splat(SLOW_MOTION)));
    const lane_int partner_call = gather_ints(job->bodies.call, &pair.partners);
    self->must_wait = either(self->must_wait, both(fast, int_less(partner_call, self->call)));

    const lane gap =
        gap_after(pair.plane, minus(self->deep_shift, shift_at(job, partner, self->deep_time)));
    const lane age = mul(sub(self->deep_time, pair.terms.since), splat(job->dt));
    const lane slid = mul(sum_of_magnitudes(minus(self->body.velocity, partner.velocity)), age);
    const lane_mask firm = both(pair.real, has_flag(state, PAIR_FIRM));
    const lane_mask near =
        both(less_equal(gap, pair.terms.tolerance), less(slid, splat(STALE_DISTANCE)));
    const lane_mask touches = either(due, both(firm, near));
    self->left_a_plane = either(self->left_a_plane, unless(firm, touches));

    const lane_mask ignored = unless(has_flag(self->body.tag, TAG_DRIVEN), is_fixed(partner));
    *result = limit_of(&pair, unless(touches, ignored),
                       speed_bound(pair.plane.normal, partner.velocity, is_fixed(partner)),
                       pick(due, splat(-FAR_AWAY), gap), partner.tag);
}

INLINE arrival arrival_of(const step_job *job, const step_share *share, const indices *bodies) {
    const course body = read_courses(job, bodies);
    const lane_int call = gather_ints(job->bodies.call, bodies);
    const lane deep_time =
        mul(to_float(call - call_for(share->turn)), splat(1.0F / (1 << CALL_TIME_BITS)));
    return (arrival){body,     call,      deep_time, shift_at(job, body, deep_time),
                     splat(1), no_lane(), no_lane()};
}

void STAGE(slide_at_hits)(const step_job *job, step_share *share) {
    const body_columns *bodies = &job->bodies;
    for (size_t done = 0; done < share->called_count; done += LANES) {
        PREFETCH_CALLED(job, share, done, bodies->pace, bodies->path, bodies->place,
                        bodies->pressure, bodies->next_pace, bodies->next_path);
        const list_window at = window_of(share, share->called, done, share->called_count);
        arrival self = arrival_of(job, share, &at.items);
        limits hits;
        read_limits(&hits, start_walk(job, &at.items), read_hit, &self);

        // The body still presses on what it has been sliding along. Without that it would ride
        // up the far side of an obtuse corner, and rock there for ever.
        const vec3 pressure = read_quads(bodies->pressure, &at.items).xyz;
        const vec3 wish = plus(self.body.velocity, vec3_keep(invert(self.left_a_plane), pressure));
        const limited slid = keep_within(&hits, &wish);

        const lane_mask waits = share->last_try ? no_lane() : self.must_wait;
        const lane_mask driven =
            either(unless(slid.driven, waits), has_flag(self.body.tag, TAG_DRIVEN));
        const course next = {.shift = shift_at(job, self.body, self.time),
                             .velocity = vec3_pick(waits, self.body.velocity, slid.vector),
                             .since = share->last_try ? splat(1) : self.time,
                             .tag = with_driven(self.body.tag, driven)};
        write_quads(bodies->next_path, &at.items, next.shift,
                    pick(waits, splat(WAITS), next.since));
        write_quads(bodies->next_pace, &at.items, next.velocity, from_bits(next.tag));
        if (!share->last_try) {
            add_strays(job, share, &at.items,
                       both(unless(at.real, waits), path_strays(job, &at.items, next)));
        } else {
            FOR_EACH_LANE(i, at.real) { suspect_body(job, at.items.at[i]); }
        }
    }
}

void STAGE(log_hits)(const step_job *job, step_share *share) {
    const pair_columns *pairs = &job->pairs;
    for (int32_t pair = share->first_noted; pair != END_OF_LIST; pair = pairs->next_noted[pair]) {
        pair_terms *each = &pairs->terms[pair];
        for (int side = 0; side < 2; side++) {
            const int32_t body = pairs->log.ends[pair].body[side];
            if (job->bodies.call[body] == (each->state & ~PAIR_FIRM) &&
                job->bodies.next_path[body].w != WAITS) {
                each->state |= PAIR_FIRM;
                log_meeting(job, pair, each->since);
            }
        }
    }
    share->first_noted = END_OF_LIST;
}
