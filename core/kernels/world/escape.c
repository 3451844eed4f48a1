// Pushes apart the bodies that overlap at the end of the step. No velocity changes.
#include "kernels/response.h"

#include "kernels/world/scans.h"

INLINE vec3 final_offset(const step_job *job, course a, course b) {
    return minus(final_shift(job, a), final_shift(job, b));
}

INLINE lane_mask may_overlap(const step_job *job, const scanned *each) {
    return is_overlap(
        gap_after(read_planes(job, &each->pairs), final_offset(job, each->a, each->b)),
        read_terms(job, &each->pairs).tolerance);
}

static void measure_queue(const step_job *job, step_share *share, int shapes,
                          const shape_queue *queue, size_t count) {
    for (size_t done = 0; done < count; done += LANES) {
        const list_window at = window_of(share, queue->first, done, count);
        const pair_bodies bodies = read_pair_bodies(job, &at.items);
        const course a = read_courses(job, &bodies.a), b = read_courses(job, &bodies.b);
        const vec3 shift = final_offset(job, a, b);
        const vec3 offset = plus(read_offsets(job, &bodies), shift);
        const contact touch = contact_of_bodies(job, shapes, &bodies, &offset).touch;
        write_planes(job, &at.items, every_lane(), touch, shift);

        const lane_mask overlaps =
            both(at.real, is_overlap(touch.separation, read_terms(job, &at.items).tolerance));
        FOR_EACH_LANE(i, overlaps) { log_meeting(job, at.items.at[i], 1); }
        FOR_EACH_LANE(i, unless(overlaps, is_fixed(a))) {
            call_body(job, bodies.a.at[i], share->turn);
        }
        FOR_EACH_LANE(i, unless(overlaps, is_fixed(b))) {
            call_body(job, bodies.b.at[i], share->turn);
        }
        share->news |= any(overlaps) ? NEWS_WORK : 0;
    }
}

void STAGE(find_overlaps)(const step_job *job, step_share *share) {
    scan_pairs_of_called(job, share, job->bodies.suspect_in, share->scan_from, may_overlap,
                         measure_queue);
}

// The pushes on a body. Keeping the extremes on each axis, not a sum, makes the result independent
// of their order, and several pushes one way then count as the largest of them.
typedef struct squeeze {
    vec3 shift;
    lane inverse_mass;
    lane_mask braced;
    vec3 lowest, highest;
    lane_mask pushed_by_braced;
} squeeze;

// A body with its back to something fixed cannot give way, so its partner must.
INLINE lane_mask is_braced(course body) {
    return either(body.braced, has_flag(body.tag, TAG_DRIVEN));
}

INLINE void read_push(pair_walk *walk, void *context, limit *result) {
    squeeze *self = context;
    const step_job *job = walk->job;
    const pair_view pair = next_pair(walk);
    const course partner = read_courses(job, &pair.partners);
    const lane gap = gap_after(pair.plane, minus(self->shift, final_shift(job, partner)));
    const lane_mask overlaps = both(pair.real, is_overlap(gap, pair.terms.tolerance));

    const lane_mask takes_all = either(is_fixed(partner), unless(is_braced(partner), self->braced));
    const lane_mask takes_none = unless(self->braced, is_braced(partner));
    const lane by_mass =
        share_of_push(self->inverse_mass, read_quads(job->bodies.size, &pair.partners).w);
    const lane part = pick(takes_all, splat(1), pick(takes_none, zero(), by_mass));
    // Adding zero turns -0 into +0, which min and max would otherwise choose between by order.
    const vec3 push =
        plus(scaled(pair.plane.normal, keep(overlaps, mul(negate(gap), part))), no_vector());
    self->lowest = vec3_min(self->lowest, push);
    self->highest = vec3_max(self->highest, push);
    self->pushed_by_braced = either(self->pushed_by_braced, both(overlaps, is_braced(partner)));

    // No push takes a body into a fixed one, or further in.
    *result = limit_of(&pair, is_fixed(partner), negate(pick(overlaps, gap, max(gap, zero()))), gap,
                       partner.tag);
}

enum { WAYS = 6 };

// How many times its deepest overlap a body may be moved to get it clear of several fixed ones.
#define LONGEST_WAY_OUT 8.0F

// Up comes first, and so wins a tie.
INLINE vec3 way_out(int way) {
    static const float ways[WAYS][3] = {{0, 1, 0}, {1, 0, 0},  {-1, 0, 0},
                                        {0, 0, 1}, {0, 0, -1}, {0, -1, 0}};
    return vec3_splat(ways[way][0], ways[way][1], ways[way][2]);
}

// A body buried among tiles is pushed by each into the next. It goes instead along the axis on
// which it soonest clears the boxes of all that it is in, without passing through anything.
static vec3 push_clear_of_fixed(const step_job *job, const indices *bodies, vec3 shift,
                                vec3 otherwise) {
    const vec3 centre = plus(read_quads(job->bodies.place, bodies).xyz, shift);
    const vec3 extent = read_quads(job->bodies.extent, bodies).xyz;
    lane deepest = zero(), needed[WAYS], room[WAYS];
    for (int way = 0; way < WAYS; way++) {
        needed[way] = zero();
        room[way] = splat(FAR_AWAY);
    }
    for (pair_walk walk = start_walk(job, bodies); any(walks_on(&walk));) {
        const pair_view pair = next_pair(&walk);
        const course partner = read_courses(job, &pair.partners);
        const vec3 partner_shift = final_shift(job, partner);
        const lane gap = gap_after(pair.plane, minus(shift, partner_shift));
        const lane_mask fixed = both(pair.real, is_fixed(partner));
        const lane_mask inside = both(fixed, is_overlap(gap, pair.terms.tolerance));
        const vec3 to_partner =
            minus(plus(read_quads(job->bodies.place, &pair.partners).xyz, partner_shift), centre);
        const vec3 reach = plus(extent, read_quads(job->bodies.extent, &pair.partners).xyz);
        deepest = max(deepest, keep(inside, negate(gap)));
        for (int way = 0; way < WAYS; way++) {
            const vec3 along = way_out(way);
            const lane to_clear = add(dot(along, to_partner), dot(vec3_absolute(along), reach));
            const lane closing = negate(dot(along, pair.plane.normal));
            const lane_mask in_the_way =
                both(fixed, greater(closing, pick(inside, splat(0.7F), splat(1e-3F))));
            needed[way] = max(needed[way], keep(inside, to_clear));
            room[way] = min(room[way], pick(in_the_way, divide(gap, closing), splat(FAR_AWAY)));
        }
    }
    lane shortest = mul(deepest, splat(LONGEST_WAY_OUT));
    vec3 push = otherwise;
    for (int way = 0; way < WAYS; way++) {
        const lane_mask better =
            both(less(needed[way], shortest), less_equal(needed[way], room[way]));
        push = vec3_pick(better, scaled(way_out(way), needed[way]), push);
        shortest = pick(better, needed[way], shortest);
    }
    return push;
}

void STAGE(escape)(const step_job *job, step_share *share) {
    const body_columns *bodies = &job->bodies;
    for (size_t done = 0; done < share->called_count; done += LANES) {
        const list_window at = window_of(share, share->called, done, share->called_count);
        const course body = read_courses(job, &at.items);
        squeeze self = {final_shift(job, body),
                        read_quads(bodies->size, &at.items).w,
                        is_braced(body),
                        no_vector(),
                        no_vector(),
                        no_lane()};
        limits walls;
        read_limits(&walls, start_walk(job, &at.items), read_push, &self);
        const vec3 wish = plus(self.lowest, self.highest);
        const limited allowed = keep_within(&walls, &wish);
        vec3 push = allowed.vector;
        if (RARELY(any(allowed.crushed))) {
            push = vec3_pick(allowed.crushed, push_clear_of_fixed(job, &at.items, self.shift, push),
                             push);
        }

        const lane_mask blocked = less(dot(push, wish), mul(length_squared(wish), splat(0.5F)));
        const lane_mask braced = either(either(self.braced, self.pushed_by_braced), blocked);
        const vec3 shift = plus(self.shift, push);
        write_quads(bodies->next_path, &at.items, shift, pick(braced, splat(BRACED), splat(1)));
        if (!share->last_try) {
            const lane reach = read_quads(bodies->place, &at.items).w;
            add_strays(job, share, &at.items, both(at.real, is_beyond(shift, reach)));
        }
    }
}
