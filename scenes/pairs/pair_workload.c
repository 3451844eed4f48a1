#include "scenes/pairs/pair_workload.h"

#include <math.h>

#include "scenes/base/random.h"

#define FIELD_REACH 10.0F // a's centre is within this of the origin, on each axis
#define SWEEP_REACH 3.0F  // a swept pair's centres start within this of each other
#define LEAST_SWEEP_GAP 0.05F
#define SHORTEST_MOTION 2.0F
#define LONGEST_MOTION 3.0F
#define TOP_SPEED 5.0F

enum { MEETING_STREAMS = 0x100, PAIR_STREAMS };

// The radii at which half of all pairs hit, solved for over a million pairs.
typedef struct balance {
    float reach; // of the ball about a that holds b's centre
    float aim;   // of the ball about b that holds the point toward which a sweeps
} balance;

static balance balance_of(pair_kind kind) {
    static const balance balances[SHAPE_KIND_COUNT][SHAPE_KIND_COUNT] = {
        [HIT_SPHERE] = {{1.299F, 1.747F}, {1.529F, 2.205F}, {1.495F, 2.181F}},
        [HIT_CAPSULE] = {[HIT_CAPSULE] = {1.787F, 2.770F}, {1.757F, 2.762F}},
        [HIT_OBB] = {[HIT_OBB] = {1.729F, 2.756F}},
    };
    return kind.a < kind.b ? balances[kind.a][kind.b] : balances[kind.b][kind.a];
}

static hit_vec3 random_near(random_stream *stream, hit_vec3 centre, float radius) {
    const hit_vec3 offset = random_in_ball(stream, radius);
    return (hit_vec3){centre.x + offset.x, centre.y + offset.y, centre.z + offset.z};
}

static hit_contact contact_of(const shape_pair *pair) {
    hit_contact contact = {0};
    hit_contact_pair(&pair->a, &pair->b, &contact);
    return contact;
}

static hit_vec3 random_motion(random_stream *stream, const shape_pair *pair, float aim) {
    const hit_vec3 from = pair->a.position, to = random_near(stream, pair->b.position, aim);
    const hit_vec3 way = {to.x - from.x, to.y - from.y, to.z - from.z};
    const float distance = sqrtf(way.x * way.x + way.y * way.y + way.z * way.z);
    const float length = random_between(stream, SHORTEST_MOTION, LONGEST_MOTION);
    if (distance == 0) {
        return (hit_vec3){length, 0, 0};
    }
    return (hit_vec3){way.x / distance * length, way.y / distance * length,
                      way.z / distance * length};
}

static shape_pair random_pair(random_stream *stream, pair_kind kind) {
    shape_pair pair = {.swept = kind.swept};
    pair.a = random_shape(stream, kind.a);
    pair.b = random_shape(stream, kind.b);
    pair.a.position = random_in_box(stream, (hit_vec3){-FIELD_REACH, -FIELD_REACH, -FIELD_REACH},
                                    (hit_vec3){FIELD_REACH, FIELD_REACH, FIELD_REACH});
    if (!kind.swept) {
        pair.b.position = random_near(stream, pair.a.position, balance_of(kind).reach);
        return pair;
    }
    // Over a fifth of all tries succeed. The bound only keeps a faulty kernel from hanging this.
    enum { MOST_TRIES = 256 };
    int tries = 0;
    do {
        pair.b.position = random_near(stream, pair.a.position, SWEEP_REACH);
    } while (contact_of(&pair).separation < LEAST_SWEEP_GAP && ++tries < MOST_TRIES);
    pair.motion = random_motion(stream, &pair, balance_of(kind).aim);
    return pair;
}

shape_pair standard_pair(pair_kind kind, uint64_t seed, size_t index) {
    random_stream stream = random_start(seed, PAIR_STREAMS + pair_kind_index(kind), index);
    return random_pair(&stream, kind);
}

body_meeting standard_meeting(uint64_t seed, size_t index) {
    random_stream stream = random_start(seed, MEETING_STREAMS, index);
    pair_kind kind = {0};
    kind.a = (hit_shape_kind)random_below(&stream, SHAPE_KIND_COUNT);
    kind.b = (hit_shape_kind)random_below(&stream, SHAPE_KIND_COUNT);
    const shape_pair pair = random_pair(&stream, kind);

    body_meeting meeting = {pair.a.position, pair.b.position, .contact = contact_of(&pair)};
    meeting.velocity = random_in_ball(&stream, TOP_SPEED);
    const uint32_t eighth = random_below(&stream, 8);
    meeting.inverse_mass_a = eighth == 0 ? 0 : random_between(&stream, 0.1F, 1);
    meeting.inverse_mass_b = eighth == 1 ? 0 : random_between(&stream, 0.1F, 1);
    return meeting;
}
