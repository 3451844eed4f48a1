// Each listed body moves to its earliest hit, and slides on all that it touches there.
#include "kernels/world/prefetch.h"
#include "kernels/world/speed_bounds.h"

// After sliding this far along a plane, a body may have left the surface that it came from.
#define STALE_DISTANCE 0.25F
// A hit waits for a neighbour's earlier one if that neighbour moves further than this in between.
#define OVERLOOKED_MOTION 0.005F

// A body at its earliest hit.
typedef struct arrival {
    course body;
    vec3 drive;
    lane fastest_drive;
    lane_int call;
    lane deep_time;
    vec3 deep_shift;
    lane time;              // of the first touch
    lane_mask must_wait;    // a neighbour has an earlier hit, after which this one may not come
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

    const lane gap =
        gap_after(pair.plane, minus(self->deep_shift, shift_at(job, partner, self->deep_time)));

    // A partner that slides first may end up twice as far from its forecast as it has left to go.
    const lane_int lead =
        int_max(self->call - gather_ints(job->bodies.call, &pair.partners), int_splat(0));
    const lane unforeseen =
        mul(sum_of_magnitudes(partner.velocity), mul(to_float(lead), splat(job->dt * CALL_TICK)));
    const lane overlooked =
        pick(is_fixed(partner), splat(PLATFORM_STRIDE), splat(OVERLOOKED_MOTION));
    const lane_mask in_reach = less(gap, add(unforeseen, unforeseen));
    self->must_wait =
        either(self->must_wait, both(both(pair.real, in_reach), greater(unforeseen, overlooked)));

    const lane age = mul(sub(self->deep_time, pair.terms.since), splat(job->dt));
    const lane slid = mul(sum_of_magnitudes(minus(self->body.velocity, partner.velocity)), age);
    const lane_mask firm = both(pair.real, has_flag(state, PAIR_FIRM));
    const lane_mask near =
        both(less_equal(gap, pair.terms.tolerance), less(slid, splat(STALE_DISTANCE)));
    const lane_mask touches = either(due, both(firm, near));
    self->left_a_plane = either(self->left_a_plane, unless(firm, touches));

    const mover other = mover_of(job, &pair.partners, partner.velocity, partner.tag);
    *result = limit_of(&pair, touches, speed_bound(pair.plane.normal, other, self->drive),
                       pick(due, splat(-FAR_AWAY), gap), partner.tag);
    note_drive(&self->fastest_drive, result, other);
}

INLINE arrival arrival_of(const step_job *job, const step_share *share, const indices *bodies) {
    const course body = read_courses(job, bodies);
    const lane_int call = gather_ints(job->bodies.call, bodies);
    const lane deep_time = mul(to_float(call - call_for(share->turn)), splat(CALL_TICK));
    return (arrival){body,      read_drives(job, bodies, body.tag), zero(),   call,
                     deep_time, shift_at(job, body, deep_time),     splat(1), no_lane(),
                     no_lane()};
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
        const vec4 pressure = read_quads(bodies->pressure, &at.items);
        const vec3 wish =
            plus(self.body.velocity, vec3_keep(invert(self.left_a_plane), pressure.xyz));
        const limited slid = keep_within(&hits, &wish);

        const lane_mask waits = share->last_try ? no_lane() : self.must_wait;
        const lane_mask at_start = unless(equal(self.time, zero()), waits);
        write_quads(bodies->pressure, &at.items,
                    vec3_pick(at_start, minus(wish, slid.vector), pressure.xyz), pressure.w);
        const course next = {.shift = shift_at(job, self.body, self.time),
                             .velocity = slid.vector,
                             .since = share->last_try ? splat(1) : self.time};
        write_quads(bodies->next_path, &at.items, next.shift,
                    pick(waits, splat(WAITS), next.since));
        write_next_paces(job, &at.items, self.body.tag, &slid, self.fastest_drive);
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
                !(job->bodies.tag[body] & TAG_FIXED) && job->bodies.next_path[body].w != WAITS) {
                each->state |= PAIR_FIRM;
                log_meeting(job, pair, each->since);
            }
        }
    }
    share->first_noted = END_OF_LIST;
}
