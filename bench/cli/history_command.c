#include <stdint.h>

#include "bench/cli/command.h"
#include "bench/cli/row_filter.h"
#include "bench/history/history.h"
#include "bench/report/format.h"

static char *given_threshold, *given_format;

static const struct poptOption options[] = {
    {"threshold", 0, POPT_ARG_STRING, &given_threshold, 0,
     "The smallest step to report (default 5)", "PERCENT"},
    {"format", 0, POPT_ARG_STRING, &given_format, 0, "table (default), markdown or json", "NAME"},
    {"filter", 0, POPT_ARG_STRING, &given_selectors.filter, 0, "Only the cases whose name matches",
     "REGEX"},
    POPT_TABLEEND};

static const char *commit_of(const history_run *run) {
    const char *commit = run->results.context.commit;
    return commit[0] ? commit : "unknown";
}

static json_t *run_json(const history_run *run) {
    const result_context *context = &run->results.context;
    return json_pack("{so so so}", "commit", json_of_text(context->commit), "date",
                     json_of_text(context->date), "file", json_of_text(run->path));
}

static json_t *step_json(const history_series *series, change_point step) {
    const result_row *row = series->row;
    return json_pack("{so sI so si sf sf sf so so}", "case", json_of_text(row->case_name), "size",
                     (json_int_t)row->size, "backend", json_of_text(row->backend), "threads",
                     row->threads_asked, "before_ns", step.before, "after_ns", step.after, "ratio",
                     step.after / step.before, "last_before",
                     run_json(series->runs[step.index - 1]), "first_after",
                     run_json(series->runs[step.index]));
}

static void add_step(table *rows, const history_series *series, change_point step) {
    const result_row *row = series->row;
    const history_run *run = series->runs[step.index];
    table_cell(rows, "%s", row->case_name);
    table_cell(rows, "%s", with_commas(row->size).text);
    table_cell(rows, "%s", row->backend);
    table_cell(rows, "%d", row->threads_asked);
    table_row(rows, (const char *[]){three_digits(step.before).text, three_digits(step.after).text,
                                     change_text(step.after / step.before).text, commit_of(run),
                                     run->path, NULL});
}

// Adds the machine's steps to both, so that either can be printed.
static void collect_steps(const history_machine *machine, const row_filter *filter, table *rows,
                          json_t *steps) {
    for (size_t i = 0; i < machine->series_count; i++) {
        const history_series *series = &machine->series[i];
        for (size_t j = 0; j < series->step_count && row_filter_passes(filter, series->row); j++) {
            add_step(rows, series, series->steps[j]);
            json_array_append_new(steps, step_json(series, series->steps[j]));
        }
    }
}

static json_t *report_machine(const history_machine *machine, const row_filter *filter,
                              output_format format) {
    const char *name = machine->runs->results.context.machine;
    table *rows = table_new("lrlrrrrl");
    table_row(rows, (const char *[]){"case", "size", "backend", "threads", "ns before", "ns after",
                                     "step", "at commit", "file", NULL});
    json_t *steps = json_array();
    collect_steps(machine, filter, rows, steps);
    const size_t count = json_array_size(steps);
    if (format != FORMAT_JSON) {
        print_sentence(format, stdout, "%s: %zu run%s, %zu rows, %zu step%s%s", name,
                       machine->run_count, machine->run_count == 1 ? "" : "s",
                       machine->series_count, count, count == 1 ? "" : "s",
                       machine->run_count < FEWEST_TIMES ? " (too few runs to show any)" : "");
    }
    if (format != FORMAT_JSON && count > 0) {
        print_and_free_table(rows, format, stdout);
    } else {
        table_free(rows);
    }
    return json_pack("{so sI so}", "machine", json_of_text(name), "runs",
                     (json_int_t)machine->run_count, "steps", steps);
}

static void report(const history *found, const row_filter *filter, output_format format) {
    json_t *machines = json_array();
    for (size_t i = 0; i < found->machine_count; i++) {
        json_array_append_new(machines, report_machine(&found->machines[i], filter, format));
    }
    if (format == FORMAT_JSON) {
        print_and_free_json(json_pack("{si sO sI}", "hitbench_history", 1, "machines", machines,
                                      "emulated_runs", (json_int_t)found->emulated_count),
                            stdout);
    } else if (found->emulated_count > 0) {
        print_sentence(format, stdout, "Emulated runs left out: %zu", found->emulated_count);
    }
    json_decref(machines);
}

static bool check_filter_matches(const history *found, const row_filter *filter, failure *why) {
    for (const history_run *run = found->runs; run < found->runs + found->run_count; run++) {
        for (size_t i = 0; i < run->results.row_count; i++) {
            if (row_filter_passes(filter, &run->results.rows[i])) {
                return true;
            }
        }
    }
    return fail(why, "--filter \"%s\" matches no case in the result files", given_selectors.filter);
}

static void warn_of_missing_shards(const history *found) {
    for (const history_run *run = found->runs; run < found->runs + found->run_count; run++) {
        if (run->results.missing_shards > 0) {
            warn_user("the run of %s lacks %d of its %d shards", run->path,
                      run->results.missing_shards, run->results.context.shard_count);
        }
    }
}

static exit_code show_history(operands paths, failure *why) {
    double smallest_step = DEFAULT_SMALLEST_STEP;
    output_format format = FORMAT_TABLE;
    row_filter *filter = NULL;
    history found = {0};
    const bool fine = option_percent("--threshold", given_threshold, &smallest_step, why) &&
                      option_format(given_format, &format, why) &&
                      (filter = row_filter_new(&given_selectors, why)) &&
                      history_read(paths.words, paths.count, smallest_step, &found, why) &&
                      check_filter_matches(&found, filter, why);
    if (fine) {
        warn_of_missing_shards(&found);
        report(&found, filter, format);
    }
    history_free(&found);
    row_filter_free(filter);
    return fine ? EXIT_FINE : EXIT_BAD_INPUT;
}

const command history_command = {
    .name = "history",
    .summary = "Find the commits at which times stepped, in a folder of result files",
    .usage = "DIR",
    .details =
        "Each machine's runs are put in the order of their commits. A step is reported once\n"
        "the new level has lasted for two runs.",
    .example = "hitbench history nightly/ --threshold 10",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = options,
    .run = show_history,
};
