#include "bench/report/results.h"

#include <hitbench/tuning.h>

#include <ctype.h>
#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"
#include "scenes/files/fields.h"
#include "scenes/files/input_file.h"
#include "scenes/files/json_text.h"

enum { MAX_FILE_MEBIBYTES = 512 };

static bool read_text(field at, char *text, size_t room, failure *why) {
    const char *found = "";
    if (!read_string(at, &found, why)) {
        return false;
    }
    return (size_t)snprintf(text, room, "%s", found) < room ||
           must_be(at, why, "shorter than %zu bytes", room);
}

static void lower_case(char *text) {
    for (; *text; text++) {
        *text = (char)tolower((unsigned char)*text);
    }
}

static bool require_all(const field *object, const char *const *keys, failure *why) {
    while (*keys && require(member(object, *keys), why)) {
        keys++;
    }
    return !*keys;
}

static bool read_identity(const field *at, result_row *row, failure *why) {
    static const char *const keys[] = {"case", "size", "backend", "threads", NULL};
    int64_t size = 0, threads = 0, asked = 0;
    const bool fine = require_all(at, keys, why) &&
                      read_text(member(at, "case"), row->case_name, sizeof row->case_name, why) &&
                      read_text(member(at, "backend"), row->backend, sizeof row->backend, why) &&
                      read_text(member(at, "digest"), row->digest, sizeof row->digest, why) &&
                      read_integer(member(at, "size"), 1, INT64_C(1) << 48, &size, why) &&
                      read_integer(member(at, "threads"), 1, HIT_MAX_THREADS, &threads, why) &&
                      read_integer(member(at, "threads_asked"), 1, HIT_MAX_THREADS, &asked, why) &&
                      read_bool(member(at, "peer"), &row->peer, why);
    lower_case(row->backend);
    lower_case(row->digest);
    row->size = (size_t)size;
    row->threads = (int)threads;
    row->threads_asked = (int)(asked ? asked : threads);
    return fine;
}

static bool read_sample(const field *at, result_sample *sample, double *items, failure *why) {
    static const char *const keys[] = {"iterations", "real_time", "cpu_time", "time_unit", NULL};
    static const char *const units[] = {"ns", "us", "ms", "s", NULL};
    static const double ns_in_unit[] = {1, 1e3, 1e6, 1e9};
    int unit = 0;
    if (!require_all(at, keys, why) ||
        !read_integer(member(at, "iterations"), 1, INT64_MAX, &sample->iterations, why) ||
        !read_double(member(at, "real_time"), 1e-15, 1e18, &sample->real_ns, why) ||
        !read_double(member(at, "cpu_time"), 0, 1e18, &sample->cpu_ns, why) ||
        !read_choice(member(at, "time_unit"), units, &unit, why) ||
        !read_double(member(at, "items"), 1, 1e18, items, why)) {
        return false;
    }
    sample->real_ns *= ns_in_unit[unit];
    sample->cpu_ns *= ns_in_unit[unit];
    return true;
}

// Every number that is not one of the layout's own is a figure, like a Google Benchmark counter.
static void read_figures(json_t *json, result_row *row) {
    static const char *const not_figures[] = {"size",
                                              "threads",
                                              "threads_asked",
                                              "repetitions",
                                              "repetition_index",
                                              "items",
                                              "iterations",
                                              "real_time",
                                              "cpu_time",
                                              "items_per_second",
                                              "family_index",
                                              "per_family_instance_index",
                                              NULL};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(json, key, value) {
        const char *const *known = not_figures;
        while (*known && strcmp(*known, key) != 0) {
            known++;
        }
        if (!*known && json_is_number(value) && strlen(key) < sizeof row->figures->name) {
            result_add_figure(row, key, json_number_value(value));
        }
    }
}

static result_row *find_or_add(results *self, const result_row *row, json_t *json) {
    const result_row *known = results_find(self, row);
    if (known) {
        return &self->rows[known - self->rows];
    }
    result_row *added = results_add_row(self, row);
    read_figures(json, added);
    return added;
}

static bool read_row(results *self, field at, failure *why) {
    const char *run_type = "iteration", *error = "";
    bool failed = false;
    if (!read_object(at, NULL, why) || !read_string(member(&at, "run_type"), &run_type, why) ||
        !read_bool(member(&at, "error_occurred"), &failed, why) ||
        !read_string(member(&at, "error_message"), &error, why)) {
        return false;
    }
    if (strcmp(run_type, "aggregate") == 0) {
        return true;
    }
    result_row found = {0};
    result_sample sample = {0};
    if (!read_identity(&at, &found, why)) {
        return false;
    }
    found.items = (double)found.size;
    if (!failed && !read_sample(&at, &sample, &found.items, why)) {
        return false;
    }
    result_row *row = find_or_add(self, &found, at.value);
    if (!failed && !row->error[0] && strcmp(row->digest, found.digest) != 0) {
        failed = true;
        row->digest[0] = '\0';
        error = FAILED_VERIFICATION ": its repetitions have different digests";
    }
    if (failed) {
        snprintf(row->error, sizeof row->error, "%s", error[0] ? error : "failed");
        row->sample_count = 0;
    } else if (!row->error[0]) {
        result_add_sample(row, sample);
    }
    return true;
}

static bool read_rows(results *self, field rows, failure *why) {
    size_t count = 0;
    bool fine = read_array(rows, SIZE_MAX, &count, why);
    for (size_t i = 0; fine && i < count; i++) {
        fine = read_row(self, element(&rows, i), why);
    }
    return fine;
}

static bool read_context(const field *root, results *self, failure *why) {
    const field context = member(root, "context");
    const bool is_google_benchmarks =
        json_is_object(context.value) && json_is_array(json_object_get(root->value, "benchmarks"));
    if (!json_object_get(context.value, "format_version")) {
        return fail(why, "%s is a foreign file, not a hitbench result file: %s", root->key,
                    is_google_benchmarks ? "it is another program's Google Benchmark output"
                                         : "it has no context.format_version");
    }
    int version = 0;
    int64_t shard = 1, shard_count = 1;
    bool emulated = false;
    if (!read_version(member(&context, "format_version"), RESULTS_VERSION, &version, why) ||
        !read_bool(member(&context, "emulated"), &emulated, why) ||
        !read_integer(member(&context, "shard_count"), 1, MAX_SHARDS, &shard_count, why) ||
        !read_integer(member(&context, "shard"), 1, shard_count, &shard, why)) {
        return false;
    }
    json_object_set_new(context.value, "shard", json_integer(shard));
    json_object_set_new(context.value, "shard_count", json_integer(shard_count));
    results_set_context(self, json_incref(context.value));
    return true;
}

static json_t *parse_results(const char *name, file_bytes file, failure *why) {
    const char *first = file.bytes + byte_order_mark_size(file.bytes, file.size);
    first += strspn(first, " \t\r\n");
    if (first == file.bytes + file.size) {
        fail(why, "%s is empty; hitbench run --out FILE writes a result file", name);
        return NULL;
    }
    if (*first != '{' && !looks_like_utf16(file.bytes, file.size)) {
        fail(why, "%s is a foreign file, not a hitbench result file: it is no JSON object", name);
        return NULL;
    }
    json_t *json = parse_json(name, file.bytes, file.size, why);
    if (!json && *first == '{' && check_json_parts(file.bytes, file.size, &(failure){""})) {
        json_error_t error;
        const size_t rest = file.size - (size_t)(first - file.bytes);
        json_decref(json_loadb(first, rest, JSON_REJECT_DUPLICATES, &error));
        const bool ends_early = json_error_code(&error) == json_error_premature_end_of_input ||
                                (size_t)error.position >= rest;
        fail_at(why, "%s is %s", name, ends_early ? "truncated" : "damaged or foreign");
    }
    return json;
}

bool results_read_file(const char *path, results *self, failure *why) {
    *self = (results){0};
    file_bytes file;
    if (!read_file(path, MEBIBYTES(MAX_FILE_MEBIBYTES), &file, why)) {
        return false;
    }
    json_t *json = parse_results(input_name(path), file, why);
    free(file.bytes);
    const field root = root_field(json, input_name(path));
    const bool fine = json && read_context(&root, self, why) &&
                      require(member(&root, "benchmarks"), why) &&
                      read_rows(self, member(&root, "benchmarks"), why) &&
                      read_rows(self, member(&root, "failures"), why) &&
                      (self->row_count > 0 || fail(why, "%s is empty: it has no rows", root.key));
    json_decref(json);
    if (!fine) {
        results_free(self);
    }
    return fine;
}

static bool add_file(const char *path, results *self, failure *why) {
    results shard;
    return results_read_file(path, &shard, why) &&
           (results_merge(self, &shard, why) || fail_at(why, "%s", path));
}

static int is_json_file(const struct dirent *entry) {
    return fnmatch("*.json", entry->d_name, FNM_CASEFOLD | FNM_PERIOD) == 0;
}

static bool add_file_or_folder(const char *path, results *self, failure *why) {
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_json_file, versionsort);
    if (count < 0) {
        return add_file(path, self, why);
    }
    bool fine = count > 0 || fail(why, "%s is a folder with no .json files", path);
    for (int i = 0; i < count; i++) {
        char *file = format_text("%s/%s", path, entries[i]->d_name);
        fine = fine && add_file(file, self, why);
        free(file);
        free(entries[i]);
    }
    free(entries);
    return fine;
}

bool results_read(const char *const *paths, size_t count, results *self, failure *why) {
    *self = (results){0};
    for (size_t i = 0; i < count; i++) {
        if (!add_file_or_folder(paths[i], self, why)) {
            results_free(self);
            return false;
        }
    }
    return true;
}
