// From local transforms to the world, an object a lane.
#include "kernels/character/character_kernels.h"
#include "kernels/character/rows.h"

static void pose_rows(const pose_row *rows, size_t count, poses all, lookahead *ahead) {
    for (const pose_row *row = rows; row < rows + count; row++) {
        look_ahead(ahead, 12);
        for (size_t at = first_vector(row->first); at < ROW; at += LANES) {
            const posed object = pose_of(all, row->object + at, row->parent + at);
            const frame axes = stretched(object.unscaled.axes, object.scale);
            store_worlds(all.placements, row->object + at, (affine){axes, object.unscaled.origin});
        }
    }
}

// What takes a point that was fixed in `before` to the same point of `now`. A space that had no
// volume says nothing about where its points were, and only shifts them.
INLINE affine drift_between(affine before, affine now) {
    const cofactors inverse = cofactors_of(before.axes);
    const frame rows = inverse.rows;
    const lane scale = reciprocal(inverse.volume);
    const frame undo = stretched((frame){{rows.x.x, rows.y.x, rows.z.x},
                                         {rows.x.y, rows.y.y, rows.z.y},
                                         {rows.x.z, rows.y.z, rows.z.z}},
                                 (vec3){scale, scale, scale});
    const frame both_ways = placed_frame(now.axes, undo);
    const lane_mask flat = less(absolute(inverse.volume), splat(TINY_SQUARE));
    const frame axes = {vec3_pick(flat, vec3_splat(1, 0, 0), both_ways.x),
                        vec3_pick(flat, vec3_splat(0, 1, 0), both_ways.y),
                        vec3_pick(flat, vec3_splat(0, 0, 1), both_ways.z)};
    return (affine){axes, minus(now.origin, out_of_frame(axes, before.origin))};
}

static void pose(const rig *character, poses all, lookahead *ahead) {
    for (size_t i = 0; i < character->centre_count; i++) {
        character->drifts[i] = all.placements[character->centres[i]].world;
    }
    pose_rows(character->pose_rows, character->rounds[0].poses_end, all, ahead);
    for (size_t first = 0; first < character->centre_count; first += LANES) {
        int32_t index[LANES];
        number_items(index, first, character->centre_count);
        const affine before = load_affines(character->drifts, FLOATS_IN(hit_matrix), index);
        const affine now = load_worlds(all.placements, character->centres + first);
        store_affines(character->drifts, FLOATS_IN(hit_matrix), index, drift_between(before, now));
    }
    THIS_BACKEND(collider_kernels).place(&character->worn.colliders, all.placements);
}

const pose_kernels THIS_BACKEND(pose_kernels) = {pose, pose_rows};
