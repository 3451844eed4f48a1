// Chains against the pseudocode of VRMC_springBone 1.0, followed step by step in double precision
// on random rigs with scales, skipped nodes, branches, centres and colliders.
#include "tests/character/props.h"

enum { MOST_NODES = 64, COLLIDERS = 4, LIMB = 1, NONE = -1 };

typedef struct bone {
    int parent, next, centre; // `next` is NONE unless a chain turns it
    hit_transform local;
    hit_quat rotation; // as turned
    hit_spring spring;
    bool lagging;
    point offset, tail, previous, next_was; // the two tails are in the centre's space
    hit_object handle;
} bone;

typedef struct puppet {
    random_stream stream;
    hit_crowd *crowd;
    hit_group group;
    bone nodes[MOST_NODES]; // parents first
    int count, collisions;
} puppet;

static point up_to(const puppet *p, int node, int ancestor, point at) {
    for (; node != ancestor; node = p->nodes[node].parent) {
        const bone *each = &p->nodes[node];
        const hit_vec3 scale = each->local.scale;
        at = rotate(each->rotation, (point){at.x * scale.x, at.y * scale.y, at.z * scale.z});
        at = step(at, widen(each->local.position), 1);
    }
    return at;
}

static point to_world(const puppet *p, int node, point at) { return up_to(p, node, NONE, at); }

static point from_world(const puppet *p, int node, point at) {
    if (node == NONE) {
        return at;
    }
    const bone *each = &p->nodes[node];
    const hit_quat q = each->rotation;
    const hit_vec3 scale = each->local.scale;
    at = step(from_world(p, each->parent, at), widen(each->local.position), -1);
    at = rotate((hit_quat){q.x, q.y, q.z, -q.w}, at);
    return (point){at.x / scale.x, at.y / scale.y, at.z / scale.z};
}

static point at_distance(point from, point toward, double distance) {
    const point way = step(toward, from, -1);
    return step(from, way, distance / length(way));
}

// q times the shortest turn from one direction to another.
static hit_quat then_turned(hit_quat q, point from, point to) {
    const point axis = cross(from, to), own = {q.x, q.y, q.z};
    const double half = atan2(length(axis), dot(from, to)) / 2;
    const point turn = step((point){0, 0, 0}, axis, sin(half) / fmax(length(axis), 1e-300));
    const point vector = step(step(cross(own, turn), turn, q.w), own, cos(half));
    return (hit_quat){(float)vector.x, (float)vector.y, (float)vector.z,
                      (float)(q.w * cos(half) - dot(own, turn))};
}

static void update_joint(puppet *p, int node, const hit_candidate *colliders) {
    bone *joint = &p->nodes[node];
    joint->rotation = joint->local.rotation;
    const point head = to_world(p, node, (point){0, 0, 0});
    const point rest = step(to_world(p, node, joint->offset), head, -1);
    const double reach = joint->lagging ? length(step(joint->next_was, head, -1)) : length(rest);

    point next = step(joint->tail, step(joint->tail, joint->previous, -1), 1 - joint->spring.drag);
    next = to_world(p, joint->centre, next);
    next = step(next, rest, FRAME * joint->spring.stiffness / length(rest));
    next = at_distance(head, step(next, widen(joint->spring.gravity), FRAME), reach);
    for (int i = 0; i < COLLIDERS; i++) {
        if (oracle_clearance(&colliders[i].placed, next, joint->spring.radius) < 0) {
            next = at_distance(head, oracle_push(&colliders[i].placed, next, joint->spring.radius),
                               reach);
            p->collisions++;
        }
    }
    joint->previous = joint->tail;
    joint->tail = from_world(p, joint->centre, next);
    joint->rotation = then_turned(joint->local.rotation, joint->offset, from_world(p, node, next));
}

static int add_node(puppet *p, int parent) {
    bone *made = &p->nodes[p->count];
    *made = (bone){parent, NONE, NONE, .local.position = random_on_sphere(&p->stream, 0.2F)};
    made->rotation = made->local.rotation = random_rotation(&p->stream);
    made->local.scale =
        random_in_box(&p->stream, (hit_vec3){0.9F, 0.9F, 0.9F}, (hit_vec3){1.1F, 1.1F, 1.1F});
    made->local.scale.x *= random_below(&p->stream, 8) ? 1.0F : -1.0F;
    assert_ok(hit_object_create(p->crowd, parent == NONE ? NO_OBJECT : p->nodes[parent].handle,
                                &made->local, &made->handle));
    return p->count++;
}

static void add_chain(puppet *p) {
    enum { BONES = 3 };
    hit_object joints[BONES + 1];
    hit_spring springs[BONES];
    const int centre = (int)random_below(&p->stream, 3) - 1;
    const bool lagging = random_below(&p->stream, 3) == 0;
    int at = add_node(p, (int)random_below(&p->stream, (uint32_t)p->count));
    for (int i = 0; i < BONES; i++) {
        bone *joint = &p->nodes[at];
        joint->next = add_node(p, random_below(&p->stream, 4) ? at : add_node(p, at));
        joint->offset = up_to(p, joint->next, at, (point){0, 0, 0});
        joint->centre = centre;
        joint->lagging = lagging;
        joint->spring.radius = random_between(&p->stream, 0, 0.05F);
        joint->spring.stiffness = random_between(&p->stream, 0.5F, 3);
        joint->spring.drag = random_between(&p->stream, 0.3F, 0.8F);
        joint->spring.gravity = random_in_ball(&p->stream, 0.5F);
        joint->tail = joint->previous = from_world(p, centre, to_world(p, at, joint->offset));
        joints[i] = joint->handle;
        springs[i] = joint->spring;
        at = joint->next;
    }
    joints[BONES] = p->nodes[at].handle;
    const hit_chain_def def = {joints,
                               BONES + 1,
                               springs,
                               centre == NONE ? NO_OBJECT : p->nodes[centre].handle,
                               {p->nodes[LIMB].handle, &p->group, 1},
                               lagging};
    hit_chain chain;
    assert_ok(hit_chain_create(p->crowd, &def, &chain));
}

// The colliders stand off to the side, so that chains brush against them.
static void add_colliders(puppet *p) {
    hit_tagged_shape shapes[COLLIDERS];
    for (int i = 0; i < COLLIDERS; i++) {
        const hit_collider_kind kind = random_below(&p->stream, HIT_COLLIDER_KIND_COUNT);
        const hit_vec3 at = random_on_sphere(&p->stream, 0.4F);
        hit_collider *made = &shapes[i].collider;
        shapes[i] = (hit_tagged_shape){random_collider(&p->stream, kind), .tags = {{1}}};
        made->position = at;
        made->end = (hit_vec3){at.x + 0.3F * at.y, at.y + 0.3F * at.z, at.z};
        made->radius = kind >= HIT_COLLIDER_INSIDE_SPHERE ? 0.9F : 0.2F;
        made->end_radius = 0.1F;
        made->half_extents = (hit_vec3){0.1F, 0.15F, 0.05F};
        made->normal = (hit_vec3){-at.x, -at.y, -at.z};
    }
    hit_asset asset;
    assert_ok(hit_asset_create(p->crowd, shapes, COLLIDERS, &asset));
    assert_ok(hit_object_set_collision(p->crowd, p->nodes[LIMB].handle,
                                       &(hit_collision){&asset, .asset_count = 1}));
    p->group = group_of(p->crowd, 0);
}

// Returns the largest distance between a node in the library and in the model.
static double run_frame(puppet *p, int frame, const hit_tuning *tuning) {
    for (bone *each = p->nodes; each < p->nodes + p->count; each++) {
        each->next_was = to_world(p, each->next, (point){0, 0, 0});
    }
    for (int i = 0; i <= LIMB; i++) {
        bone *moved = &p->nodes[i];
        moved->local.position.x += 0.004F * cosf(0.2F * (float)(frame + i));
        moved->rotation =
            then_turned(moved->rotation, (point){1, 0, 0}, (point){1, 0.01, 0.01 * i});
        moved->local.rotation = moved->rotation;
        assert_ok(hit_objects_set_local(p->crowd, &moved->handle, &moved->local, 1));
    }
    assert_ok(hit_crowd_update(p->crowd, FRAME, tuning, NULL));
    hit_candidate colliders[COLLIDERS];
    size_t count = 0;
    assert_ok(
        hit_object_gather(p->crowd, p->nodes[LIMB].handle, NULL, 0, colliders, COLLIDERS, &count));
    double worst = 0;
    for (int i = 0; i < p->count; i++) {
        if (p->nodes[i].next != NONE) {
            update_joint(p, i, colliders);
        }
        hit_transform local;
        assert_ok(hit_objects_local(p->crowd, &p->nodes[i].handle, &local, 1));
        const point found = widen(position_of(p->crowd, p->nodes[i].handle)), arm = {0.1, 0.1, 0.1};
        const double error =
            length(step(found, to_world(p, i, (point){0, 0, 0}), -1)) +
            length(step(rotate(local.rotation, arm), rotate(p->nodes[i].rotation, arm), -1));
        worst = error <= worst ? worst : error;
    }
    return worst;
}

static void chains_follow_the_specification(void **state) {
    (void)state;
    int collisions = 0;
    for (uint32_t seed = 0; seed < 40; seed++) {
        puppet p = {.stream = random_start(seed, 0, 0)};
        const hit_tuning tuning = hit_tuning_with(hit_backend_at(seed % hit_backend_count()), 1);
        assert_ok(hit_crowd_create(NULL, &p.crowd));
        add_node(&p, add_node(&p, NONE));
        add_colliders(&p);
        for (int i = 0; i < 4; i++) {
            add_chain(&p);
        }
        assert_ok(hit_crowd_update(p.crowd, 0, &tuning, NULL));
        for (int frame = 0; frame < 30; frame++) {
            const double error = run_frame(&p, frame, &tuning);
            if (!(error < 1e-3)) {
                fail_msg("seed %u, frame %d: a node is off by %g", seed, frame, error);
            }
        }
        collisions += p.collisions;
        hit_crowd_destroy(p.crowd);
    }
    assert_in_range(collisions, 1000, INT32_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(chains_follow_the_specification)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
