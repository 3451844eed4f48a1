#include "bench/tune/search.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"

enum {
    MOST_DOUBLINGS = 2, // above a family's default threads_from, at which threads are still tried
    MOST_RECHECKS = 60,
};

typedef struct trial_list {
    trial *items;
    size_t count;
} trial_list;

typedef struct search {
    arena *ring;
    const plan *work;
    int most_threads;
    trial_list families[HIT_FAMILY_COUNT]; // each case at its telling size
    trial_list leaders;                    // the largest of each family's trials
    double deadline;                       // of the present step
    tuning_found found;
} search;

static duel_result fight(search *self, trial_list trials, uint64_t seed, const tuning_file *holder,
                         const tuning_file *challenger) {
    // A close duel must leave time for the next.
    const double now = omp_get_wtime(), deadline = now + (self->deadline - now) * 2 / 3;
    const duel_result result = run_duel(
        self->ring, &(duel){trials.items, trials.count, seed, *holder, *challenger, deadline});
    self->found.cut_short |= trials.count > 0 && isinf(result.overall.margin);
    return result;
}

// The best of many tries is partly luck, so a winner must win again on other data.
static bool wins_twice(search *self, trial_list trials, const tuning_file *holder,
                       const tuning_file *challenger) {
    const uint64_t seed = self->work->seed;
    return challenger_wins(fight(self, trials, seed, holder, challenger)) &&
           challenger_wins(fight(self, trials, seed + 1, holder, challenger));
}

static bool challenge(search *self, trial_list trials, const tuning_file *challenger) {
    const bool won = wins_twice(self, trials, &self->found.settings, challenger);
    if (won) {
        self->found.settings = *challenger;
    }
    return won;
}

// Narrower backends are tried until one is far behind.
static void choose_backend(search *self, hit_family family) {
    const trial_list trials = self->families[family];
    for (size_t index = hit_backend_count() - 1; index-- > 0;) {
        tuning_file challenger = self->found.settings;
        challenger.tuning.backend[family] = hit_backend_at(index);
        const duel_result result =
            fight(self, trials, self->work->seed, &self->found.settings, &challenger);
        if (result.overall.centre > log(1.15)) {
            return;
        }
        if (challenger_wins(result)) {
            challenge(self, trials, &challenger);
        }
    }
}

// Where threads do not pay is settled later, so a team is judged on the leaders together.
static void try_team(search *self, placement policy, int threads) {
    tuning_file challenger = self->found.settings;
    challenger.placement = policy;
    challenger.tuning.threads = threads;
    if (threads > self->most_threads || bind_team(policy, threads) != threads) {
        return;
    }
    for (uint64_t seed = self->work->seed, round = 0; round < 2; seed++, round++) {
        if (!is_gain(
                fight(self, self->leaders, seed, &self->found.settings, &challenger).overall)) {
            return;
        }
    }
    self->found.settings = challenger;
}

static void choose_team(search *self) {
    const placement usual = {0}, smt = {.smt = true}, fast = {.kind = PERFORMANCE_ONLY};
    const int cores = placement_cores(usual);
    const int most = cores < self->most_threads ? cores : self->most_threads;
    for (int threads = 2; threads < 2 * most; threads *= 2) {
        try_team(self, usual, threads < most ? threads : most);
    }
    if (placement_cores(fast) > 1 && placement_cores(fast) < cores) {
        try_team(self, fast, placement_cores(fast));
    }
    if (placement_processors(smt) > cores) {
        try_team(self, smt, placement_processors(smt));
    }
    const int chosen = self->found.settings.tuning.threads;
    if (chosen > 1 && chosen < cores) {
        try_team(self, (placement){.spread = true}, chosen);
    }
}

// The team against one thread, on the family's cases at one size.
static duel_result team_at(search *self, hit_family family, size_t size, uint64_t seed) {
    const trial_list cases = self->families[family];
    trial_list trials = {allocate(cases.count, sizeof(trial)), 0};
    for (size_t i = 0; i < cases.count; i++) {
        const bench_case *subject = cases.items[i].subject;
        if (size <= subject->largest_size &&
            (!self->work->own_cases || size == cases.items[i].size)) {
            trials.items[trials.count++] = (trial){subject, size};
        }
    }
    tuning_file alone = self->found.settings, team = alone;
    alone.tuning.threads = 1;
    team.tuning.threads_from[family] = 1;
    const duel_result result = fight(self, trials, seed, &alone, &team);
    free(trials.items);
    return result;
}

// While other work holds one of its cores, the team loses even on the trials that it was chosen by.
static bool team_is_hindered(search *self) {
    const tuning_file *team = &self->found.settings;
    tuning_file alone = *team;
    alone.tuning.threads = 1;
    return fight(self, self->leaders, self->work->seed, &alone, team).overall.centre > 0;
}

static void raise_threads_from(search *self, hit_family family) {
    hit_tuning *tuning = &self->found.settings.tuning;
    const uint64_t seed = self->work->seed;
    const size_t largest = hit_tuning_threads_from(NULL, family) << MOST_DOUBLINGS;
    for (size_t size = hit_tuning_threads_from(tuning, family);
         size <= largest && challenger_loses(team_at(self, family, size, seed)) &&
         !team_is_hindered(self) && challenger_loses(team_at(self, family, size, seed + 1));
         size *= 2) {
        tuning->threads_from[family] = 2 * size;
    }
}

static void lower_threads_from(search *self, hit_family family) {
    hit_tuning *tuning = &self->found.settings.tuning;
    const uint64_t seed = self->work->seed;
    for (size_t size = hit_tuning_threads_from(tuning, family) / 2;
         size >= 2 && challenger_wins(team_at(self, family, size, seed)) &&
         challenger_wins(team_at(self, family, size, seed + 1));
         size /= 2) {
        tuning->threads_from[family] = size;
    }
}

static void choose_chunk(search *self) {
    trial batches[HIT_FAMILY_COUNT];
    trial_list trials = {batches, 0};
    for (size_t i = 0; i < self->leaders.count; i++) {
        const hit_family family = self->leaders.items[i].subject->family;
        if (family != HIT_FAMILY_STEP && family != HIT_FAMILY_CHARACTERS) {
            batches[trials.count++] = self->leaders.items[i];
        }
    }
    for (size_t chunk = 16384; chunk >= 256; chunk /= 4) {
        tuning_file challenger = self->found.settings;
        challenger.tuning.chunk = chunk;
        challenge(self, trials, &challenger);
    }
}

// Climbs from the default, one way and then the other.
static void choose_cell_scale(search *self) {
    static const float ladders[2][4] = {{1.5F, 2, 3, 4}, {0.75F, 0.5F, 0.375F, 0.25F}};
    for (size_t way = 0; way < 2 && self->found.settings.tuning.cell_scale == 0; way++) {
        tuning_file challenger = self->found.settings;
        bool gaining = true;
        for (size_t rung = 0; gaining && rung < sizeof *ladders / sizeof **ladders; rung++) {
            challenger.tuning.cell_scale = ladders[way][rung];
            gaining = challenge(self, self->families[HIT_FAMILY_STEP], &challenger);
        }
    }
}

// A loss undoes settings, so it must happen twice.
static duel_result against_default(search *self, trial_list trials) {
    const tuning_file untuned = {.tuning.threads = 1}, *tuned = &self->found.settings;
    const uint64_t seed = self->work->seed + 1;
    const duel_result first = fight(self, trials, seed, &untuned, tuned);
    if (!challenger_loses(first)) {
        return first;
    }
    const duel_result second = fight(self, trials, seed, &untuned, tuned);
    return isinf(second.overall.margin) ? first : second;
}

// Holds the whole result against the default, at every size of the plan. Where it is slower, the
// family stays on one thread up to that size, and if that is no cure it goes back to the default.
static void confirm_family(search *self, hit_family family) {
    const plan *work = self->work;
    hit_tuning *tuning = &self->found.settings.tuning;
    trial_list trials = {allocate(work->job_count, sizeof(trial)), 0};
    for (size_t i = 0; i < work->job_count; i++) {
        if (work->jobs[i].subject->family == family) {
            trials.items[trials.count++] = (trial){work->jobs[i].subject, work->jobs[i].input.size};
        }
    }
    duel_result result = against_default(self, trials);
    while (challenger_loses(result)) {
        const size_t size = trials.items[result.worst_trial].size;
        if (hit_tuning_threads(tuning, family, size) > 1) {
            tuning->threads_from[family] = 2 * size;
        } else if (tuning->backend[family] ||
                   (family == HIT_FAMILY_STEP && tuning->cell_scale != 0)) {
            tuning->backend[family] = NULL;
            tuning->cell_scale = family == HIT_FAMILY_STEP ? 0 : tuning->cell_scale;
        } else {
            break; // both sides ran the same code
        }
        result = against_default(self, trials);
    }
    self->found.change[family] = result.overall;
    free(trials.items);
}

// A batch is told by its largest size. A simulation is told by its smallest, being far dearer.
static void list_trials(search *self) {
    const plan *work = self->work;
    self->leaders.items = allocate(HIT_FAMILY_COUNT, sizeof(trial));
    for (hit_family family = 0; family < HIT_FAMILY_COUNT; family++) {
        trial_list *list = &self->families[family];
        list->items = allocate(work->job_count, sizeof(trial));
        trial leader = {0};
        for (const plan_job *job = work->jobs; job < work->jobs + work->job_count; job++) {
            const trial each = {job->subject, job->input.size};
            if (each.subject->family != family) {
                continue;
            }
            if (list->count == 0 || list->items[list->count - 1].subject != each.subject) {
                list->items[list->count++] = each;
            } else if (family != HIT_FAMILY_STEP) {
                list->items[list->count - 1] = each;
            }
            const trial telling = list->items[list->count - 1];
            leader = telling.size > leader.size ? telling : leader;
        }
        if (leader.subject) {
            self->leaders.items[self->leaders.count++] = leader;
        }
    }
}

// Gives each family in turn its share of the time until `end`, and what earlier ones left over.
static void for_each_family(search *self, double end, void (*step)(search *, hit_family)) {
    size_t left = self->leaders.count;
    for (hit_family family = 0; family < HIT_FAMILY_COUNT; family++) {
        if (self->families[family].count > 0) {
            const double now = omp_get_wtime();
            self->deadline = now + (end - now) / (double)left--;
            step(self, family);
        }
    }
}

// What a team costs can change from one second to the next, as when a host moves a virtual
// machine's cores apart. The sizes must hold at the worst of times, so they are checked again and
// again.
static void recheck_threads_from(search *self, double end) {
    for_each_family(self, end, raise_threads_from);
    const bool cut_short = self->found.cut_short;
    for (int pass = 0; pass < MOST_RECHECKS && omp_get_wtime() < end; pass++) {
        for_each_family(self, end, raise_threads_from);
    }
    self->found.cut_short = cut_short;
}

tuning_found search_settings(arena *ring, const plan *work, int most_threads, double budget) {
    search self = {.ring = ring, .work = work, .most_threads = most_threads};
    self.found.settings.tuning.threads = 1;
    list_trials(&self);
    for (hit_family family = 0; family < HIT_FAMILY_COUNT; family++) {
        self.found.change[family].margin = INFINITY;
        // A team that other families earn says nothing about one that is not timed.
        self.found.settings.tuning.threads_from[family] =
            self.families[family].count > 0 ? 0 : THREADS_NEVER;
    }
    const double start = omp_get_wtime();

    for_each_family(&self, start + 0.25 * budget, choose_backend);
    self.deadline = start + 0.35 * budget;
    choose_cell_scale(&self);
    self.deadline = start + 0.45 * budget;
    choose_team(&self);
    if (self.found.settings.tuning.threads > 1) {
        self.deadline = start + 0.5 * budget;
        choose_chunk(&self);
        for_each_family(&self, start + 0.6 * budget, lower_threads_from);
        recheck_threads_from(&self, start + 0.75 * budget);
    }
    for_each_family(&self, start + budget, confirm_family);

    for (hit_family family = 0; family < HIT_FAMILY_COUNT; family++) {
        free(self.families[family].items);
    }
    free(self.leaders.items);
    return self.found;
}
