#include "bench/report/page/survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backend_list.h"
#include "bench/cases/catalogue.h"
#include "scenes/base/allocate.h"

#define HEADLINE_SIZE 65536.0

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

const timing *setting_timing(const setting *self, const char *backend) {
    for (size_t i = 0; self && i < self->count; i++) {
        if (strcmp(self->timings[i].row->backend, backend) == 0) {
            return &self->timings[i];
        }
    }
    return NULL;
}

double setting_ns(const setting *self, const char *backend) {
    const timing *found = setting_timing(self, backend);
    return found ? found->ns : 0;
}

const timing *setting_fastest(const setting *self, bool peer) {
    const timing *fastest = NULL;
    for (size_t i = 0; self && i < self->count; i++) {
        const timing *each = &self->timings[i];
        if (each->row->peer == peer && (!fastest || each->ns < fastest->ns)) {
            fastest = each;
        }
    }
    return fastest;
}

static int by_size_and_threads(const void *left, const void *right) {
    const setting *a = left, *b = right;
    return a->size != b->size ? ORDER(a->size, b->size) : ORDER(a->threads, b->threads);
}

const setting *case_setting(const survey_case *self, size_t size, int threads) {
    const setting wanted = {.size = size, .threads = threads};
    return self ? bsearch(&wanted, self->settings, self->count, sizeof wanted, by_size_and_threads)
                : NULL;
}

static size_t catalogue_order(const char *name) {
    size_t order = 0;
    while (catalogue_at(order) && strcmp(catalogue_at(order)->name, name) != 0) {
        order++;
    }
    return order;
}

static int by_case(const void *name, const void *element) {
    const char *other = ((const survey_case *)element)->name;
    const size_t a = catalogue_order(name), b = catalogue_order(other);
    return a != b ? ORDER(a, b) : strcmp(name, other);
}

const survey_case *survey_find(const survey *self, const char *case_name) {
    return bsearch(case_name, self->cases, self->case_count, sizeof *self->cases, by_case);
}

static double distance_from_headline(const setting *self) {
    return fabs(log((double)self->size / HEADLINE_SIZE));
}

static const setting *headline_of(const survey_case *self, bool with_peer) {
    const setting *best = NULL;
    for (const setting *each = self->settings; each < self->settings + self->count; each++) {
        if (with_peer && !(setting_fastest(each, true) && setting_fastest(each, false))) {
            continue;
        }
        if (!best || each->threads < best->threads ||
            (each->threads == best->threads &&
             distance_from_headline(each) < distance_from_headline(best))) {
            best = each;
        }
    }
    return best;
}

const setting *case_peer_headline(const survey_case *self) { return headline_of(self, true); }

const char *case_short_name(const survey_case *self) {
    const char *slash = strchr(self->name, '/');
    return slash ? slash + 1 : self->name;
}

// Narrowest first, and last those that this version does not know.
static size_t backend_order(const char *name) {
    static const char *const known[] = {EVERY_BACKEND_NAME};
    size_t order = 0;
    while (order < sizeof known / sizeof *known && strcmp(known[order], name) != 0) {
        order++;
    }
    return order;
}

static void note_backend(survey *self, const char *name) {
    size_t place = 0;
    while (place < self->backend_count && strcmp(self->backends[place], name) != 0) {
        place++;
    }
    if (place < self->backend_count || place == MAX_SURVEY_BACKENDS) {
        return;
    }
    for (self->backend_count++;
         place > 0 && backend_order(name) < backend_order(self->backends[place - 1]); place--) {
        self->backends[place] = self->backends[place - 1];
    }
    self->backends[place] = name;
}

static void collect_timings(survey *self) {
    size_t capacity = 0;
    for (size_t age = 0; age < self->run_count; age++) {
        const results *run = &self->runs[self->run_count - 1 - age].results;
        for (const result_row *row = run->rows; row < run->rows + run->row_count; row++) {
            const double ns = result_ns_per_item(row);
            if (!(ns > 0)) {
                continue;
            }
            self->timings =
                reserve(self->timings, &capacity, self->timing_count + 1, sizeof *self->timings);
            self->timings[self->timing_count++] =
                (timing){row, ns, catalogue_order(row->case_name), age};
            if (!row->peer) {
                note_backend(self, row->backend);
            }
        }
    }
}

static int by_row_then_age(const void *left, const void *right) {
    const timing *a = left, *b = right;
    const int keys[] = {
        ORDER(a->case_order, b->case_order), strcmp(a->row->case_name, b->row->case_name),
        ORDER(a->row->size, b->row->size), ORDER(a->row->threads_asked, b->row->threads_asked),
        strcmp(a->row->backend, b->row->backend)};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (keys[i]) {
            return keys[i];
        }
    }
    return ORDER(a->age, b->age);
}

static void group_into_settings(survey *self) {
    self->settings = allocate(self->timing_count, sizeof *self->settings);
    setting *last = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < self->timing_count; i++) {
        const result_row *row = self->timings[i].row;
        if (!last || last->size != row->size || last->threads != row->threads_asked ||
            strcmp(last->case_name, row->case_name) != 0) {
            last = &self->settings[self->setting_count++];
            *last =
                (setting){row->case_name, row->size, row->threads_asked, self->timings + kept, 0};
        } else if (strcmp(self->timings[kept - 1].row->backend, row->backend) == 0) {
            continue; // an older timing of the same row
        }
        self->timings[kept++] = self->timings[i];
        last->count++;
    }
    self->timing_count = kept;
}

static void group_into_cases(survey *self) {
    self->cases = allocate(self->setting_count, sizeof *self->cases);
    survey_case *last = NULL;
    for (size_t i = 0; i < self->setting_count; i++) {
        const setting *each = &self->settings[i];
        if (!last || strcmp(last->name, each->case_name) != 0) {
            last = &self->cases[self->case_count++];
            *last = (survey_case){.name = each->case_name, .settings = each};
        }
        last->count++;
    }
    for (size_t i = 0; i < self->case_count; i++) {
        self->cases[i].headline = headline_of(&self->cases[i], false);
    }
}

static void group_into_families(survey *self) {
    self->families = allocate(self->case_count, sizeof *self->families);
    survey_family *last = NULL;
    for (size_t i = 0; i < self->case_count; i++) {
        const survey_case *each = &self->cases[i];
        const int length = (int)(case_short_name(each) - each->name);
        survey_family family = {.name = "other kernels", .cases = each};
        if (length > 0) {
            snprintf(family.name, sizeof family.name, "%.*s", length - 1, each->name);
        }
        if (!last || strcmp(last->name, family.name) != 0) {
            last = &self->families[self->family_count++];
            *last = family;
        }
        last->count++;
    }
}

static void rank_backends(survey *self) {
    double log_sums[MAX_SURVEY_BACKENDS] = {0};
    for (size_t i = 0; i < self->case_count; i++) {
        double ns[MAX_SURVEY_BACKENDS] = {0};
        bool on_all = self->backend_count > 0;
        for (size_t j = 0; j < self->backend_count; j++) {
            ns[j] = setting_ns(self->cases[i].headline, self->backends[j]);
            on_all = on_all && ns[j] > 0;
        }
        for (size_t j = 0; on_all && j < self->backend_count; j++) {
            log_sums[j] += log(ns[0] / ns[j]);
        }
        self->ranked_count += on_all;
    }
    for (size_t j = 0; self->ranked_count > 0 && j < self->backend_count; j++) {
        self->speed_ups[j] = exp(log_sums[j] / (double)self->ranked_count);
        if (self->speed_ups[j] > self->speed_ups[self->fastest]) {
            self->fastest = j;
        }
    }
}

survey survey_create(const history_run *runs, size_t count) {
    survey self = {.context = &runs[count - 1].results.context, .run_count = 1};
    for (self.runs = &runs[count - 1]; self.runs > runs; self.runs--, self.run_count++) {
        const result_context *older = &self.runs[-1].results.context;
        if (strcmp(older->commit, self.context->commit) != 0 ||
            strcmp(older->compiler, self.context->compiler) != 0) {
            break;
        }
    }
    collect_timings(&self);
    if (self.timings) {
        qsort(self.timings, self.timing_count, sizeof *self.timings, by_row_then_age);
    }
    group_into_settings(&self);
    group_into_cases(&self);
    group_into_families(&self);
    rank_backends(&self);
    return self;
}

void survey_free(survey *self) {
    free(self->timings);
    free(self->settings);
    free(self->cases);
    free(self->families);
}
