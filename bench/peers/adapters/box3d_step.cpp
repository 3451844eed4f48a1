// A scene of bodies in Box3D, with its default solver and no turning, sleep, friction or bounce.
#include "bench/peers/adapters/box3d.hpp"

#include <vector>

namespace {

constexpr int SUBSTEPS = 4; // what its manual recommends

// Box3D's snapshot is the start of a recording, and a player restores it into a world of its own.
struct world {
    b3WorldId id;
    b3Recording *recording;
    b3RecPlayer *player;
    float dt;
    std::vector<b3BodyId> bodies;
};

void add_shape(b3BodyId body, const hit_body_def &from) {
    b3ShapeDef def = b3DefaultShapeDef();
    def.baseMaterial.friction = 0;
    if (from.shape.kind == HIT_SPHERE) {
        b3Sphere sphere = sphere_of(from.shape);
        def.density = from.mass / b3ComputeSphereMass(&sphere, 1).mass;
        b3CreateSphereShape(body, &def, &sphere);
    } else if (from.shape.kind == HIT_CAPSULE) {
        b3Capsule capsule = capsule_of(from.shape);
        def.density = from.mass / b3ComputeCapsuleMass(&capsule, 1).mass;
        b3CreateCapsuleShape(body, &def, &capsule);
    } else {
        b3BoxHull hull = hull_of(from.shape);
        def.density = from.mass / hull.base.volume;
        b3CreateHullShape(body, &def, &hull.base);
    }
}

b3BodyId add_body(b3WorldId to, const hit_body_def &from) {
    b3BodyDef def = b3DefaultBodyDef();
    def.type = from.fixed ? b3_staticBody : b3_dynamicBody;
    def.position = to_box3d(from.shape.position);
    def.rotation = from.shape.kind == HIT_SPHERE ? b3Quat_identity : to_box3d(from.shape.rotation);
    def.linearVelocity = to_box3d(from.velocity);
    def.motionLocks = {false, false, false, true, true, true};
    b3BodyId body = b3CreateBody(to, &def);
    add_shape(body, from);
    return body;
}

void *create(const body_scene *scene, int threads) {
    b3WorldDef def = b3DefaultWorldDef();
    def.gravity = to_box3d(scene->gravity);
    def.enableSleep = false;
    def.workerCount = uint32_t(threads);
    auto *self = new world{b3CreateWorld(&def), nullptr, nullptr, scene->dt, {}};
    for (size_t i = 0; i < scene->count; i++) {
        self->bodies.push_back(add_body(self->id, scene->bodies[i].def));
    }
    return self;
}

void release_world(world &self) {
    if (self.player) {
        b3DestroyPlayer(self.player);
    } else if (b3World_IsValid(self.id)) {
        b3DestroyWorld(self.id);
    }
}

void destroy(void *state) {
    auto *self = static_cast<world *>(state);
    release_world(*self);
    b3DestroyRecording(self->recording);
    delete self;
}

bool step(void *state) {
    const world &self = *static_cast<world *>(state);
    b3World_Step(self.id, self.dt, SUBSTEPS);
    return true;
}

void save(void *state) {
    world &self = *static_cast<world *>(state);
    self.recording = b3CreateRecording(0);
    b3World_StartRecording(self.id, self.recording);
    b3World_StopRecording(self.id);
}

bool restore(void *state, int threads) {
    world &self = *static_cast<world *>(state);
    release_world(self);
    self.player = b3CreatePlayer(b3Recording_GetData(self.recording),
                                 b3Recording_GetSize(self.recording), threads);
    if (!self.player) {
        return false;
    }
    self.id = b3RecPlayer_GetWorldId(self.player);
    for (size_t i = 0; i < self.bodies.size(); i++) {
        self.bodies[i] = b3RecPlayer_GetBodyId(self.player, int(i));
    }
    return true;
}

hit_vec3 position(const void *state, size_t body) {
    return from_box3d(b3Body_GetPosition(static_cast<const world *>(state)->bodies[body]));
}

} // namespace

const step_adapter box3d_step = {create, destroy, step, save, restore, position};
