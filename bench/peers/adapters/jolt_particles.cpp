// Particles against capsules, as Jolt tests the vertices of a soft body.
#include "bench/peers/adapters/jolt.hpp"

#include <Jolt/Physics/Collision/CollideSoftBodyVertexIterator.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>

#include <vector>

namespace {
using namespace JPH;

struct collider {
    Ref<CapsuleShape> shape;
    Mat44 transform;
};

struct soft_body {
    std::vector<SoftBodyVertex> vertices;
    std::vector<collider> colliders;
};

collider collider_of(const hit_collider &capsule) {
    Vec3 start = to_jolt(capsule.position);
    Vec3 axis = to_jolt(capsule.end) - start;
    return {new CapsuleShape(axis.Length() / 2, capsule.radius),
            Mat44::sRotationTranslation(Quat::sFromTo(Vec3::sAxisY(), axis), start + axis / 2)};
}

void *create(const hit_particles *particles, const hit_collider *capsules, size_t count) {
    auto *self = new soft_body{std::vector<SoftBodyVertex>(particles->count), {}};
    const hit_vec3_in &at = particles->position;
    for (size_t i = 0; i < particles->count; i++) {
        self->vertices[i].mPosition = Vec3(at.x[i], at.y[i], at.z[i]);
        self->vertices[i].mInvMass = 1;
    }
    std::transform(capsules, capsules + count, std::back_inserter(self->colliders), collider_of);
    return self;
}

void destroy(void *state) { delete static_cast<soft_body *>(state); }

void run(void *state) {
    soft_body &self = *static_cast<soft_body *>(state);
    for (SoftBodyVertex &vertex : self.vertices) {
        vertex.ResetCollision();
    }
    CollideSoftBodyVertexIterator vertices(self.vertices.data());
    int index = 0;
    for (const collider &capsule : self.colliders) {
        capsule.shape->CollideSoftBodyVertices(capsule.transform, Vec3::sOne(), vertices,
                                               uint(self.vertices.size()), index++);
    }
}

float depth(const void *state, size_t particle) {
    return static_cast<const soft_body *>(state)->vertices[particle].mLargestPenetration;
}

} // namespace

const particle_adapter jolt_particles = {create, destroy, run, depth};
