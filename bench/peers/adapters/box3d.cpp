// Box3D's pair queries. It works in its first shape's frame and its normals point to the second,
// so our b is its first shape.
#include "bench/peers/adapters/box3d.hpp"

#include <algorithm>
#include <string>

#include "bench/peers/adapters/pairs.hpp"

namespace {

struct sphere {
    b3Sphere shape; // in the world's frame

    explicit sphere(const hit_shape &from) : shape{to_box3d(from.position), from.radius} {}
};

struct posed {
    b3Transform pose;

    explicit posed(const hit_shape &from)
        : pose{to_box3d(from.position), to_box3d(from.rotation)} {}
};

struct capsule : posed {
    b3Capsule shape;

    explicit capsule(const hit_shape &from) : posed(from), shape(capsule_of(from)) {}
};

struct hull : posed {
    b3BoxHull shape;

    explicit hull(const hit_shape &from) : posed(from), shape(hull_of(from)) {}
};

// GJK reads only a box's corners, and they take a fraction of a hull's memory.
struct corners : posed {
    b3Vec3 points[8];

    explicit corners(const hit_shape &from) : posed(from) {
        std::copy_n(hull_of(from).boxPoints, std::size(points), points);
    }
};

b3ShapeProxy proxy(const sphere &of) { return {&of.shape.center, 1, of.shape.radius}; }
b3ShapeProxy proxy(const capsule &of) { return {&of.shape.center1, 2, of.shape.radius}; }
b3ShapeProxy proxy(const corners &of) { return {of.points, 8, 0}; }

b3Transform relative(const sphere & /*a*/, const posed &b) { return b3InvertTransform(b.pose); }
b3Transform relative(const posed &a, const posed &b) { return b3InvMulTransforms(b.pose, a.pose); }

template <typename A, typename B>
bool overlap_by_gjk(const A &a, const B &b) {
    b3DistanceInput input = {proxy(b), proxy(a), relative(a, b), true};
    b3SimplexCache cache = {};
    return b3ShapeDistance(&input, &cache, nullptr, 0).distance <= 0;
}

class manifold {
  public:
    static constexpr int CAPACITY = 4;
    b3LocalManifold local;

    manifold() {
        local.points = points;
        local.pointCount = 0;
    }

    // Box3D also reports points that are slightly apart.
    peer_answer deepest(const b3Quat *frame) const {
        float separation = HIT_MISS;
        for (int i = 0; i < local.pointCount; i++) {
            separation = std::min(separation, points[i].separation);
        }
        if (separation > 0) {
            return MISS;
        }
        return {separation,
                from_box3d(frame ? b3RotateVector(*frame, local.normal) : local.normal)};
    }

  private:
    b3LocalManifoldPoint points[CAPACITY];
};

peer_answer contact_spheres(const sphere &a, const sphere &b) {
    manifold found;
    b3CollideSpheres(&found.local, manifold::CAPACITY, &b.shape, &a.shape, b3Transform_identity);
    return found.deepest(nullptr);
}

peer_answer contact_sphere_capsule(const sphere &a, const capsule &b) {
    manifold found;
    b3CollideCapsuleAndSphere(&found.local, manifold::CAPACITY, &b.shape, &a.shape, relative(a, b));
    return found.deepest(&b.pose.q);
}

peer_answer contact_capsules(const capsule &a, const capsule &b) {
    manifold found;
    b3CollideCapsules(&found.local, manifold::CAPACITY, &b.shape, &a.shape, relative(a, b));
    return found.deepest(&b.pose.q);
}

peer_answer contact_capsule_box(const capsule &a, const hull &b) {
    manifold found;
    b3SimplexCache cache = {};
    b3CollideHullAndCapsule(&found.local, manifold::CAPACITY, &b.shape.base, &a.shape,
                            relative(a, b), &cache);
    return found.deepest(&b.pose.q);
}

peer_answer contact_boxes(const hull &a, const hull &b) {
    manifold found;
    b3SATCache cache = {};
    b3CollideHulls(&found.local, manifold::CAPACITY, &b.shape.base, &a.shape.base, relative(a, b),
                   &cache);
    return found.deepest(&b.pose.q);
}

peer_answer impact(const b3CastOutput &cast, b3Quat frame) {
    return cast.hit ? peer_answer{cast.fraction, from_box3d(b3RotateVector(frame, cast.normal))}
                    : MISS;
}

peer_answer sweep_spheres(const sphere &a, const sphere &b, hit_vec3 motion) {
    b3Sphere grown = {b.shape.center, a.shape.radius + b.shape.radius};
    b3RayCastInput ray = {a.shape.center, to_box3d(motion), 1};
    b3CastOutput cast = b3RayCastSphere(&grown, &ray);
    return cast.hit ? peer_answer{cast.fraction, from_box3d(cast.normal)} : MISS;
}

peer_answer sweep_sphere_capsule(const sphere &a, const capsule &b, hit_vec3 motion) {
    b3Capsule grown = {b.shape.center1, b.shape.center2, a.shape.radius + b.shape.radius};
    b3RayCastInput ray = {b3InvTransformPoint(b.pose, a.shape.center),
                          b3InvRotateVector(b.pose.q, to_box3d(motion)), 1};
    return impact(b3RayCastCapsule(&grown, &ray), b.pose.q);
}

template <typename A, typename B>
peer_answer sweep_by_gjk(const A &a, const B &b, hit_vec3 motion) {
    b3ShapeCastPairInput input = {
        proxy(b), proxy(a), relative(a, b), b3InvRotateVector(b.pose.q, to_box3d(motion)),
        1,        false};
    return impact(b3ShapeCast(&input), b.pose.q);
}

constexpr pair_adapter pairs[] = {
    adapt<overlap_by_gjk<capsule, capsule>>("overlap/capsule_capsule", FINDS_DISTANCE),
    adapt<overlap_by_gjk<capsule, corners>>("overlap/capsule_obb", FINDS_DISTANCE),
    adapt<contact_spheres>("contact/sphere_sphere", FINDS_POINT),
    adapt<contact_sphere_capsule>("contact/sphere_capsule", FINDS_POINT),
    adapt<contact_capsules>("contact/capsule_capsule", FINDS_POINT),
    adapt<contact_capsule_box>("contact/capsule_obb", FINDS_POINTS),
    adapt<contact_boxes>("contact/obb_obb", FINDS_POINTS),
    adapt<sweep_spheres>("sweep/sphere_sphere", FINDS_POINT),
    adapt<sweep_sphere_capsule>("sweep/sphere_capsule", FINDS_POINT),
    adapt<sweep_by_gjk<sphere, corners>>("sweep/sphere_obb", FINDS_POINT),
    adapt<sweep_by_gjk<capsule, capsule>>("sweep/capsule_capsule", FINDS_POINT),
    adapt<sweep_by_gjk<capsule, corners>>("sweep/capsule_obb", FINDS_POINT),
    adapt<sweep_by_gjk<corners, corners>>("sweep/obb_obb", FINDS_POINT),
};

} // namespace

const peer_adapter *hitbench_peer() {
    b3Version version = b3GetVersion();
    static const std::string build = "Box3D " + std::to_string(version.major) + "." +
                                     std::to_string(version.minor) + "." +
                                     std::to_string(version.revision) + BUILT_WITH;
    static const peer_adapter adapter = {build.c_str(), pairs, std::size(pairs), &box3d_step,
                                         nullptr};
    return &adapter;
}
