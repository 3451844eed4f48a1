// FCL's primitive tests, compiled here from its templates in float, which beats its library's
// double.
#include <fcl/config.h>
#include <fcl/math/bv/OBB.h>
#include <fcl/narrowphase/detail/primitive_shape_algorithm/capsule_capsule.h>
#include <fcl/narrowphase/detail/primitive_shape_algorithm/sphere_box.h>
#include <fcl/narrowphase/detail/primitive_shape_algorithm/sphere_capsule.h>
#include <fcl/narrowphase/detail/primitive_shape_algorithm/sphere_sphere.h>

#include "bench/peers/adapters/pairs.hpp"

namespace {
using namespace fcl;

Vector3f to_fcl(hit_vec3 v) { return {v.x, v.y, v.z}; }

Transform3f transform_of(const Matrix3f &rotation, const Vector3f &position) {
    Transform3f transform;
    transform.linear() = rotation;
    transform.translation() = position;
    return transform;
}

struct sphere {
    Vector3f position;
    Spheref shape;

    explicit sphere(const hit_shape &from) : position(to_fcl(from.position)), shape(from.radius) {}
    Transform3f transform() const { return transform_of(Matrix3f::Identity(), position); }
};

struct posed {
    Quaternionf rotation;
    Vector3f position;

    explicit posed(const hit_shape &from)
        : rotation(from.rotation.w, from.rotation.x, from.rotation.y, from.rotation.z),
          position(to_fcl(from.position)) {}
    Transform3f transform() const { return transform_of(rotation.toRotationMatrix(), position); }
};

struct capsule : posed {
    Capsulef shape;

    // Its capsules lie along Z.
    explicit capsule(const hit_shape &from)
        : posed(from), shape(from.radius, 2 * from.half_length) {
        rotation *= Quaternionf(1, -1, 0, 0).normalized();
    }
};

struct box : posed {
    Boxf shape;

    explicit box(const hit_shape &from) : posed(from), shape(2 * to_fcl(from.half_extents)) {}
};

std::vector<ContactPointf> contacts; // keeps its memory from pair to pair

template <typename B, auto intersect>
bool overlap_sphere(const sphere &a, const B &b) {
    return intersect(a.shape, a.transform(), b.shape, b.transform(), nullptr);
}

template <typename B, auto intersect>
peer_answer contact_sphere(const sphere &a, const B &b) {
    contacts.clear();
    if (!intersect(a.shape, a.transform(), b.shape, b.transform(), &contacts)) {
        return MISS;
    }
    const Vector3f &to_b = contacts[0].normal;
    return {-contacts[0].penetration_depth, {-to_b.x(), -to_b.y(), -to_b.z()}};
}

bool overlap_capsules(const capsule &a, const capsule &b) {
    float distance;
    Vector3f on_a;
    Vector3f on_b;
    detail::capsuleCapsuleDistance(a.shape, a.transform(), b.shape, b.transform(), &distance, &on_a,
                                   &on_b);
    return distance <= 0;
}

constexpr auto with_sphere = detail::sphereSphereIntersect<float>;
constexpr auto with_capsule = detail::sphereCapsuleIntersect<float>;
constexpr auto with_box = detail::sphereBoxIntersect<float>;

constexpr pair_adapter pairs[] = {
    adapt<overlap_sphere<capsule, with_capsule>>("overlap/sphere_capsule"),
    adapt<overlap_capsules>("overlap/capsule_capsule"),
    adapt<contact_sphere<sphere, with_sphere>>("contact/sphere_sphere", FINDS_POINT),
    adapt<contact_sphere<capsule, with_capsule>>("contact/sphere_capsule", FINDS_POINT),
    adapt<contact_sphere<box, with_box>>("contact/sphere_obb", FINDS_POINT),
};

} // namespace

const peer_adapter *hitbench_peer() {
    static const peer_adapter adapter = {"FCL " FCL_VERSION BUILT_WITH, pairs, std::size(pairs),
                                         nullptr, nullptr};
    return &adapter;
}
