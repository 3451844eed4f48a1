// A scene of bodies in Jolt, with its default solver and no turning, sleep, friction or bounce.
#include "bench/peers/adapters/jolt.hpp"

#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorderImpl.h>

#include <vector>

namespace {
using namespace JPH;

enum : ObjectLayer { FIXED_LAYER, FREE_LAYER, LAYER_COUNT };

// Room to spare: a settled pile has about 4 contacts and 10 pairs of touching bounds a body.
constexpr uint CONTACTS_PER_BODY = 8;
constexpr uint PAIRS_PER_BODY = 24;
constexpr size_t SCRATCH_PER_CONTACT = 1024;
constexpr uint SPARE_BODIES = 256;

// The body that takes the shape owns it.
const Shape *shape_of(const hit_shape &shape) {
    switch (shape.kind) {
    case HIT_SPHERE:
        return new SphereShape(shape.radius);
    case HIT_CAPSULE:
        return new CapsuleShape(shape.half_length, shape.radius);
    default:
        return new BoxShape(to_jolt(shape.half_extents));
    }
}

BodyCreationSettings settings_of(const hit_body_def &def) {
    BodyCreationSettings body(shape_of(def.shape), RVec3(to_jolt(def.shape.position)),
                              def.shape.kind == HIT_SPHERE ? Quat::sIdentity()
                                                           : to_jolt(def.shape.rotation),
                              def.fixed ? EMotionType::Static : EMotionType::Dynamic,
                              def.fixed ? FIXED_LAYER : FREE_LAYER);
    body.mLinearVelocity = to_jolt(def.velocity);
    body.mAllowedDOFs =
        EAllowedDOFs::TranslationX | EAllowedDOFs::TranslationY | EAllowedDOFs::TranslationZ;
    body.mAllowSleeping = false;
    body.mFriction = 0;
    body.mLinearDamping = 0;
    body.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
    body.mMassPropertiesOverride.mMass = def.mass;
    return body;
}

struct world {
    BroadPhaseLayerInterfaceTable layers{LAYER_COUNT, LAYER_COUNT};
    ObjectVsBroadPhaseLayerFilter every_layer;
    ObjectLayerPairFilter every_pair;
    PhysicsSystem system;
    TempAllocatorImplWithMallocFallback scratch;
    JobSystemThreadPool jobs;
    StateRecorderImpl snapshot;
    std::vector<BodyID> bodies;
    float dt;

    world(const body_scene &scene, uint room, int threads)
        : scratch(uint(std::min<size_t>(room * SCRATCH_PER_CONTACT * CONTACTS_PER_BODY, INT_MAX))),
          jobs(cMaxPhysicsJobs, cMaxPhysicsBarriers, threads - 1), dt(scene.dt) {
        layers.MapObjectToBroadPhaseLayer(FIXED_LAYER, BroadPhaseLayer(FIXED_LAYER));
        layers.MapObjectToBroadPhaseLayer(FREE_LAYER, BroadPhaseLayer(FREE_LAYER));
        system.Init(room, 0, room * PAIRS_PER_BODY, room * CONTACTS_PER_BODY, layers, every_layer,
                    every_pair);
        system.SetGravity(to_jolt(scene.gravity));
        BodyInterface &all = system.GetBodyInterfaceNoLock();
        for (size_t i = 0; i < scene.count; i++) {
            bodies.push_back(all.CreateBody(settings_of(scene.bodies[i].def))->GetID());
        }
        std::vector<BodyID> batch = bodies; // Jolt reorders it
        int count = int(batch.size());
        all.AddBodiesFinalize(batch.data(), count, all.AddBodiesPrepare(batch.data(), count),
                              EActivation::Activate);
        system.OptimizeBroadPhase();
    }
};

void *create(const body_scene *scene, int threads) {
    return new world(*scene, uint(scene->count) + SPARE_BODIES, threads);
}

void destroy(void *state) { delete static_cast<world *>(state); }

bool step(void *state) {
    world &self = *static_cast<world *>(state);
    return self.system.Update(self.dt, 1, &self.scratch, &self.jobs) == EPhysicsUpdateError::None;
}

void save(void *state) {
    world &self = *static_cast<world *>(state);
    self.system.SaveState(self.snapshot);
}

bool restore(void *state, int threads) {
    world &self = *static_cast<world *>(state);
    self.jobs.SetNumThreads(threads - 1);
    self.snapshot.Rewind();
    bool restored = self.system.RestoreState(self.snapshot);
    self.system.OptimizeBroadPhase(); // moving every body back has stretched its tree
    return restored;
}

hit_vec3 position(const void *state, size_t body) {
    const world &self = *static_cast<const world *>(state);
    return from_jolt(Vec3(self.system.GetBodyInterfaceNoLock().GetPosition(self.bodies[body])));
}

} // namespace

const step_adapter jolt_step = {create, destroy, step, save, restore, position};
