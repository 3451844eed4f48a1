// The update of VRMC_springBone 1.0, a joint a lane. Tails coast, links pull on them, and then
// each round of joints is held to its length, collided and turned.
#include <math.h>

#include "kernels/character/character_kernels.h"
#include "kernels/character/push.h"
#include "kernels/character/rows.h"

enum { LINK_PASSES = 2 };

// Inertia and gravity. Moving both tails with the centre makes inertia act in its space.
INLINE void coast(const rig *character, joint_row *row, size_t at, float dt) {
    vec3 tail = load_vec3(row->tail[0] + at, ROW), previous = load_vec3(row->previous[0] + at, ROW);
    if (character->centre_count) {
        const affine drift =
            load_affines(character->drifts, FLOATS_IN(hit_matrix), row->centre + at);
        tail = placed_point(drift, tail);
        previous = placed_point(drift, previous);
    }
    if (dt > 0) {
        const vec3 coasted = moved(tail, minus(tail, previous), load(row->inertia + at));
        previous = tail;
        tail = moved(coasted, load_vec3(row->gravity[0] + at, ROW), splat(dt));
    }
    store_vec3(row->tail[0] + at, ROW, tail);
    store_vec3(row->previous[0] + at, ROW, previous);
}

// All links pull at once. A tail takes a quarter of each one's error, as with two links more
// would overshoot.
INLINE vec3 pull_of_links(const rig *character, size_t row_number, size_t at) {
    const joint_row *first = character->joint_rows, *row = first + row_number;
    const link_row *links = character->link_rows + row_number;
    vec3 pull = vec3_splat(0, 0, 0);
    for (size_t side = 0; side < 2; side++) {
        const int32_t *other = links->other[side] + at;
        const vec3 other_tail = {gather(first->tail[0], other), gather(first->tail[1], other),
                                 gather(first->tail[2], other)};
        const lane bones = add(load(row->length + at), gather(first->length, other));
        const direction toward =
            direction_of(minus(other_tail, load_vec3(row->tail[0] + at, ROW)), vec3_splat(0, 0, 0));
        const lane error = sub(toward.length, mul(bones, load(links->spacing[side] + at)));
        const lane share = mul(load(links->stiffness[side] + at), splat(0.25F));
        pull = moved(pull, toward.unit, mul(error, share));
    }
    return pull;
}

static void tighten_links(const rig *character) {
    for (size_t i = 0; i < character->joint_row_count; i++) {
        for (size_t at = first_vector(character->joint_rows[i].first); at < ROW; at += LANES) {
            store_vec3(character->link_rows[i].pull[0] + at, ROW, pull_of_links(character, i, at));
        }
    }
    for (size_t i = 0; i < character->joint_row_count; i++) {
        joint_row *row = &character->joint_rows[i];
        for (size_t at = first_vector(row->first); at < ROW; at += LANES) {
            const vec3 pull = load_vec3(character->link_rows[i].pull[0] + at, ROW);
            store_vec3(row->tail[0] + at, ROW, plus(load_vec3(row->tail[0] + at, ROW), pull));
        }
    }
}

// The sphere that a tail moves on.
typedef struct orbit {
    vec3 head, rest; // `rest` is the direction that it springs back to
    lane length;
} orbit;

INLINE vec3 onto_orbit(const orbit *bone, vec3 tail) {
    return moved(bone->head, direction_of(minus(tail, bone->head), bone->rest).unit, bone->length);
}

INLINE void collide_as(hit_collider_kind kind, const ready_collider *collider, const orbit *bone,
                       particle *tail) {
    const lane_mask near = is_near(kind, collider, *tail);
    if (RARELY(any(near))) {
        const push out = pushed(kind, collider, *tail, near);
        tail->position = vec3_pick(out.touching, onto_orbit(bone, out.position), tail->position);
    }
}

// Each view of the vector takes a turn, in which the other lanes touch nothing.
INLINE vec3 collide(const outfit *worn, const joint_row *row, size_t at, const orbit *bone,
                    vec3 position) {
    particle tail = {.position = position};
    for (size_t i = at; i < at + LANES; i = row->view_end[i]) {
        const view met = worn->views[row->view[i]];
        const lane_mask in_view = int_equal(int_load(row->view + at), int_splat(row->view[i]));
        tail.radius = pick(in_view, load(row->radius + at), splat(NAN));
        for (size_t seen = met.begin; seen < met.end; seen++) {
            const ready_collider *collider = &worn->colliders.ready[worn->seen[seen]];
            WITH_KIND(collider->kind, collide_as, collider, bone, &tail)
        }
    }
    return tail.position;
}

// The shortest turn from one direction to another, of no set length. It is no turn at all where
// either has no direction, or is not a number.
INLINE quat turn_between(vec3 from, vec3 to) {
    const lane squared = mul(length_squared(from), length_squared(to)), lengths = root(squared);
    vec3 axis = cross(from, to);
    lane w = add(lengths, dot(from, to));
    const lane_mask sound = both(greater(squared, splat(TINY_SQUARE)), less(squared, splat(1e30F)));
    const lane_mask opposed =
        less(add(absolute(w), sum_of(vec3_absolute(axis))), mul(lengths, splat(1e-3F)));
    if (RARELY(!all(unless(sound, opposed)))) {
        axis = vec3_keep(sound, vec3_pick(opposed, across(from), axis));
        w = pick(sound, keep(invert(opposed), w), splat(1.0F));
    }
    return (quat){axis.x, axis.y, axis.z, w};
}

INLINE lane lagging_length(const placement *all, const int32_t *next, const orbit *bone) {
    const vec3 was = trailing_vec3(load_records(&all->world.z.z, FLOATS_IN(placement), next));
    return pick(int_equal(int_load(next), int_splat(0)), bone->length,
                root(length_squared(minus(was, bone->head))));
}

INLINE void swing_joints(const rig *character, joint_row *row, size_t at, poses all, float dt,
                         lookahead *ahead) {
    const int32_t *object = row->object + at;
    const posed joint = pose_of(all, object, row->parent + at);
    const frame unturned = stretched(joint.unscaled.axes, joint.scale);
    const vec3 local_bone = load_vec3(row->bone[0] + at, ROW);
    const vec3 world_bone = out_of_frame(unturned, local_bone);
    const direction rest = direction_of(world_bone, vec3_splat(0, 1, 0));
    orbit bone = {joint.unscaled.origin, rest.unit, rest.length};
    if (character->link_rows) {
        store(row->length + at, rest.length);
    }

    look_ahead(ahead, LANES);
    vec3 tail = load_vec3(row->tail[0] + at, ROW);
    if (dt > 0) {
        if (character->any_lagging) {
            bone.length = lagging_length(all.placements, row->lagging + at, &bone);
        }
        tail = moved(tail, rest.unit, mul(load(row->stiffness + at), splat(dt)));
        tail = collide(&character->worn, row, at, &bone, onto_orbit(&bone, tail));
    }
    look_ahead(ahead, LANES);
    const cofactors inverse = cofactors_of(unturned);
    vec3 aim = scaled(into_frame(inverse.rows, minus(tail, bone.head)), reciprocal(inverse.volume));
    if (RARELY(character->any_resting)) {
        const lane_mask resting = int_less(int_splat(0), int_load(row->resting + at));
        tail = vec3_pick(resting, plus(bone.head, world_bone), tail);
        aim = vec3_pick(resting, local_bone, aim);
        store_vec3(row->previous[0] + at, ROW,
                   vec3_pick(resting, tail, load_vec3(row->previous[0] + at, ROW)));
        int_store(row->resting + at, int_splat(0));
    }
    store_vec3(row->tail[0] + at, ROW, tail);

    const quat turn = turn_between(local_bone, aim);
    const frame axes = stretched(placed_frame(joint.unscaled.axes, frame_of(turn)), joint.scale);
    store_worlds(all.placements, object, (affine){axes, bone.head});
    store_records(&all.placements->turn.x, FLOATS_IN(placement), object,
                  record_of(vector_part(turn), turn.w));
    look_ahead(ahead, LANES);
}

static void swing(rig *character, poses all, float dt, lookahead *ahead) {
    for (size_t i = 0; i < character->joint_row_count; i++) {
        joint_row *row = &character->joint_rows[i];
        for (size_t at = first_vector(row->first); at < ROW; at += LANES) {
            coast(character, row, at, dt);
            look_ahead(ahead, (LANES + 1) / 2);
        }
    }
    if (character->link_rows && dt > 0 && !character->any_resting) {
        for (int pass = 0; pass < LINK_PASSES; pass++) {
            tighten_links(character);
        }
    }
    rig_round done = {character->rounds[0].poses_end, 0};
    for (size_t number = 0; number < character->round_count; number++) {
        const rig_round round = character->rounds[number];
        THIS_BACKEND(pose_kernels)
            .pose_rows(character->pose_rows + done.poses_end, round.poses_end - done.poses_end, all,
                       ahead);
        if (number > 0 && number == character->riders_round) {
            THIS_BACKEND(collider_kernels).place(&character->worn.colliders, all.placements);
        }
        for (size_t i = done.joints_end; i < round.joints_end; i++) {
            joint_row *row = &character->joint_rows[i];
            for (size_t at = first_vector(row->first); at < ROW; at += LANES) {
                swing_joints(character, row, at, all, dt, ahead);
            }
        }
        done = round;
    }
    character->any_resting = false;
}

const chain_kernels THIS_BACKEND(chain_kernels) = {swing};
