#include "bench/profile/profile_report.h"

#include <math.h>

#include "bench/report/table.h"
#include "scenes/base/text.h"

static double ratio(double part, double whole) { return whole > 0 ? part / whole : NAN; }

// These two say something only of a team.
static double balance(const case_profile *self, double busy, double busiest) {
    return self->threads > 1 ? ratio(busy, busiest) : NAN;
}

static double serial_fraction(const case_profile *self) {
    return self->threads > 1 ? ratio(self->stages.serial, self->stages.whole) : NAN;
}

// Over the same case's mean frame on one thread, which comes earlier if it was profiled.
static double speed_up(const case_profile *all, const case_profile *self) {
    for (const case_profile *other = all; self->threads > 1 && other < self; other++) {
        if (other->subject == self->subject && other->size == self->size &&
            other->backend == self->backend && other->threads == 1) {
            return other->times.mean / self->times.mean;
        }
    }
    return NAN;
}

static double lane_occupancy(const stage_totals *totals) {
    double used = 0, offered = 0;
    for (size_t i = 0; i < totals->stage_count; i++) {
        used += totals->stages[i].lanes_used;
        offered += totals->stages[i].lanes_offered;
    }
    return ratio(used, offered);
}

static void add_percent(table *rows, double share) {
    if (isnan(share)) {
        table_cell(rows, "-");
    } else {
        table_cell(rows, "%.1f%%", 100 * share);
    }
}

static void add_number(table *rows, double value) {
    table_cell(rows, "%s", isnan(value) ? "-" : three_digits(value).text);
}

static void add_stage_line(table *rows, const stage_totals *totals, const char *name,
                           double seconds) {
    table_cell(rows, "  %s", name);
    table_cell(rows, "%s", duration_text(seconds / (double)totals->frames).text);
    add_percent(rows, seconds / totals->whole);
}

static void print_stages(const case_profile *self, FILE *to) {
    const stage_totals *totals = &self->stages;
    fprintf(to, "%s, size %s, %s, %d thread%s\n", excerpt_of(self->subject->name).text,
            with_commas(self->size).text, self->backend, self->threads,
            self->threads == 1 ? "" : "s");
    table *rows = table_new("lr");
    table_row(rows, (const char *[]){"  stage", "a frame", "share", "lane occupancy",
                                     self->threads > 1 ? "load balance" : NULL, NULL});
    for (size_t i = 0; i <= totals->stage_count; i++) {
        const bool last = i == totals->stage_count;
        const stage_total *stage = &totals->stages[last ? 0 : i];
        add_stage_line(rows, totals, last ? "all stages" : stage->name,
                       last ? stages_sum(totals) : stage->seconds);
        add_percent(rows,
                    last ? lane_occupancy(totals) : ratio(stage->lanes_used, stage->lanes_offered));
        if (self->threads > 1) {
            add_percent(rows, last ? balance(self, totals->busy, totals->busiest)
                                   : balance(self, stage->busy, stage->busiest));
        }
        table_end_row(rows);
    }
    add_stage_line(rows, totals, "measured whole", totals->whole);
    table_end_row(rows);
    table_print(rows, to);
    table_free(rows);
    if (self->threads > 1) {
        fprintf(to, "  Serial fraction: %.1f%% of the frame has only one thread at work.\n",
                100 * serial_fraction(self));
    }
    fprintf(to, "  Without instrumentation the mean frame takes %s.\n\n",
            duration_text(self->times.mean).text);
}

static table *new_case_table(const char *const *headings) {
    table *rows = table_new("lrlr");
    table_cell(rows, "case");
    table_cell(rows, "size");
    table_cell(rows, "backend");
    table_cell(rows, "threads");
    table_row(rows, headings);
    return rows;
}

static void add_case_cells(table *rows, const case_profile *self) {
    table_cell(rows, "%s", self->subject->name);
    table_cell(rows, "%s", with_commas(self->size).text);
    table_cell(rows, "%s", self->backend);
    table_cell(rows, "%d", self->threads);
}

static void print_frame_times(const case_profile *all, size_t count, FILE *to) {
    fputs("Frame times, without instrumentation. A kernel's frame is one call.\n", to);
    table *rows = new_case_table(
        (const char *[]){"frames", "median", "99th percentile", "worst", "speed-up", NULL});
    for (const case_profile *each = all; each < all + count; each++) {
        add_case_cells(rows, each);
        table_cell(rows, "%s", with_commas(each->frames).text);
        table_cell(rows, "%s", duration_text(each->times.median).text);
        table_cell(rows, "%s", duration_text(each->times.percentile_99).text);
        table_cell(rows, "%s", duration_text(each->times.worst).text);
        if (!isnan(speed_up(all, each))) {
            table_cell(rows, "%.2f×", speed_up(all, each));
        }
        table_end_row(rows);
    }
    table_print(rows, to);
    table_free(rows);
}

static void print_counters(const case_profile *all, size_t count, FILE *to) {
    if (all->no_counters.message[0]) {
        fprintf(to, "\nHardware counters are not available: %s.\n", all->no_counters.message);
        return;
    }
    fputs("\nHardware counters for an item, over all threads, in user mode.\n", to);
    table *rows = new_case_table((const char *[]){"cycles", "instructions", "branch misses",
                                                  "cache misses", "instructions a cycle", NULL});
    for (const case_profile *each = all; each < all + count; each++) {
        add_case_cells(rows, each);
        for (size_t kind = 0; kind < HARDWARE_COUNTERS; kind++) {
            add_number(rows, each->counted[kind]);
        }
        add_number(rows, ratio(each->counted[INSTRUCTIONS], each->counted[CYCLES]));
        table_end_row(rows);
    }
    table_print(rows, to);
    table_free(rows);
}

void print_profiles(const case_profile *all, size_t count, FILE *to) {
    for (size_t i = 0; i < count; i++) {
        if (all[i].stages.frames > 0) {
            print_stages(&all[i], to);
        }
    }
    print_frame_times(all, count, to);
    print_counters(all, count, to);
}

// NULL for a NAN, which "o?" packs as null.
static json_t *number(double value) { return json_real(value); }

static json_t *stages_json(const case_profile *self) {
    const stage_totals *totals = &self->stages;
    json_t *stages = json_array();
    for (size_t i = 0; i < totals->stage_count; i++) {
        const stage_total *stage = &totals->stages[i];
        json_array_append_new(
            stages, json_pack("{ss so? so? so? so?}", "name", stage->name, "seconds",
                              number(ratio(stage->seconds, (double)totals->frames)), "share",
                              number(ratio(stage->seconds, totals->whole)), "lane_occupancy",
                              number(ratio(stage->lanes_used, stage->lanes_offered)),
                              "load_balance", number(balance(self, stage->busy, stage->busiest))));
    }
    return json_pack("{so so? so? so? so?}", "stages", stages, "whole",
                     number(ratio(totals->whole, (double)totals->frames)), "lane_occupancy",
                     number(lane_occupancy(totals)), "load_balance",
                     number(balance(self, totals->busy, totals->busiest)), "serial_fraction",
                     number(serial_fraction(self)));
}

json_t *profiles_json(const case_profile *all, size_t count) {
    json_t *list = json_array();
    for (const case_profile *each = all; each < all + count; each++) {
        json_t *counted = each->no_counters.message[0] ? NULL : json_object();
        for (size_t kind = 0; counted && kind < HARDWARE_COUNTERS; kind++) {
            json_object_set_new(counted, hardware_counters[kind].name, number(each->counted[kind]));
        }
        const frame_times times = each->times;
        json_t *json = json_pack(
            "{ss sI ss si sI s{sf sf sf sf} so? so?}", "case", each->subject->name, "size",
            (json_int_t)each->size, "backend", each->backend, "threads", each->threads, "frames",
            (json_int_t)each->frames, "frame_seconds", "median", times.median, "percentile_99",
            times.percentile_99, "worst", times.worst, "mean", times.mean, "speed_up",
            number(speed_up(all, each)), "counters", counted);
        json_object_update_new(json, stages_json(each));
        json_array_append_new(list, json);
    }
    return list;
}
