// Finds each pair's first hit on its bodies' present courses.
#include "kernels/world/scans.h"
#include "kernels/world/speed_bounds.h"

// Sweeps hit up to this much early for each metre between the centres and of the motion.
#define SWEEP_ROUNDING 3e-6F
// A doubted touch is swept at least this far, so that even a slow body learns whether it blocks.
#define PROBE_LENGTH 0.02F
// A hit with more motion than this still to come is worth more turns than the usual.
#define FAST_MOTION 0.05F

// The part of the step in which both courses hold.
typedef struct span {
    lane start;
    vec3 shift, motion; // of a against b: at the start, and from then on
} span;

INLINE span shared_span(const step_job *job, course a, course b) {
    const lane start = max(a.since, b.since);
    return (span){start, minus(shift_at(job, a, start), shift_at(job, b, start)),
                  scaled(minus(a.velocity, b.velocity), mul(sub(splat(1), start), splat(job->dt)))};
}

INLINE lane_mask is_doubted(terms pair) { return int_equal(pair.state, int_splat(PAIR_DOUBTED)); }

// Also marks for the escape the pairs that may end up overlapping.
INLINE lane_mask crosses_plane(const step_job *job, const scanned *each, contact plane,
                               terms pair) {
    const span left = shared_span(job, each->a, each->b);
    const lane opening = dot(plane.normal, left.motion);
    const lane least_gap = add(gap_after(plane, left.shift), min(opening, zero()));
    const lane_mask doubted = both(is_doubted(pair), less(opening, zero()));
    const lane_mask suspect = either(is_overlap(least_gap, pair.tolerance), doubted);
    if (!any(suspect)) {
        return suspect;
    }
    const indices free = indices_of(
        int_pick(is_fixed(each->a), int_load(each->bodies.b.at), int_load(each->bodies.a.at)));
    FOR_EACH_LANE(i, suspect) { suspect_body(job, free.at[i]); }
    const lane_mask too_deep =
        less(least_gap, negate(gather(job->pairs.depth_allowed, each->pairs.at)));
    return either(unless(too_deep, same_vector(left.motion, no_vector())), doubted);
}

INLINE lane_mask may_hit(const step_job *job, const scanned *each) {
    return crosses_plane(job, each, read_planes(job, &each->pairs), read_terms(job, &each->pairs));
}

// Bodies that only touched at the start and now part, as in a jump, have not met in this step.
INLINE lane_mask may_hit_first(const step_job *job, const scanned *each) {
    const contact plane = read_planes(job, &each->pairs);
    const terms pair = read_terms(job, &each->pairs);
    const lane tolerance = pair.tolerance;
    const lane opening = dot(plane.normal, shared_span(job, each->a, each->b).motion);
    const lane_mask parts =
        both(greater(opening, tolerance), less_equal(absolute(plane.separation), tolerance));
    FOR_EACH_LANE(i, parts) { job->pairs.log.meeting[each->pairs.at[i]].w = NOT_MET; }
    return crosses_plane(job, each, plane, pair);
}

INLINE lane_mask gives_way(vec3 normal, mover body, mover partner) {
    const lane speed = dot(normal, body.velocity), bound = speed_bound(normal, partner, body.drive);
    const lane rounding = mul(sum_of_magnitudes(body.drive), splat(0x1p-16F));
    return unless(either(partner.fixed, less(add(speed, rounding), bound)), body.fixed);
}

// It never gives way, but is called so that other bodies can see when it first strikes something.
INLINE lane_mask is_fast_pusher(const step_job *job, course body) {
    return both(
        has_flag(body.tag, TAG_FIXED | TAG_DRIVEN),
        greater(mul(sum_of_magnitudes(body.velocity), splat(job->dt)), splat(PLATFORM_STRIDE)));
}

static void call_sooner(const step_job *job, int32_t body, int32_t call) {
    int32_t *current = &job->bodies.call[body];
    int32_t seen = __atomic_load_n(current, __ATOMIC_RELAXED);
    while (call < seen && !__atomic_compare_exchange_n(current, &seen, call, true, __ATOMIC_RELAXED,
                                                       __ATOMIC_RELAXED)) {
    }
}

// Where two bodies first touch, on the way to a hit.
typedef struct first_touch {
    contact touch;
    lane time; // as a part of the span
    lane_mask approaches;
} first_touch;

INLINE first_touch back_off(const step_job *job, int shapes, const pair_bodies *bodies,
                            const body_sweep *sweep, const deep_impact *found, lane tolerance) {
    const impact hit = found->hit;
    contact deep = {negate(found->depth), hit.normal};
    const lane_mask from_within = both(hit.hit, equal(hit.time, zero()));
    if (any(from_within)) {
        const contact at_start = contact_of_bodies(job, shapes, bodies, &sweep->offset).touch;
        deep = contact_pick(from_within, at_start, deep);
    }
    // Shapes too thin to shrink stop a little short, so that they know their side next time.
    const lane quarter = mul(tolerance, splat(0.25F));
    const lane closing = negate(dot(deep.normal, sweep->motion));
    const lane back =
        min(divide(max(found->depth, quarter), max(closing, splat(1e-20F))), hit.time);
    return (first_touch){{add(deep.separation, mul(back, closing)), deep.normal},
                         sub(hit.time, back),
                         greater(closing, keep(from_within, quarter))};
}

INLINE body_sweep sweep_for(const step_job *job, const pair_bodies *bodies, span left,
                            lane tolerance, lane stretch) {
    const vec3 offset = plus(read_offsets(job, bodies), left.shift);
    const lane extent = add(sum_of_magnitudes(offset), sum_of_magnitudes(left.motion));
    const lane sunk = max(read_quads(job->bodies.pressure, &bodies->a).w,
                          read_quads(job->bodies.pressure, &bodies->b).w);
    return (body_sweep){offset, scaled(left.motion, stretch),
                        add(add(tolerance, sunk), mul(extent, splat(SWEEP_ROUNDING)))};
}

INLINE void sweep_lanes(const step_job *job, step_share *share, int shapes, list_window at) {
    const pair_bodies bodies = read_pair_bodies(job, &at.items);
    const course a = read_courses(job, &bodies.a), b = read_courses(job, &bodies.b);
    const span left = shared_span(job, a, b);
    const terms old = read_terms(job, &at.items);
    const lane travel = max(sum_of_magnitudes(left.motion), splat(1e-12F));
    const lane stretch = max(keep(is_doubted(old), divide(splat(PROBE_LENGTH), travel)), splat(1));
    const body_sweep sweep = sweep_for(job, &bodies, left, old.tolerance, stretch);
    const deep_impact found = sweep_of_bodies(job, shapes, &bodies, &sweep);
    if (!any(found.hit.hit)) {
        return;
    }
    const first_touch first = back_off(job, shapes, &bodies, &sweep, &found, old.tolerance);
    write_planes(job, &at.items, found.hit.hit, first.touch,
                 moved(left.shift, sweep.motion, first.time));

    const vec3 normal = first.touch.normal;
    const lane first_time = mul(first.time, stretch);
    const lane_mask closes =
        both(both(found.hit.hit, first.approaches), less_equal(first_time, splat(1)));
    const mover mover_a = mover_of(job, &bodies.a, a.velocity, a.tag);
    const mover mover_b = mover_of(job, &bodies.b, b.velocity, b.tag);
    const lane_mask slides_a = both(closes, gives_way(normal, mover_a, mover_b));
    const lane_mask slides_b = both(closes, gives_way(vec3_negate(normal), mover_b, mover_a));
    const lane_mask slides = either(slides_a, slides_b);

    // Hits are ordered by when they get deep, which puts a floor before the edge of its next tile.
    const lane length = sub(splat(1), left.start);
    const lane deep_time =
        min(add(left.start, mul(mul(found.hit.time, stretch), length)), splat(1));
    const lane_int tick = to_int(mul(deep_time, splat((1 << CALL_TIME_BITS) - 1)));
    const lane_int call = (tick + call_for(share->turn)) & ~PAIR_FIRM;
    const lane_int state = call | (old.state & PAIR_FIRM);
    const lane since = min(add(left.start, mul(first_time, length)), splat(1));
    write_terms(job, &at.items,
                (terms){old.tolerance, old.bend, pick(slides, since, old.since),
                        int_pick(slides, state, old.state)});

    float allowed[LANES];
    store(allowed, sub(old.tolerance, min(first.touch.separation, zero())));
    FOR_EACH_LANE(i, found.hit.hit) { job->pairs.depth_allowed[at.items.at[i]] = allowed[i]; }
    const indices calls = indices_of(call);
    FOR_EACH_LANE(i, both(at.real, slides)) { note_pair(job, share, at.items.at[i]); }
    FOR_EACH_LANE(i, either(slides_a, both(slides, is_fast_pusher(job, a)))) {
        call_sooner(job, bodies.a.at[i], calls.at[i]);
    }
    FOR_EACH_LANE(i, either(slides_b, both(slides, is_fast_pusher(job, b)))) {
        call_sooner(job, bodies.b.at[i], calls.at[i]);
    }
    const lane speed = max(sum_of_magnitudes(a.velocity), sum_of_magnitudes(b.velocity));
    const lane_mask fast =
        greater(mul(speed, mul(sub(splat(1), since), splat(job->dt))), splat(FAST_MOTION));
    share->news |= (any(slides) ? NEWS_WORK : 0) | (any(both(slides, fast)) ? NEWS_FAST_HITS : 0);
}

static void sweep_queue(const step_job *job, step_share *share, int shapes,
                        const shape_queue *queue, size_t count) {
    for (size_t done = 0; done < count; done += LANES) {
        sweep_lanes(job, share, shapes, window_of(share, queue->first, done, count));
    }
}

void STAGE(sweep_all)(const step_job *job, step_share *share) {
    scan_all_pairs(job, share, may_hit_first, sweep_queue);
}

void STAGE(sweep_again)(const step_job *job, step_share *share) {
    scan_pairs_of_called(job, share, job->bodies.changed_in, share->turn - 1, may_hit, sweep_queue);
}
