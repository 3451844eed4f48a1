// MuJoCo's contacts, through its table of collision functions, on a model of just two shapes.
#include <mujoco/mujoco.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "bench/peers/adapters/pairs.hpp"

namespace {

template <mjtGeom type>
struct geom {
    mjtNum position[3];
    mjtNum size[3];
    mjtNum rotation[type == mjGEOM_SPHERE ? 1 : 4];

    explicit geom(const hit_shape &from)
        : position{from.position.x, from.position.y, from.position.z},
          size{from.radius, from.half_length}, rotation{} {
        const mjtNum turn[] = {from.rotation.w, from.rotation.x, from.rotation.y, from.rotation.z};
        if constexpr (type == mjGEOM_CAPSULE) {
            const mjtNum z_to_y[] = {M_SQRT1_2, -M_SQRT1_2, 0, 0}; // its capsules lie along Z
            mju_mulQuat(rotation, turn, z_to_y);
        } else if constexpr (type == mjGEOM_BOX) {
            const mjtNum half[] = {from.half_extents.x, from.half_extents.y, from.half_extents.z};
            mju_copy3(size, half);
            mju_copy4(rotation, turn);
        }
    }
};

// The rows of a model and its data for two geoms.
struct rows {
    mjtNum sizes[2][3], positions[2][3], matrices[2][9];

    template <mjtGeom A, mjtGeom B>
    rows(const geom<A> &a, const geom<B> &b) {
        place(a, 0);
        place(b, 1);
    }

    template <mjtGeom type>
    void place(const geom<type> &shape, int index) {
        std::copy_n(shape.size, 3, sizes[index]);
        std::copy_n(shape.position, 3, positions[index]);
        if constexpr (type == mjGEOM_SPHERE) {
            const mjtNum identity[] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
            std::copy_n(identity, 9, matrices[index]);
        } else {
            mju_quat2Mat(matrices[index], shape.rotation);
        }
    }
};

mjModel model;
mjData data;
mjContact found[mjMAXCONPAIR];

template <mjtGeom A, mjtGeom B>
peer_answer contact(const geom<A> & /*a*/, const geom<B> & /*b*/, const rows &pair) {
    // Collision functions only read these.
    model.geom_size = const_cast<mjtNum *>(pair.sizes[0]);
    data.geom_xpos = const_cast<mjtNum *>(pair.positions[0]);
    data.geom_xmat = const_cast<mjtNum *>(pair.matrices[0]);
    int count = mjCOLLISIONFUNC[A][B](&model, &data, found, 0, 1, 0);
    if (count == 0) {
        return MISS;
    }
    const mjContact &deepest =
        *std::min_element(found, found + count,
                          [](const mjContact &x, const mjContact &y) { return x.dist < y.dist; });
    const mjtNum *to_b = deepest.frame;
    return {float(deepest.dist), {float(-to_b[0]), float(-to_b[1]), float(-to_b[2])}};
}

constexpr pair_adapter pairs[] = {
    adapt<contact<mjGEOM_SPHERE, mjGEOM_SPHERE>>("contact/sphere_sphere", FINDS_POINT),
    adapt<contact<mjGEOM_SPHERE, mjGEOM_CAPSULE>>("contact/sphere_capsule", FINDS_POINT),
    adapt<contact<mjGEOM_SPHERE, mjGEOM_BOX>>("contact/sphere_obb", FINDS_POINT),
    adapt<contact<mjGEOM_CAPSULE, mjGEOM_CAPSULE>>("contact/capsule_capsule", FINDS_POINT),
    adapt<contact<mjGEOM_CAPSULE, mjGEOM_BOX>>("contact/capsule_obb", FINDS_POINTS),
};

} // namespace

const peer_adapter *hitbench_peer() {
    static const std::string build = std::string("MuJoCo ") + mj_versionString() + BUILT_WITH;
    static const peer_adapter adapter = {build.c_str(), pairs, std::size(pairs), nullptr, nullptr};
    return &adapter;
}
