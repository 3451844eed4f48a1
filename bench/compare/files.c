#include "bench/compare/files.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// Repetitions share their process, its memory layout and the machine's mood, so they cannot show
// how far two runs of one executable differ. This factor stands in for that.
static const double NOISE_BETWEEN_RUNS = 1.5;

// A team's time also depends on how far apart its cores are, which a virtual machine's host changes
// at will: by this factor, and by this much more for each run.
static const double NOISE_OF_TEAMS = 1.8, WAKING_NS = 1000;

// The logarithm of the fastest repetition's time an item, as disturbances only ever add time. Its
// margin is how far a typical repetition lies above it, or what it spent waiting for a processor.
static estimate log_cost_of(const result_row *row) {
    double best_ns = INFINITY, most_running = 0;
    for (const result_sample *each = row->samples; each < row->samples + row->sample_count;
         each++) {
        best_ns = fmin(best_ns, each->real_ns);
        // Not the fastest's own share: the system counts other threads' time only at its ticks.
        most_running = fmax(most_running, each->cpu_ns / (each->real_ns * row->threads));
    }
    const double cost = best_ns / row->items;
    const double waiting = most_running > 0 ? -log(most_running) : 0;
    return (estimate){log(cost), fmax(log(result_ns_per_item(row) / cost), waiting)};
}

static bool has_lone_twin(const comparison *self, const compared_row *row) {
    for (const compared_row *each = self->rows; each < self->rows + self->row_count; each++) {
        if (each->key.threads_asked == 1 && each->present[BASE] && each->present[HEAD] &&
            same_job(&each->key, &row->key) && strcmp(each->key.backend, row->key.backend) == 0) {
            return true;
        }
    }
    return false;
}

// A team is slower only beyond the noise of teams. Where that leaves it in doubt, the same code's
// row on one thread decides, if the table has one.
static void allow_for_team(const comparison *self, compared_row *row, double items) {
    const double run_ns = fmin(row->cost[BASE], row->cost[HEAD]) * items;
    const double noise = log(NOISE_OF_TEAMS * (1 + WAKING_NS / run_ns));
    if (change_matters(row->change, self->threshold)) {
        if (fabs(row->change.centre) >= noise) {
            return;
        }
        row->change.margin = noise;
    }
    if (!change_rules_out_slowdown(self, row->change)) {
        row_mark(row, has_lone_twin(self, row) ? ROW_NOT_JUDGED : ROW_UNDECIDED,
                 "a team's time can vary this much between runs");
    }
}

static void compare_row(const comparison *self, compared_row *row) {
    const bool same_seed = self->sides[BASE].context.seed == self->sides[HEAD].context.seed;
    const result_row *found[SIDES] = {0};
    estimate costs[SIDES] = {0};
    for (pair_side side = BASE; side < SIDES; side++) {
        const result_row *each = found[side] = results_find(&self->sides[side], &row->key);
        if (!each) {
            continue;
        }
        if (same_seed || side == HEAD) {
            memcpy(row->digest[side], each->digest, sizeof each->digest);
        }
        if (each->error[0] || !(result_ns_per_item(each) > 0)) {
            row_mark(row, result_failed_verification(each) ? ROW_DIFFERS : ROW_FAILED, "in %s: %s",
                     side_name(side), each->error[0] ? each->error : "it has no time");
        } else {
            costs[side] = log_cost_of(each);
            row->cost[side] = exp(costs[side].centre);
        }
    }
    if (!found[BASE] || !found[HEAD] || !row_is_measurable(row)) {
        return;
    }
    if (found[BASE]->digest[0] && !found[HEAD]->digest[0] && !self->side_by_side) {
        row_mark(row, ROW_FAILED, "in HEAD: it has no digest");
        return;
    }
    if (found[BASE]->threads != found[HEAD]->threads && !self->side_by_side) {
        row_mark(row, ROW_UNDECIDED, "BASE ran on %d threads and HEAD on %d", found[BASE]->threads,
                 found[HEAD]->threads);
        return;
    }
    const double margin =
        hypot(log(NOISE_BETWEEN_RUNS), hypot(costs[BASE].margin, costs[HEAD].margin));
    row->change =
        (estimate){costs[HEAD].centre - costs[BASE].centre, self->side_by_side ? INFINITY : margin};
    if (found[BASE]->threads > 1 && !self->side_by_side) {
        allow_for_team(self, row, found[BASE]->items);
    }
}

// Fills in the obstacle if the sides' times say nothing about the code.
static bool times_are_comparable(const comparison *self, failure *obstacle) {
    const result_context *base = &self->sides[BASE].context, *head = &self->sides[HEAD].context;
    static const char advice[] = "--side-by-side shows the times without judging them";
    if (base->emulated || head->emulated) {
        return fail(obstacle, "%s was timed under emulation; %s",
                    side_name(base->emulated ? BASE : HEAD), advice);
    }
    if (strcmp(base->machine, head->machine) != 0) {
        return fail(obstacle, "the runs are from different machines (%s; %s); %s", base->machine,
                    head->machine, advice);
    }
    return base->seed == head->seed ||
           fail(obstacle, "the runs have different seeds (%" PRIu64 "; %" PRIu64 "); %s",
                base->seed, head->seed, advice);
}

// A run that lacks shards may be compared with the same shards of another, as a fleet's members do.
static void check_shards(comparison *self) {
    const results *base = &self->sides[BASE], *head = &self->sides[HEAD];
    const bool same_shards =
        base->context.shard_count == head->context.shard_count &&
        memcmp(base->shards_seen, head->shards_seen, sizeof base->shards_seen) == 0;
    for (pair_side side = BASE; side < SIDES; side++) {
        const results *run = &self->sides[side];
        const bool lone_shard = run->missing_shards == run->context.shard_count - 1;
        if (run->missing_shards > 0 && !(same_shards && lone_shard)) {
            fail(&self->obstacle, "%s lacks %d of its %d shards", side_name(side),
                 run->missing_shards, run->context.shard_count);
        }
    }
}

bool compare_files(comparison *self, const selectors *chosen, failure *why) {
    self->method = UNPAIRED_TIMES;
    if (!results_read(&self->paths[BASE], 1, &self->sides[BASE], why) ||
        !results_read(&self->paths[HEAD], 1, &self->sides[HEAD], why) ||
        !check_lists_match(chosen, self->sides, SIDES, why) ||
        !comparison_match_rows(self, chosen, why)) {
        return false;
    }
    if (self->row_count == 0 && self->sides[BASE].row_count + self->sides[HEAD].row_count > 0) {
        return fail(why, "the selectors match no row of either file");
    }
    check_shards(self);
    const bool comparable = self->side_by_side || times_are_comparable(self, &self->obstacle);
    for (compared_row *row = self->rows; row < self->rows + self->row_count; row++) {
        compare_row(self, row);
        if (!comparable) {
            row_withhold_costs(row);
        }
    }
    return true;
}
