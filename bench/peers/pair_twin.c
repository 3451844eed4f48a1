// A pair case through a peer, and how far its answers agree with ours.
#include <math.h>
#include <stdlib.h>

#include "bench/cases/pair_cases.h"
#include "bench/peers/twins.h"
#include "scenes/base/allocate.h"

#define AGREED_COSINE 0.996F // of 5 degrees

typedef struct pair_twin {
    const peer_case *peer;
    const pair_adapter *adapter;
    case_input input;
    void *shapes;
    void *answers;
} pair_twin;

static void *create(const bench_case *subject, const case_input *input, failure *why) {
    (void)why;
    const peer_case *peer = subject->variant;
    hit_shape *a = allocate(input->size, sizeof *a);
    hit_shape *b = allocate(input->size, sizeof *b);
    hit_vec3 *motion = allocate(input->size, sizeof *motion);
    for (size_t i = 0; i < input->size; i++) {
        shape_pair pair = pair_case_item(peer->ours, input->seed, i);
        a[i] = pair.a;
        b[i] = pair.b;
        motion[i] = pair.motion;
    }
    pair_twin *self = allocate(1, sizeof *self);
    *self = (pair_twin){.peer = peer, .adapter = peer->entry, .input = *input};
    self->shapes = self->adapter->create(&(pair_input){input->size, a, b, motion});
    self->answers = allocate(input->size, sizeof(peer_answer));
    free(a);
    free(b);
    free(motion);
    return self;
}

static void destroy(void *state) {
    pair_twin *self = state;
    self->adapter->destroy(self->shapes);
    free(self->answers);
    free(self);
}

static hit_status run(void *state, const hit_tuning *tuning, hit_profile *profile) {
    (void)tuning, (void)profile;
    pair_twin *self = state;
    self->adapter->run(self->shapes, self->answers);
    return HIT_OK;
}

static size_t items(const void *state) { return ((const pair_twin *)state)->input.size; }

typedef enum verdict { AGREES, DISAGREES, NORMAL_DISAGREES, VERDICT_COUNT } verdict;

static float dot(hit_vec3 a, hit_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// Written so that a NaN disagrees.
static verdict judge_hit(float error, hit_vec3 ours, hit_vec3 theirs) {
    if (fabsf(error) <= AGREED_LENGTH) {
        return dot(ours, theirs) >= AGREED_COSINE ? AGREES : NORMAL_DISAGREES;
    }
    return DISAGREES;
}

// Shapes that barely touch may be called either way.
static verdict judge_touch(float separation, bool touch) {
    return (touch ? separation : -separation) <= AGREED_LENGTH ? AGREES : DISAGREES;
}

static verdict judge_sweep(const shape_pair *pair, peer_answer theirs) {
    hit_impact ours;
    hit_sweep_pair(&pair->a, &pair->b, pair->motion, &ours);
    if (ours.time == HIT_MISS || theirs.value == HIT_MISS) {
        return ours.time == theirs.value ? AGREES : DISAGREES;
    }
    float path = sqrtf(dot(pair->motion, pair->motion));
    return judge_hit((theirs.value - ours.time) * path, ours.normal, theirs.normal);
}

static verdict judge(const pair_twin *self, size_t index) {
    const bench_case *subject = self->peer->ours;
    shape_pair pair = pair_case_item(subject, self->input.seed, index);
    const peer_answer *answers = self->answers;
    if (subject->family == HIT_FAMILY_SWEEP) {
        return judge_sweep(&pair, answers[index]);
    }
    hit_contact ours;
    hit_contact_pair(&pair.a, &pair.b, &ours);
    if (subject->family == HIT_FAMILY_OVERLAP) {
        return judge_touch(ours.separation, ((const bool *)self->answers)[index]);
    }
    peer_answer theirs = answers[index];
    return theirs.value == HIT_MISS
               ? judge_touch(ours.separation, false)
               : judge_hit(theirs.value - ours.separation, ours.normal, theirs.normal);
}

static size_t figures(void *state, case_figure *to) {
    const pair_twin *self = state;
    double counts[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < self->input.size; i++) {
        counts[judge(self, i)]++;
    }
    to[0] = (case_figure){FIGURE_CHECKED, (double)self->input.size};
    to[1] = (case_figure){FIGURE_DISAGREE, counts[DISAGREES]};
    to[2] = (case_figure){FIGURE_NORMALS_DISAGREE, counts[NORMAL_DISAGREES]};
    to[3] = (case_figure){FIGURE_EXTRA_WORK, self->peer->extra_work != NULL};
    return 4;
}

const case_methods pair_twin_methods = {
    .create = create, .destroy = destroy, .run = run, .items = items, .figures = figures};
