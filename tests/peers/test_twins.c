// Twins, through made-up adapters whose mistakes are known.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/cases/catalogue.h"
#include "bench/cases/pair_cases.h"
#include "bench/peers/twins.h"
#include "scenes/base/allocate.h"
#include "tests/cli/program.h"

enum { PAIRS = 200, SEED = 7, MISTAKES = 3 };

typedef struct twin_run {
    peer_case peer;
    const case_methods *methods;
    void *state;
} twin_run;

static void start_twin(twin_run *run, const peer_adapter *adapter, const char *name, size_t size) {
    failure why;
    assert_true(twin_find(adapter, catalogue_find(name), &run->peer));
    run->methods = run->peer.twin.methods;
    run->state = run->methods->create(&run->peer.twin, &(case_input){size, SEED, 1}, &why);
    assert_non_null(run->state);
}

static double figure_of(const twin_run *run, const char *name) {
    case_figure figures[MAX_CASE_FIGURES];
    size_t count = run->methods->figures(run->state, figures);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(figures[i].name, name) == 0) {
            return figures[i].value;
        }
    }
    return NAN;
}

// The made-up peer gives our answers, and spoils the first few hits.
static shape_pair given[PAIRS];
static void (*spoil)(peer_answer *answer);

static void *keep_pairs(const pair_input *input) {
    assert_int_equal(input->count, PAIRS);
    for (size_t i = 0; i < PAIRS; i++) {
        given[i] = (shape_pair){.a = input->a[i], .b = input->b[i], .motion = input->motion[i]};
    }
    return given;
}

static void keep_nothing(void *state) { (void)state; }

static void spoil_hits(peer_answer *answers) {
    for (size_t i = 0, left = MISTAKES; i < PAIRS && left > 0; i++) {
        if (answers[i].value != HIT_MISS && fabsf(answers[i].value) > 0.01F) {
            spoil(&answers[i]);
            left--;
        }
    }
}

static void run_contacts(void *shapes, void *to) {
    (void)shapes;
    peer_answer *answers = to;
    for (size_t i = 0; i < PAIRS; i++) {
        hit_contact found;
        assert_ok(hit_contact_pair(&given[i].a, &given[i].b, &found));
        answers[i] =
            (peer_answer){found.separation > 0 ? HIT_MISS : found.separation, found.normal};
    }
    spoil_hits(answers);
}

static void run_sweeps(void *shapes, void *to) {
    (void)shapes;
    peer_answer *answers = to;
    for (size_t i = 0; i < PAIRS; i++) {
        hit_impact found;
        assert_ok(hit_sweep_pair(&given[i].a, &given[i].b, given[i].motion, &found));
        answers[i] = (peer_answer){found.time, found.normal};
    }
    spoil_hits(answers);
}

static void always_overlap(void *shapes, void *to) {
    (void)shapes;
    memset(to, true, PAIRS);
}

static const pair_adapter pair_entries[] = {
    {"overlap/sphere_obb", NULL, keep_pairs, keep_nothing, always_overlap},
    {"contact/capsule_obb", "also finds a point", keep_pairs, keep_nothing, run_contacts},
    {"sweep/obb_obb", NULL, keep_pairs, keep_nothing, run_sweeps},
};
static const peer_adapter pair_peer = {.pairs = pair_entries, .pair_count = 3};

static void barely_move(peer_answer *answer) { answer->value += 1e-4F; }
static void move(peer_answer *answer) { answer->value += 2e-3F; }
static void miss(peer_answer *answer) { answer->value = HIT_MISS; }
static void lose_value(peer_answer *answer) { answer->value = NAN; }
static void lose_normal(peer_answer *answer) { answer->normal.y = NAN; }
static void flip(peer_answer *answer) {
    answer->normal = (hit_vec3){-answer->normal.x, -answer->normal.y, -answer->normal.z};
}

static void each_mistake_is_counted_once(void **unused) {
    (void)unused;
    const struct {
        void (*spoil)(peer_answer *answer);
        int disagree, normals;
    } mistakes[] = {{barely_move, 0, 0},       {move, MISTAKES, 0}, {miss, MISTAKES, 0},
                    {lose_value, MISTAKES, 0}, {flip, 0, MISTAKES}, {lose_normal, 0, MISTAKES}};
    for (size_t entry = 1; entry < pair_peer.pair_count; entry++) {
        twin_run run;
        start_twin(&run, &pair_peer, pair_entries[entry].case_name, PAIRS);
        for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
            spoil = mistakes[i].spoil;
            assert_ok(run.methods->run(run.state, NULL, NULL));
            assert_true(figure_of(&run, FIGURE_DISAGREE) == mistakes[i].disagree);
            assert_true(figure_of(&run, FIGURE_NORMALS_DISAGREE) == mistakes[i].normals);
        }
        assert_true(figure_of(&run, FIGURE_CHECKED) == PAIRS);
        assert_true(figure_of(&run, FIGURE_EXTRA_WORK) == (entry == 1));
        run.methods->destroy(run.state);
    }
}

static void a_peer_gets_our_pairs_and_is_judged_on_them(void **unused) {
    (void)unused;
    twin_run run;
    start_twin(&run, &pair_peer, "overlap/sphere_obb", PAIRS);
    int apart = 0;
    for (size_t i = 0; i < PAIRS; i++) {
        shape_pair ours = pair_case_item(run.peer.ours, SEED, i);
        assert_memory_equal(&given[i].a, &ours.a, sizeof ours.a);
        assert_memory_equal(&given[i].b, &ours.b, sizeof ours.b);
        hit_contact found;
        assert_ok(hit_contact_pair(&ours.a, &ours.b, &found));
        apart += found.separation > AGREED_LENGTH;
    }
    assert_in_range(apart, PAIRS / 3, PAIRS * 2 / 3);
    assert_ok(run.methods->run(run.state, NULL, NULL));
    assert_true(figure_of(&run, FIGURE_DISAGREE) == apart);
    assert_int_equal(run.methods->items(run.state), PAIRS);
    assert_false(run.peer.threaded);
    run.methods->destroy(run.state);
}

static void only_adapted_standard_cases_have_twins(void **unused) {
    (void)unused;
    peer_case found;
    assert_false(twin_find(&pair_peer, catalogue_find("sweep/sphere_obb"), &found));
    assert_false(twin_find(&pair_peer, catalogue_find("particles/capsule"), &found));
    assert_false(twin_find(&pair_peer, catalogue_find("step/gas"), &found));
    bench_case users = *catalogue_find("sweep/obb_obb");
    assert_false(twin_find(&pair_peer, &users, &found));
}

// The made-up peer finds that no particle touches anything.
static const hit_particles *given_particles;
static const hit_collider *given_capsules;
static size_t given_capsule_count;

static void *keep_particles(const hit_particles *particles, const hit_collider *capsules,
                            size_t count) {
    given_particles = particles;
    given_capsules = capsules;
    given_capsule_count = count;
    return NULL;
}

static float far_outside(const void *state, size_t particle) {
    (void)state, (void)particle;
    return -10;
}

static void missed_particles_are_counted(void **unused) {
    (void)unused;
    const particle_adapter blind = {keep_particles, keep_nothing, keep_nothing, far_outside};
    twin_run run;
    start_twin(&run, &(peer_adapter){.particles = &blind}, "particles/capsule", 512);
    int pushed = 0;
    for (size_t i = 0; i < given_particles->count; i++) {
        hit_vec3_in at = given_particles->position;
        hit_vec3 to = {at.x[i], at.y[i], at.z[i]};
        assert_ok(hit_push_particle(&to, given_particles->radius[i] - AGREED_LENGTH, given_capsules,
                                    given_capsule_count));
        pushed += to.x != at.x[i] || to.y != at.y[i] || to.z != at.z[i];
    }
    assert_true(pushed > 0);
    assert_true(figure_of(&run, FIGURE_DISAGREE) == pushed);
    run.methods->destroy(run.state);
}

// The made-up peer only counts its steps, and holds every body at the origin.
static size_t clock_now, clock_saved, bodies_given;
static bool drops_contacts;

static void *start_clock(const body_scene *scene, int threads) {
    (void)threads;
    clock_now = 0;
    bodies_given = scene->count;
    return &clock_now;
}

static bool tick(void *world) {
    ++*(size_t *)world;
    return !drops_contacts;
}

static void save_clock(void *world) { clock_saved = *(size_t *)world; }

static bool restore_clock(void *world, int threads) {
    *(size_t *)world = clock_saved;
    return threads == 1;
}

static hit_vec3 origin(const void *world, size_t body) {
    (void)world;
    assert_true(body < bodies_given);
    return (hit_vec3){0, 0, 0};
}

static const step_adapter clock_steps = {start_clock, keep_nothing,  tick,
                                         save_clock,  restore_clock, origin};

static void every_run_of_gas_is_steps_31_to_60(void **unused) {
    (void)unused;
    twin_run run;
    failure why;
    hit_tuning tuning = hit_tuning_with(NULL, 1);
    start_twin(&run, &(peer_adapter){.step = &clock_steps}, "step/gas", 20);
    assert_true(run.peer.threaded);
    for (int repetition = 0; repetition < 2; repetition++) {
        assert_true(run.methods->rewind(run.state, &tuning, &why));
        assert_int_equal(clock_now, 30);
        assert_ok(run.methods->run(run.state, &tuning, NULL));
        assert_int_equal(clock_now, 60);
    }
    assert_true(figure_of(&run, FIGURE_MEAN_OVERLAP_MM) > 250);

    drops_contacts = true;
    assert_int_not_equal(run.methods->run(run.state, &tuning, NULL), HIT_OK);
    drops_contacts = false;
    run.methods->destroy(run.state);
}

static void twins_count_items_as_we_do(void **unused) {
    (void)unused;
    const particle_adapter blind = {keep_particles, keep_nothing, keep_nothing, far_outside};
    const peer_adapter adapter = {.step = &clock_steps, .particles = &blind};
    const char *const names[] = {"step/gas", "step/pile", "particles/capsule"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        twin_run run;
        failure why;
        start_twin(&run, &adapter, names[i], 20);
        const bench_case *ours = run.peer.ours;
        void *state = ours->methods->create(ours, &(case_input){20, SEED, 1}, &why);
        assert_int_equal(run.methods->items(run.state), ours->methods->items(state));
        ours->methods->destroy(state);
        run.methods->destroy(run.state);
    }
}

// No modules lie beside this test program.
static void a_missing_adapter_is_named(void **unused) {
    (void)unused;
    failure why;
    assert_false(peer_is_built(1));
    assert_false(peer_load(1, &why));
    assert_contains(why.message, "peer box3d: this build has no adapter");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_is_counted_once),
        cmocka_unit_test(a_peer_gets_our_pairs_and_is_judged_on_them),
        cmocka_unit_test(only_adapted_standard_cases_have_twins),
        cmocka_unit_test(missed_particles_are_counted),
        cmocka_unit_test(every_run_of_gas_is_steps_31_to_60),
        cmocka_unit_test(twins_count_items_as_we_do),
        cmocka_unit_test(a_missing_adapter_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
