// ODE's pair queries, asked for one contact. Its CONTACTS_UNIMPORTANT flag misses hits.
#include <ode/ode.h>

#include "bench/peers/adapters/pairs.hpp"

namespace {

struct posed {
    dVector3 position;
    dQuaternion rotation;

    explicit posed(const hit_shape &from)
        : position{from.position.x, from.position.y, from.position.z}, rotation{from.rotation.w,
                                                                                from.rotation.x,
                                                                                from.rotation.y,
                                                                                from.rotation.z} {}
};

class geom : posed {
  public:
    explicit geom(const hit_shape &from) : posed(from), turns(from.kind != HIT_SPHERE) {
        if (from.kind == HIT_SPHERE) {
            id = dCreateSphere(nullptr, from.radius);
        } else if (from.kind == HIT_CAPSULE) {
            id = dCreateCapsule(nullptr, from.radius, 2 * from.half_length);
            // Its capsules lie along Z.
            const dQuaternion z_to_y = {M_SQRT1_2, -M_SQRT1_2, 0, 0};
            dQMultiply0(rotation, posed(from).rotation, z_to_y);
        } else {
            hit_vec3 half = from.half_extents;
            id = dCreateBox(nullptr, 2 * half.x, 2 * half.y, 2 * half.z);
        }
    }
    geom(const geom &) = delete;
    ~geom() { dGeomDestroy(id); }

    dGeomID placed() const {
        dGeomSetPosition(id, position[0], position[1], position[2]);
        if (turns) {
            dGeomSetQuaternion(id, rotation);
        }
        return id;
    }

  private:
    dGeomID id;
    bool turns;
};

struct box : posed {
    dVector3 sides;

    explicit box(const hit_shape &from)
        : posed(from), sides{2 * from.half_extents.x, 2 * from.half_extents.y,
                             2 * from.half_extents.z} {}
};

struct turns {
    dMatrix3 a, b;

    turns(const box &first, const box &second) {
        dRfromQ(a, first.rotation);
        dRfromQ(b, second.rotation);
    }
};

peer_answer answer(dReal depth, const dVector3 normal, dReal sign) {
    return {float(-depth),
            {float(sign * normal[0]), float(sign * normal[1]), float(sign * normal[2])}};
}

bool overlap(const geom &a, const geom &b) {
    dContactGeom found;
    return dCollide(a.placed(), b.placed(), 1, &found, sizeof found) > 0;
}

peer_answer contact(const geom &a, const geom &b) {
    dContactGeom found;
    bool touch = dCollide(a.placed(), b.placed(), 1, &found, sizeof found) > 0;
    return touch ? answer(found.depth, found.normal, 1) : MISS;
}

peer_answer contact_boxes(const box &a, const box &b, const turns &turn) {
    dVector3 to_b;
    dReal depth;
    int axis;
    dContactGeom point;
    bool touch = dBoxBox(a.position, turn.a, a.sides, b.position, turn.b, b.sides, to_b, &depth,
                         &axis, 1, &point, sizeof point) > 0;
    return touch ? answer(depth, to_b, -1) : MISS;
}

constexpr pair_adapter pairs[] = {
    adapt<overlap>("overlap/capsule_obb", FINDS_CONTACT),
    adapt<contact>("contact/sphere_obb", FINDS_POINT),
    adapt<contact>("contact/capsule_capsule", FINDS_POINT),
    adapt<contact>("contact/capsule_obb", FINDS_POINT),
    adapt<contact_boxes>("contact/obb_obb", FINDS_POINT),
};

} // namespace

const peer_adapter *hitbench_peer() {
    static const peer_adapter adapter = {"ODE " dODE_VERSION BUILT_WITH, pairs, std::size(pairs),
                                         nullptr, nullptr};
    return dInitODE2(0) ? &adapter : nullptr;
}
