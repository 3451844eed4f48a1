// Times two executables in turn. A launch of both gives each open row one sample, because a
// process's memory layout colours every time that it measures.
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/compare/executables.h"
#include "scenes/base/allocate.h"

// Every launch of a file shares its cached pages, so no number of launches averages out where they
// lie. Two copies of one executable differ by up to about this much.
static const double FILE_BIAS = 0.005;

// A job may take this many seconds more than the open job that has had least.
static const double FAIR_LEAD = 0.2;

// A job's turn is cut off after this long, and four times as late after each cut.
static const double FIRST_PATIENCE = 1;

typedef struct row_progress {
    double *log_ratios;
    paired_sample last;
    double log_base_sum; // of BASE's ns an item
    // Kept in a job's first row.
    double job_seconds;
    int job_cuts;
} row_progress;

typedef struct launch_series {
    comparison *table;
    row_progress *progress;
    const char **words[SIDES];
    placement placement;
    double deadline, turn_deadline, row_risk;
    random_stream order;

    remote *launches[SIDES];
    compared_row *row; // the one being timed
} launch_series;

static bool out_of_time(const launch_series *self) { return omp_get_wtime() >= self->deadline; }

static bool is_open(const launch_series *self, const compared_row *row) {
    return row_is_measurable(row) && !change_is_settled(row->change, self->table->threshold);
}

static size_t count_open(const launch_series *self, size_t first, size_t end) {
    size_t open = 0;
    for (size_t i = first; i < end; i++) {
        open += is_open(self, &self->table->rows[i]);
    }
    return open;
}

static bool blame(pair_side side, failure *why) { return fail_at(why, "in %s", side_name(side)); }

static bool time_side(void *owner, pair_side side, time_slice slice, double *seconds,
                      failure *why) {
    const launch_series *self = owner;
    json_t *request = row_request(self->row);
    json_object_update_new(
        request, json_pack("{sI sb}", "runs", (json_int_t)slice.runs, "warm_up", slice.warm_up));
    const json_t *reply = remote_ask(self->launches[side], "time", request, why);
    *seconds = json_number_value(json_object_get(reply, "seconds"));
    if (reply && !(*seconds > 0)) {
        fail(why, "it gave no time");
    }
    return *seconds > 0 || blame(side, why);
}

static bool sample_row(launch_series *self, size_t index, failure *why) {
    compared_row *row = self->row = &self->table->rows[index];
    row_progress *progress = &self->progress[index];
    if (!take_paired_sample(&(pairing){time_side, self, &self->order}, &progress->last, why)) {
        return false;
    }
    double items[SIDES];
    for (pair_side side = BASE; side < SIDES; side++) {
        if (!finish_row(self->launches[side], side, row, &items[side], why)) {
            return blame(side, why);
        }
    }
    const size_t count = ++row->launches;
    progress->log_ratios = reallocate(progress->log_ratios, count, sizeof(double));
    progress->log_ratios[count - 1] = progress->last.log_ratio + log(items[BASE] / items[HEAD]);
    progress->log_base_sum += log(progress->last.seconds[BASE] * 1e9 / items[BASE]);
    row->change = sequential_estimate(progress->log_ratios, count, self->row_risk);
    row->change.margin += FILE_BIAS;
    row->cost[BASE] = exp(progress->log_base_sum / (double)count);
    row->cost[HEAD] = row->cost[BASE] * exp(row->change.centre);
    return true;
}

static bool turn_is_over(const launch_series *self) {
    return omp_get_wtime() >= self->turn_deadline;
}

// Marks the open rows among these as failed, unless it was the clock that cut them short.
static bool give_up(launch_series *self, size_t first, size_t end, const failure *why) {
    for (size_t i = first; i < end && !turn_is_over(self); i++) {
        if (is_open(self, &self->table->rows[i])) {
            row_mark(&self->table->rows[i], ROW_FAILED, "%s", why->message);
        }
    }
    return false;
}

// False ends the launch, as one of its processes may have died.
static bool sample_job(launch_series *self, size_t first, size_t end) {
    failure why;
    const uint32_t leader = random_below(&self->order, SIDES);
    for (uint32_t turn = 0; turn < SIDES; turn++) {
        const pair_side side = (pair_side)(leader ^ turn);
        if (!remote_ask(self->launches[side], "open", row_request(&self->table->rows[first]),
                        &why)) {
            blame(side, &why);
            return give_up(self, first, end, &why);
        }
    }
    for (size_t i = first; i < end; i++) {
        if (is_open(self, &self->table->rows[i]) && !sample_row(self, i, &why)) {
            return give_up(self, i, i + 1, &why);
        }
    }
    return true;
}

static bool take_turn(launch_series *self, size_t first, size_t end) {
    row_progress *job = &self->progress[first];
    const double start = omp_get_wtime();
    self->turn_deadline = fmin(start + ldexp(FIRST_PATIENCE, 2 * job->job_cuts), self->deadline);
    remote_set_deadline(self->launches[BASE], self->turn_deadline);
    remote_set_deadline(self->launches[HEAD], self->turn_deadline);
    const bool finished = sample_job(self, first, end);
    job->job_cuts += turn_is_over(self);
    job->job_seconds += omp_get_wtime() - start;
    return finished && !out_of_time(self);
}

// Dear jobs sit out some launches, so that they cannot use up the budget of the cheap ones.
static void sample_jobs(launch_series *self) {
    const comparison *table = self->table;
    double least = INFINITY;
    for (size_t first = 0, end = 0; first < table->row_count; first = end) {
        end = comparison_job_end(table, first);
        if (count_open(self, first, end) > 0) {
            least = fmin(least, self->progress[first].job_seconds);
        }
    }
    bool going = true;
    for (size_t first = 0, end = 0; going && first < table->row_count; first = end) {
        end = comparison_job_end(table, first);
        if (count_open(self, first, end) > 0 &&
            self->progress[first].job_seconds <= least + FAIR_LEAD) {
            going = take_turn(self, first, end);
        }
    }
}

static void run_launch(launch_series *self) {
    failure why;
    bool started = true;
    self->turn_deadline = self->deadline;
    unbind_thread();
    const uint32_t leader = random_below(&self->order, SIDES);
    for (uint32_t turn = 0; started && turn < SIDES; turn++) {
        const pair_side side = (pair_side)(leader ^ turn);
        self->launches[side] = remote_start(self->words[side], self->deadline, &why);
        started = self->launches[side] || blame(side, &why);
    }
    if (started) {
        // On the executables' own core, this process neither disturbs them nor has to be woken.
        bind_team(self->placement, 1);
        sample_jobs(self);
    } else {
        give_up(self, 0, self->table->row_count, &why);
    }
    for (pair_side side = BASE; side < SIDES; side++) {
        remote_stop(self->launches[side]);
        self->launches[side] = NULL;
    }
}

static void run_launches(launch_series *self) {
    const size_t count = self->table->row_count;
    const bool watched = isatty(STDERR_FILENO);
    self->row_risk = TABLE_RISK / fmax((double)count_open(self, 0, count), 1);
    for (size_t launch = 1, open = 0; (open = count_open(self, 0, count)) && !out_of_time(self);
         launch++) {
        if (watched) {
            fprintf(stderr, "\rlaunch %zu: %zu of %zu rows undecided, %.0f s of budget left\033[K",
                    launch, open, count, self->deadline - omp_get_wtime());
        }
        run_launch(self);
    }
    fputs(watched ? "\r\033[K" : "", stderr);
}

bool time_executables(comparison *self, const selectors *chosen, failure *why) {
    self->method = PAIRED_TIMES;
    launch_series timing = {.table = self,
                            .deadline = omp_get_wtime() + self->budget,
                            .order = random_start((uint64_t)getpid(), 0, 0)};
    if (!placement_parse(chosen->placement, &timing.placement, why)) {
        return false;
    }
    timing.progress = allocate(self->row_count, sizeof *timing.progress);
    for (pair_side side = BASE; side < SIDES; side++) {
        timing.words[side] = serve_words(NULL, self->paths[side], chosen);
    }
    run_launches(&timing);

    const bool emulated = self->sides[BASE].context.emulated || self->sides[HEAD].context.emulated;
    if (emulated && !self->side_by_side) {
        fail(&self->obstacle, "times under emulation are not judged; --side-by-side shows them");
    }
    for (size_t i = 0; i < self->row_count; i++) {
        if (emulated && !self->side_by_side) {
            row_withhold_costs(&self->rows[i]);
        }
        free(timing.progress[i].log_ratios);
    }
    free(timing.progress);
    free(timing.words[BASE]);
    free(timing.words[HEAD]);
    return true;
}
