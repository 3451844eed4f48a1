// Jolt's pair queries, through its geometry headers. CollisionDispatch is several times slower.
#include "bench/peers/adapters/jolt.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/Geometry/EPAPenetrationDepth.h>
#include <Jolt/Geometry/OrientedBox.h>
#include <Jolt/Geometry/RayCapsule.h>
#include <Jolt/Geometry/Sphere.h>
#include <Jolt/Physics/PhysicsSettings.h>
#include <Jolt/RegisterTypes.h>

#include "bench/peers/adapters/pairs.hpp"

namespace {
using namespace JPH;

struct sphere : Sphere {
    explicit sphere(const hit_shape &shape) : Sphere(to_jolt(shape.position), shape.radius) {}
};

struct posed {
    Vec3 position;
    Quat rotation;

    explicit posed(const hit_shape &shape)
        : position(to_jolt(shape.position)), rotation(to_jolt(shape.rotation)) {}
    Vec3 local(Vec3 point) const { return rotation.InverseRotate(point - position); }
};

struct capsule : posed {
    float radius, half_length;

    explicit capsule(const hit_shape &shape)
        : posed(shape), radius(shape.radius), half_length(shape.half_length) {}
    Vec3 half_axis() const { return rotation.RotateAxisY() * half_length; }
};

struct box : posed {
    Vec3 half_extents;

    explicit box(const hit_shape &shape)
        : posed(shape), half_extents(to_jolt(shape.half_extents)) {}
    AABox bounds() const { return {-half_extents, half_extents}; }
};

// GJK works in b's frame, on each shape's core: the shape without its radius.
struct segment {
    Vec3 centre, half_axis;

    Vec3 GetSupport(Vec3 direction) const {
        return direction.Dot(half_axis) > 0 ? centre + half_axis : centre - half_axis;
    }
};

PointConvexSupport core(const sphere & /*shape*/) { return {Vec3::sZero()}; }
segment core(const capsule &shape) { return {Vec3::sZero(), Vec3(0, shape.half_length, 0)}; }
AABox core(const box &shape) { return shape.bounds(); }

float radius(const sphere &shape) { return shape.GetRadius(); }
float radius(const capsule &shape) { return shape.radius; }
float radius(const box & /*shape*/) { return 0; }

Mat44 relative(const sphere &a, const posed &b) {
    return Mat44::sTranslation(b.local(a.GetCenter()));
}

Mat44 relative(const posed &a, const posed &b) {
    return Mat44::sRotationTranslation(b.rotation.Conjugated() * a.rotation, b.local(a.position));
}

// The ends of b's segment, seen from a's centre.
struct ends {
    Vec3 low, high;

    ends(const sphere &a, const capsule &b)
        : low(b.position - a.GetCenter() - b.half_axis()),
          high(b.position - a.GetCenter() + b.half_axis()) {}
};

bool overlap_spheres(const sphere &a, const sphere &b) { return a.Overlaps(b); }

bool overlap_sphere_capsule(const sphere &a, const capsule &b, const ends &axis) {
    uint32 set;
    Vec3 closest = ClosestPoint::GetClosestPointOnLine(axis.low, axis.high, set);
    return closest.LengthSq() <= Square(a.GetRadius() + b.radius);
}

// Sphere::Overlaps does just this, but packing the centre into a Sphere stalls the load after it.
bool overlap_sphere_box(const sphere &a, const box &b) {
    return b.bounds().GetSqDistanceTo(b.local(a.GetCenter())) <= Square(a.GetRadius());
}

bool overlap_boxes(const box &a, const box &b) {
    return OrientedBox(relative(a, b), a.half_extents).Overlaps(b.bounds());
}

bool overlap_capsule_box(const capsule &a, const box &b) {
    segment axis = {b.local(a.position), b.rotation.InverseRotate(a.half_axis())};
    Vec3 direction = -axis.centre;
    return GJKClosestPoint().Intersects(AddConvexRadius(axis, a.radius), b.bounds(),
                                        cDefaultCollisionTolerance, direction);
}

template <typename A, typename B>
peer_answer contact_by_epa(const A &a, const B &b) {
    auto core_a = core(a);
    auto core_b = core(b);
    TransformedConvexObject placed(relative(a, b), core_a);
    Vec3 axis = placed.mTransform.GetTranslation();
    Vec3 on_a;
    Vec3 on_b;
    if (!EPAPenetrationDepth().GetPenetrationDepth(
            placed, AddConvexRadius(placed, radius(a)), radius(a), core_b,
            AddConvexRadius(core_b, radius(b)), radius(b), cDefaultCollisionTolerance,
            cDefaultPenetrationTolerance, axis, on_a, on_b)) {
        return MISS;
    }
    return {-(on_a - on_b).Length(), from_jolt(b.rotation * -axis.Normalized())};
}

peer_answer sweep_spheres(const sphere &a, const sphere &b, hit_vec3 motion) {
    float reach = a.GetRadius() + b.GetRadius();
    float time = RaySphere(a.GetCenter(), to_jolt(motion), b.GetCenter(), reach);
    if (time > 1) {
        return MISS;
    }
    return {time, from_jolt((a.GetCenter() + time * to_jolt(motion) - b.GetCenter()) / reach)};
}

peer_answer sweep_sphere_capsule(const sphere &a, const capsule &b, hit_vec3 motion) {
    Vec3 start = b.local(a.GetCenter());
    Vec3 path = b.rotation.InverseRotate(to_jolt(motion));
    float reach = a.GetRadius() + b.radius;
    float time = RayCapsule(start, path, b.half_length, reach);
    if (time > 1) {
        return MISS;
    }
    Vec3 centre = start + time * path;
    Vec3 on_axis(0, Clamp(centre.GetY(), -b.half_length, b.half_length), 0);
    return {time, from_jolt(b.rotation * ((centre - on_axis) / reach))};
}

template <typename A, typename B>
peer_answer sweep_by_gjk(const A &a, const B &b, hit_vec3 motion) {
    float time = 1;
    Vec3 on_a;
    Vec3 on_b;
    Vec3 axis;
    if (!GJKClosestPoint().CastShape(relative(a, b), b.rotation.InverseRotate(to_jolt(motion)),
                                     cDefaultCollisionTolerance, core(a), core(b), radius(a),
                                     radius(b), time, on_a, on_b, axis)) {
        return MISS;
    }
    return {time, from_jolt(b.rotation * -axis.NormalizedOr(Vec3::sZero()))};
}

constexpr pair_adapter pairs[] = {
    adapt<overlap_spheres>("overlap/sphere_sphere"),
    adapt<overlap_sphere_capsule>("overlap/sphere_capsule"),
    adapt<overlap_sphere_box>("overlap/sphere_obb"),
    adapt<overlap_capsule_box>("overlap/capsule_obb"),
    adapt<overlap_boxes>("overlap/obb_obb"),
    adapt<contact_by_epa<capsule, box>>("contact/capsule_obb", FINDS_POINT),
    adapt<sweep_spheres>("sweep/sphere_sphere"),
    adapt<sweep_sphere_capsule>("sweep/sphere_capsule"),
    adapt<sweep_by_gjk<sphere, box>>("sweep/sphere_obb", FINDS_POINT),
    adapt<sweep_by_gjk<capsule, capsule>>("sweep/capsule_capsule", FINDS_POINT),
    adapt<sweep_by_gjk<capsule, box>>("sweep/capsule_obb", FINDS_POINT),
    adapt<sweep_by_gjk<box, box>>("sweep/obb_obb", FINDS_POINT),
};

} // namespace

const peer_adapter *hitbench_peer() {
    RegisterDefaultAllocator();
    static Factory factory;
    Factory::sInstance = &factory;
    RegisterTypes();
    static const peer_adapter adapter = {
        "Jolt " VERSION_TEXT(JPH_VERSION_MAJOR, JPH_VERSION_MINOR, JPH_VERSION_PATCH) BUILT_WITH,
        pairs, std::size(pairs), &jolt_step, &jolt_particles};
    return &adapter;
}
