// Bullet's contacts, straight from its collision algorithms, with no world or broad phase.
#include <BulletCollision/CollisionDispatch/btBoxBoxDetector.h>
#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionDispatch/btConvexConvexAlgorithm.h>
#include <BulletCollision/CollisionDispatch/btSphereBoxCollisionAlgorithm.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <btBulletCollisionCommon.h>

#include <string>

#include "bench/peers/adapters/pairs.hpp"

namespace {

btVector3 to_bullet(hit_vec3 v) { return {v.x, v.y, v.z}; }
hit_vec3 from_bullet(const btVector3 &v) { return {v.x(), v.y(), v.z()}; }

struct sphere {
    btVector3 position;
    btSphereShape shape;

    explicit sphere(const hit_shape &from)
        : position(to_bullet(from.position)), shape(from.radius) {}
    btTransform transform() const { return btTransform(btMatrix3x3::getIdentity(), position); }
};

struct posed {
    btVector3 position;
    btQuaternion rotation;

    explicit posed(const hit_shape &from)
        : position(to_bullet(from.position)),
          rotation(from.rotation.x, from.rotation.y, from.rotation.z, from.rotation.w) {}
    btTransform transform() const { return btTransform(rotation, position); }
};

struct capsule : posed {
    btCapsuleShape shape;

    explicit capsule(const hit_shape &from)
        : posed(from), shape(from.radius, 2 * from.half_length) {}
};

struct box : posed {
    btBoxShape shape;

    // A margin would round the corners.
    explicit box(const hit_shape &from) : posed(from), shape(to_bullet(from.half_extents)) {
        shape.setMargin(0);
    }
};

struct poses {
    btTransform a, b;

    template <typename A, typename B>
    poses(const A &first, const B &second) : a(first.transform()), b(second.transform()) {}
};

// Keeps the deepest point in place of a manifold, which Bullet would cache and refresh.
struct deepest_point : btManifoldResult {
    peer_answer answer = MISS;

    void addContactPoint(const btVector3 &normal, const btVector3 & /*point*/,
                         btScalar separation) override {
        if (separation <= 0 && separation < answer.value) {
            answer = {separation, from_bullet(normal)};
        }
    }
};

// An algorithm keeps nothing of a pair when it is lent a manifold, so one serves them all.
btPersistentManifold unused_manifold(nullptr, nullptr, 0, 0, 0);
btGjkEpaPenetrationDepthSolver depth_solver;
btDispatcherInfo dispatch;
btConvexConvexAlgorithm convex_algorithm(&unused_manifold, {}, nullptr, nullptr, &depth_solver, 0,
                                         0);
btCollisionObject unused_object;
btCollisionObjectWrapper unused_wrapper(nullptr, nullptr, &unused_object,
                                        btTransform::getIdentity(), -1, -1);
btSphereBoxCollisionAlgorithm sphere_box_algorithm(&unused_manifold, {}, &unused_wrapper,
                                                   &unused_wrapper, false);

template <typename A>
peer_answer contact_capsule(const A &a, const capsule &b, const poses &pose) {
    btCollisionObjectWrapper first(nullptr, &a.shape, nullptr, pose.a, -1, -1);
    btCollisionObjectWrapper second(nullptr, &b.shape, nullptr, pose.b, -1, -1);
    deepest_point found;
    convex_algorithm.processCollision(&first, &second, dispatch, &found);
    return found.answer;
}

peer_answer contact_sphere_box(const sphere &a, const box &b, const poses &pose) {
    btCollisionObjectWrapper wrapper(nullptr, &b.shape, nullptr, pose.b, -1, -1);
    btVector3 point;
    btVector3 normal;
    btScalar separation;
    if (!sphere_box_algorithm.getSphereDistance(&wrapper, point, normal, separation, a.position,
                                                a.shape.getRadius(), 0)) {
        return MISS;
    }
    return {separation, from_bullet(normal)};
}

peer_answer contact_boxes(const box &a, const box &b, const poses &pose) {
    btDiscreteCollisionDetectorInterface::ClosestPointInput input;
    input.m_transformA = pose.a;
    input.m_transformB = pose.b;
    deepest_point found;
    btBoxBoxDetector(&a.shape, &b.shape).getClosestPoints(input, found, nullptr);
    return found.answer;
}

constexpr pair_adapter pairs[] = {
    adapt<contact_capsule<sphere>>("contact/sphere_capsule", FINDS_POINT),
    adapt<contact_sphere_box>("contact/sphere_obb", FINDS_POINT),
    adapt<contact_capsule<capsule>>("contact/capsule_capsule", FINDS_POINT),
    adapt<contact_boxes>("contact/obb_obb", FINDS_POINTS),
};

} // namespace

const peer_adapter *hitbench_peer() {
    static const std::string build = "Bullet " + std::to_string(btGetVersion() / 100) + "." +
                                     std::to_string(btGetVersion() % 100) + BUILT_WITH;
    static const peer_adapter adapter = {build.c_str(), pairs, std::size(pairs), nullptr, nullptr};
    return &adapter;
}
