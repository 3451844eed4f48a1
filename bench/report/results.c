#include "bench/report/results.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/measure/statistics.h"
#include "scenes/base/allocate.h"
#include "scenes/files/fields.h"

void results_free(results *self) {
    for (size_t i = 0; i < self->row_count; i++) {
        free(self->rows[i].samples);
    }
    free(self->rows);
    json_decref(self->places);
    json_decref(self->context.json);
    *self = (results){0};
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

// `least` stands in for a number that is absent or out of range.
static int64_t whole_at(const json_t *object, const char *key, int64_t least, int64_t most) {
    const field at = root_field(json_object_get(object, key), NULL);
    int64_t number = least;
    return read_integer(at, least, most, &number, &(failure){""}) ? number : least;
}

static bool has_shard(const results *self, int shard) {
    return self->shards_seen[(shard - 1) / 64] >> (shard - 1) % 64 & 1;
}

// A name that somebody gave the machine is kept, but cannot make unlike processors look alike.
static void name_machine(json_t *context) {
    char *facts = format_text("%s, %s, %lld CPUs", text_at(context, "processor"),
                              text_at(context, "architecture"),
                              (long long)whole_at(context, "num_cpus", 0, INT64_MAX));
    const char *given = text_at(context, "machine");
    if (!strstr(given, facts)) {
        json_object_set_new(context, "machine",
                            given[0] ? json_sprintf("%s (%s)", facts, given) : json_string(facts));
    }
    free(facts);
}

void results_set_context(results *self, json_t *context) {
    if (json_object_get(context, "architecture")) {
        name_machine(context);
    }
    json_decref(self->context.json);
    self->context = (result_context){
        .json = context,
        .date = text_at(context, "date"),
        .commit = text_at(context, "commit"),
        .processor = text_at(context, "processor"),
        .compiler = text_at(context, "compiler"),
        .machine = text_at(context, "machine"),
        .commit_time = whole_at(context, "commit_time", 0, INT64_MAX),
        .seed = (uint64_t)whole_at(context, "seed", 0, INT64_MAX),
        .emulated = json_is_true(json_object_get(context, "emulated")),
        .shard = (int)whole_at(context, "shard", 1, MAX_SHARDS),
        .shard_count = (int)whole_at(context, "shard_count", 1, MAX_SHARDS),
    };
    const int place = self->context.shard - 1;
    memset(self->shards_seen, 0, sizeof self->shards_seen);
    self->shards_seen[place / 64] = UINT64_C(1) << place % 64;
    self->missing_shards = self->context.shard_count - 1;
}

// Room doubles whenever the count reaches a power of two, so no capacity need be kept.
static void *with_room_for_another(void *items, size_t count, size_t item_bytes) {
    return count & (count - 1) ? items : reallocate(items, count ? 2 * count : 1, item_bytes);
}

result_row *results_add_row(results *self, const result_row *row) {
    const result_row copy = *row; // it may lie in the array that is about to move
    self->rows = with_room_for_another(self->rows, self->row_count, sizeof *self->rows);
    self->rows[self->row_count] = copy;
    self->places = self->places ? self->places : allocated(json_object());
    json_object_set_new_nocheck(self->places, result_row_name(&copy).text,
                                json_integer((json_int_t)self->row_count));
    return &self->rows[self->row_count++];
}

void result_add_sample(result_row *row, result_sample sample) {
    row->samples = with_room_for_another(row->samples, row->sample_count, sizeof sample);
    row->samples[row->sample_count++] = sample;
}

void result_add_figure(result_row *row, const char *name, double value) {
    if (row->figure_count < MAX_RESULT_FIGURES && isfinite(value)) {
        result_figure *added = &row->figures[row->figure_count++];
        snprintf(added->name, sizeof added->name, "%s", name);
        added->value = value;
    }
}

const result_row *results_find(const results *self, const result_row *like) {
    const json_t *place = json_object_get(self->places, result_row_name(like).text);
    return place ? &self->rows[json_integer_value(place)] : NULL;
}

bool result_failed_verification(const result_row *row) {
    return strncmp(row->error, FAILED_VERIFICATION, strlen(FAILED_VERIFICATION)) == 0;
}

result_name result_row_name(const result_row *row) {
    result_name name;
    snprintf(name.text, sizeof name.text, "%s/%zu/%s/threads:%d", row->case_name, row->size,
             row->backend, row->threads_asked);
    return name;
}

// The median of the iterations' distances from `centre`.
static double median_distance(const result_row *row, double centre) {
    double *distances = allocate(row->sample_count, sizeof *distances);
    for (size_t i = 0; i < row->sample_count; i++) {
        distances[i] = fabs(row->samples[i].real_ns - centre);
    }
    const double median = median_of(distances, row->sample_count);
    free(distances);
    return median;
}

double result_ns_per_item(const result_row *row) {
    return row->sample_count ? median_distance(row, 0) / row->items : 0;
}

double result_noise(const result_row *row) {
    const double to_standard_deviation = 1.4826;
    const double median = row->sample_count ? median_distance(row, 0) : 0;
    return median > 0 ? to_standard_deviation * median_distance(row, median) / median : 0;
}

const double *result_figure_value(const result_row *row, const char *name) {
    for (size_t i = 0; i < row->figure_count; i++) {
        if (strcmp(row->figures[i].name, name) == 0) {
            return &row->figures[i].value;
        }
    }
    return NULL;
}

static bool check_next_shard(const results *self, const results *other, failure *why) {
    const result_context *ours = &self->context, *theirs = &other->context;
    if (ours->shard_count == 1 || theirs->shard_count == 1) {
        return fail(why, "only the shards of one run (run --shard I/N) can be read together");
    }
    static const char *const shared[] = {"shard_count", "commit", "seed", "machine", "selection"};
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++) {
        const json_t *a = json_object_get(ours->json, shared[i]);
        const json_t *b = json_object_get(theirs->json, shared[i]);
        if (a != b && !json_equal(a, b)) {
            return fail(why, "it is a shard of another run: its %s differs", shared[i]);
        }
    }
    return !has_shard(self, theirs->shard) ||
           fail(why, "shard %d/%d is given twice", theirs->shard, theirs->shard_count);
}

bool results_is_next_shard(const results *self, const results *other) {
    failure ignored;
    return check_next_shard(self, other, &ignored);
}

static void merge_warnings(json_t *context, const json_t *other) {
    json_t *ours = json_object_get(context, "warnings");
    const json_t *theirs = json_object_get(other, "warnings");
    const size_t known = json_array_size(ours), most = 32;
    for (size_t i = 0; i < json_array_size(theirs) && json_array_size(ours) < most; i++) {
        size_t at = 0;
        while (at < known && !json_equal(json_array_get(ours, at), json_array_get(theirs, i))) {
            at++;
        }
        if (at == known) {
            json_array_append(ours, json_array_get(theirs, i));
        }
    }
}

bool results_merge(results *self, results *other, failure *why) {
    if (!self->context.json) {
        *self = *other;
        *other = (results){0};
        return true;
    }
    const bool belongs = check_next_shard(self, other, why);
    if (belongs) {
        for (size_t i = 0; i < other->row_count; i++) {
            results_add_row(self, &other->rows[i]);
        }
        other->row_count = 0;
        self->missing_shards = self->context.shard_count;
        for (size_t i = 0; i < MAX_SHARDS / 64; i++) {
            self->shards_seen[i] |= other->shards_seen[i];
            self->missing_shards -= __builtin_popcountll(self->shards_seen[i]);
        }
        merge_warnings(self->context.json, other->context.json);
    }
    results_free(other);
    return belongs;
}
