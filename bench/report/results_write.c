#include "bench/report/results.h"

#include "scenes/base/allocate.h"
#include "scenes/files/output_file.h"

static json_t *identity_json(const result_row *row) {
    return allocated(json_pack("{ss ss sI ss si si}", "name", result_row_name(row).text, "case",
                               row->case_name, "size", (json_int_t)row->size, "backend",
                               row->backend, "threads", row->threads, "threads_asked",
                               row->threads_asked));
}

static json_t *repetition_json(const result_row *row, size_t index) {
    const result_sample sample = row->samples[index];
    json_t *json = identity_json(row);
    json_object_update_new(
        json, json_pack("{ss ss sI sI sI sf sf ss sf sf ss sb}", "run_name",
                        result_row_name(row).text, "run_type", "iteration", "repetitions",
                        (json_int_t)row->sample_count, "repetition_index", (json_int_t)index,
                        "iterations", (json_int_t)sample.iterations, "real_time", sample.real_ns,
                        "cpu_time", sample.cpu_ns, "time_unit", "ns", "items_per_second",
                        row->items / sample.real_ns * 1e9, "items", row->items, "digest",
                        row->digest, "peer", row->peer));
    for (size_t i = 0; i < row->figure_count; i++) {
        json_object_set_new(json, row->figures[i].name, json_real(row->figures[i].value));
    }
    return json;
}

static json_t *failure_json(const result_row *row) {
    json_t *json = identity_json(row);
    json_t *message = json_string(row->error); // NULL if it was cut in mid-character
    json_object_set_new(json, "peer", json_boolean(row->peer));
    json_object_set_new(json, "error_occurred", json_true());
    json_object_set_new(json, "error_message", message ? message : json_string("failed"));
    return json;
}

// A row a line keeps the file small, and fit for grep and diff.
static void write_row(json_t *row, size_t *written, FILE *to) {
    fputs((*written)++ ? ",\n  " : "\n  ", to);
    json_dumpf(row, to, JSON_COMPACT | JSON_REAL_PRECISION(10));
    json_decref(row);
}

bool results_write(const results *self, const char *path, failure *why) {
    output_file *file = output_open(path, why);
    if (!file) {
        return false;
    }
    FILE *to = output_stream(file);
    json_t *context = allocated(json_pack("{si}", "format_version", RESULTS_VERSION));
    json_object_update_missing(context, self->context.json);
    fputs("{\"context\": ", to);
    json_dumpf(context, to, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    json_decref(context);

    size_t repetitions = 0, failures = 0;
    fputs(",\n\"benchmarks\": [", to);
    for (size_t i = 0; i < self->row_count; i++) {
        for (size_t j = 0; j < self->rows[i].sample_count; j++) {
            write_row(repetition_json(&self->rows[i], j), &repetitions, to);
        }
    }
    // Kept apart, since Google Benchmark's compare.py shows a failed row as 100% faster.
    fputs("\n],\n\"failures\": [", to);
    for (size_t i = 0; i < self->row_count; i++) {
        if (self->rows[i].sample_count == 0) {
            write_row(failure_json(&self->rows[i]), &failures, to);
        }
    }
    fputs(failures ? "\n]}\n" : "]}\n", to);
    return output_commit(file, why);
}
