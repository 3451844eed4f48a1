#include "bench/history/history.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "scenes/base/allocate.h"
#include "scenes/base/text.h"

typedef struct reader {
    history *into;
    size_t capacity, files_found;
    json_t *seen; // has a key for each file's device and inode
} reader;

// A shard joins the latest run that lacks it.
static bool add_run(history *self, size_t *capacity, const char *path, failure *why) {
    results found = {0};
    if (!results_read_file(path, &found, why)) {
        return false;
    }
    for (size_t i = self->run_count; i-- > 0;) {
        if (results_is_next_shard(&self->runs[i].results, &found)) {
            return results_merge(&self->runs[i].results, &found, why) || fail_at(why, "%s", path);
        }
    }
    self->runs = reserve(self->runs, capacity, self->run_count + 1, sizeof *self->runs);
    self->runs[self->run_count++] = (history_run){found, allocated(strdup(path))};
    return true;
}

// A file that is reached twice, as through a link named latest.json, counts once: a repeated spike
// would be a step.
static bool add_file(reader *self, const FTSENT *file, failure *why) {
    char identity[48];
    snprintf(identity, sizeof identity, "%ju:%ju", (uintmax_t)file->fts_statp->st_dev,
             (uintmax_t)file->fts_statp->st_ino);
    self->files_found++;
    if (json_object_get(self->seen, identity)) {
        return true;
    }
    json_object_set_new(self->seen, identity, json_true());
    return add_run(self->into, &self->capacity, file->fts_path, why);
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static bool add_tree(reader *self, const char *path, failure *why) {
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, by_name);
    if (!tree) {
        return fail(why, "cannot read \"%s\": %s", path, strerror(errno));
    }
    const size_t found_before = self->files_found;
    bool fine = true;
    for (FTSENT *entry = NULL; fine && (entry = fts_read(tree));) {
        const bool named = entry->fts_level == FTS_ROOTLEVEL;
        if (!named && entry->fts_name[0] == '.') {
            fts_set(tree, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS) {
            fine = fail(why, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
        } else if (!S_ISDIR(entry->fts_statp->st_mode) &&
                   (named || has_suffix(entry->fts_name, ".json"))) {
            fine = add_file(self, entry, why);
        }
    }
    fts_close(tree);
    return fine &&
           (self->files_found > found_before || fail(why, "%s holds no .json result files", path));
}

static int by_machine_and_age(const void *left, const void *right) {
    const history_run *a = left, *b = right;
    const result_context *x = &a->results.context, *y = &b->results.context;
    const int keys[] = {x->emulated - y->emulated, strcmp(x->machine, y->machine),
                        (x->commit_time > y->commit_time) - (x->commit_time < y->commit_time),
                        strcmp(x->date, y->date)};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (keys[i]) {
            return keys[i];
        }
    }
    return strverscmp(a->path, b->path);
}

static void collect_series(history_machine *machine) {
    json_t *places = json_object(); // from a row's name to the index of its series
    size_t capacity = 0;
    for (const history_run *run = machine->runs; run < machine->runs + machine->run_count; run++) {
        for (size_t i = 0; i < run->results.row_count; i++) {
            const result_row *row = &run->results.rows[i];
            const double time = result_ns_per_item(row);
            if (!(time > 0)) {
                continue;
            }
            const result_name name = result_row_name(row);
            const json_t *place = json_object_get(places, name.text);
            const size_t index = place ? (size_t)json_integer_value(place) : machine->series_count;
            if (index == machine->series_count) {
                json_object_set_new_nocheck(places, name.text, json_integer((json_int_t)index));
                machine->series = reserve(machine->series, &capacity, ++machine->series_count,
                                          sizeof *machine->series);
                machine->series[index] = (history_series){.row = row};
            }
            history_series *series = &machine->series[index];
            series->count++;
            series->runs = reallocate(series->runs, series->count, sizeof(history_run *));
            series->times = reallocate(series->times, series->count, sizeof *series->times);
            series->runs[series->count - 1] = run;
            series->times[series->count - 1] = time;
        }
    }
    json_decref(places);
}

static void sort_into_machines(history *self) {
    qsort(self->runs, self->run_count, sizeof *self->runs, by_machine_and_age);
    self->machines = allocate(self->run_count, sizeof *self->machines);
    for (size_t i = 0; i < self->run_count; i++) {
        const result_context *context = &self->runs[i].results.context;
        if (context->emulated) {
            self->emulated_count++;
            continue;
        }
        if (i == 0 || strcmp(context->machine, self->runs[i - 1].results.context.machine) != 0) {
            self->machines[self->machine_count++].runs = &self->runs[i];
        }
        self->machines[self->machine_count - 1].run_count++;
    }
}

bool history_read(const char *const *paths, size_t count, double smallest_step, history *self,
                  failure *why) {
    *self = (history){0};
    reader files = {.into = self, .seen = allocated(json_object())};
    bool fine = true;
    for (size_t i = 0; fine && i < count; i++) {
        fine = add_tree(&files, paths[i], why);
    }
    json_decref(files.seen);
    if (!fine) {
        history_free(self);
        return false;
    }
    sort_into_machines(self);
    for (size_t i = 0; i < self->machine_count; i++) {
        history_machine *machine = &self->machines[i];
        collect_series(machine);
        for (size_t j = 0; j < machine->series_count; j++) {
            history_series *series = &machine->series[j];
            series->steps = allocate(series->count / 2, sizeof *series->steps);
            series->step_count = find_change_points(series->times, series->count, smallest_step,
                                                    machine->series_count, series->steps);
        }
    }
    return true;
}

void history_free(history *self) {
    for (size_t i = 0; i < self->machine_count; i++) {
        for (size_t j = 0; j < self->machines[i].series_count; j++) {
            history_series *series = &self->machines[i].series[j];
            free(series->runs);
            free(series->times);
            free(series->steps);
        }
        free(self->machines[i].series);
    }
    for (size_t i = 0; i < self->run_count; i++) {
        results_free(&self->runs[i].results);
        free(self->runs[i].path);
    }
    free(self->machines);
    free(self->runs);
    *self = (history){0};
}
