// Each listed body slides on all that it touches at the start of the step.
#include "kernels/world/prefetch.h"
#include "kernels/world/speed_bounds.h"

// A change of speed, in metres a second, too small to be worth a partner's turn.
#define UNNOTICED 1e-4F
// A body that starts up to this far into a floor still slides over its seams.
#define MAX_SUNK 0.05F

typedef struct touching {
    vec3 velocity; // before this step's forces
    lane fastest_drive;
    lane sunk; // how deep it is in something fixed
    lane_mask runs_into_fixed;
} touching;

INLINE lane_mask runs_into(const touching *self, const pair_view *pair, vec3 partner_velocity) {
    const vec3 velocity = minus(self->velocity, partner_velocity);
    return less(dot(pair->plane.normal, velocity),
                mul(sum_of_magnitudes(velocity), splat(-0x1p-14F)));
}

INLINE void read_touch(pair_walk *walk, void *context, limit *result) {
    touching *self = context;
    const pair_view pair = next_pair(walk);
    const vec4 pace = read_quads(walk->job->bodies.pace, &pair.partners);
    const mover partner = mover_of(walk->job, &pair.partners, pace.xyz, bits_of(pace.w));
    const contact plane = pair.plane;
    // Of two planes at a seam, the real one is the nearer, and the one the body was moving along.
    const lane crossing = mul(absolute(dot(plane.normal, self->velocity)), splat(walk->job->dt));
    const lane rank = add(plane.separation, min(crossing, pair.terms.tolerance));
    *result = limit_of(&pair, has_flag(pair.terms.state, PAIR_FIRM),
                       speed_bound(plane.normal, partner, no_vector()), rank, bits_of(pace.w));
    note_drive(&self->fastest_drive, result, partner);

    const lane_mask on_fixed = both(is_limit(result), partner.fixed);
    if (any(on_fixed)) {
        const lane_mask sunk = both(is_overlap(plane.separation, pair.terms.tolerance),
                                    greater(plane.separation, splat(-MAX_SUNK)));
        self->sunk = max(self->sunk, keep(both(on_fixed, sunk), negate(plane.separation)));
        self->runs_into_fixed =
            either(self->runs_into_fixed, both(on_fixed, runs_into(self, &pair, partner.velocity)));
    }
}

INLINE lane_mask is_face_normal(const step_job *job, const indices *bodies, lane_int tag,
                                vec3 normal) {
    const frame axes = frame_of(read_rotations(job, bodies));
    return both(int_equal(tag >> TAG_KIND_SHIFT, int_splat(HIT_OBB)),
                less(sum_of_magnitudes(into_frame(axes, normal)), splat(1.0001F)));
}

// A body may run into a tile that is flush with the one it stands on: on that tile's edge, or if it
// has sunk in, on its buried side. Only a sweep tells these from obstacles, so they are left to it.
static bool doubt_seams(const step_job *job, const indices *bodies, const touching *self) {
    bool doubted = false;
    for (pair_walk walk = start_walk(job, bodies); any(walks_on(&walk));) {
        const pair_view pair = next_pair(&walk);
        const vec4 partner = read_quads(job->bodies.pace, &pair.partners);
        const lane_int tag = bits_of(partner.w);
        const lane_mask on_edge =
            invert(is_face_normal(job, &pair.partners, tag, pair.plane.normal));
        const lane_mask shallower =
            both(greater(self->sunk, zero()),
                 greater(pair.plane.separation, mul(self->sunk, splat(-0.75F))));
        const lane_mask on_fixed =
            both(has_flag(tag, TAG_FIXED), has_flag(pair.terms.state, PAIR_FIRM));
        const lane_mask meets =
            both(both(pair.real, on_fixed), runs_into(self, &pair, partner.xyz));
        FOR_EACH_LANE(i, both(meets, either(on_edge, shallower))) {
            const int32_t each = pair.pairs.at[i];
            job->pairs.terms[each].state = PAIR_DOUBTED;
            if (job->pairs.plane[each].w >= -job->pairs.terms[each].tolerance) {
                job->pairs.log.meeting[each].w = NOT_MET;
            }
            doubted = true;
        }
    }
    return doubted;
}

// A free partner must slide again if what this body requires of it has changed.
INLINE void call_if_affected(const step_job *job, step_share *share, const mover *before,
                             const mover *after, const limit *each) {
    const vec3 normal = vec3_negate(each->normal);
    const lane change =
        sub(speed_bound(normal, *after, no_vector()), speed_bound(normal, *before, no_vector()));
    const lane_mask noticed = both(is_limit(each), greater(absolute(change), splat(UNNOTICED)));
    const indices partners = indices_of(each->partner);
    FOR_EACH_LANE(i, unless(noticed, has_flag(each->partner_tag, TAG_FIXED))) {
        call_body(job, partners.at[i], share->turn + 1);
        share->news |= NEWS_WORK;
    }
}

INLINE void slide_lanes(const step_job *job, step_share *share, const indices *at) {
    const body_columns *bodies = &job->bodies;
    touching self = {read_quads(bodies->velocity, at).xyz, zero(), zero(), no_lane()};
    limits touches;
    read_limits(&touches, start_walk(job, at), read_touch, &self);
    if (share->turn == 0 && any(self.runs_into_fixed) && doubt_seams(job, at, &self)) {
        self.fastest_drive = zero();
        read_limits(&touches, start_walk(job, at), read_touch, &self);
    }
    const vec3 wish = wished_velocity(job, at, self.velocity);
    const limited slid = keep_within(&touches, &wish);
    const vec4 pace = read_quads(bodies->pace, at);
    write_next_paces(job, at, bits_of(pace.w), &slid, self.fastest_drive);
    write_quads(bodies->pressure, at, minus(wish, slid.vector), self.sunk);

    const mover before = mover_of(job, at, pace.xyz, bits_of(pace.w));
    const mover after = {slid.vector, slid.drive, no_lane()};
    if (!all(both(same_vector(before.velocity, after.velocity),
                  same_vector(before.drive, after.drive)))) {
        FOR_EACH_LIMIT(&touches, call_if_affected, job, share, &before, &after);
    }
    share->news |= all(same_vector(slid.drive, no_vector())) ? 0 : NEWS_STRAYS;
}

void STAGE(slide_in_touch)(const step_job *job, step_share *share) {
    const body_columns *bodies = &job->bodies;
    for (size_t done = 0; done < share->called_count; done += LANES) {
        PREFETCH_CALLED(job, share, done, bodies->pace, bodies->pace, bodies->velocity,
                        bodies->gravity, bodies->force, bodies->pressure, bodies->next_pace);
        const list_window at = window_of(share, share->called, done, share->called_count);
        slide_lanes(job, share, &at.items);
    }
}
