#include <math.h>

#include "bench/cli/command.h"
#include "bench/cli/selectors.h"
#include "bench/measure/conditions.h"
#include "bench/measure/topology.h"
#include "bench/report/format.h"
#include "bench/tune/search.h"
#include "scenes/files/output_file.h"

static selectors chosen;
static char *given_out, *given_budget, *given_threads;

static const struct poptOption options[] = {
    {"out", 0, POPT_ARG_STRING, &given_out, 0, "Where to write the settings (default tuning.json)",
     "FILE"},
    {"budget", 0, POPT_ARG_STRING, &given_budget, 0, "Stop searching after this long (default 60)",
     "SECONDS"},
    {"threads", 0, POPT_ARG_STRING, &given_threads, 0, "Use at most this many threads", "N"},
    {"filter", 0, POPT_ARG_STRING, &chosen.filter, 0, "Tune only on the cases whose name matches",
     "REGEX"},
    {"size", 0, POPT_ARG_ARGV, &chosen.sizes, 0, "Tune at these sizes, with commas between",
     "LIST"},
    {"scene", 0, POPT_ARG_STRING, &chosen.scene, 0, "Tune on your own scene", "FILE"},
    {"seed", 0, POPT_ARG_STRING, &chosen.seed, 0, "The workloads' seed", "N"},
    POPT_TABLEEND};

static void add_family(table *rows, const tuning_found *found, hit_family family) {
    const hit_tuning *tuning = &found->settings.tuning;
    const size_t from = hit_tuning_threads_from(tuning, family);
    const estimate change = found->change[family];
    table_cell(rows, "%s", hit_family_name(family));
    table_cell(rows, "%s", hit_backend_name(hit_tuning_backend(tuning, family)));
    const bool threaded = tuning->threads > 1 && from < THREADS_NEVER;
    table_cell(rows, "%s", threaded ? with_commas(from).text : "never");
    if (isinf(change.margin)) {
        table_cell(rows, "not measured");
    } else {
        table_cell(rows, "%.2f", exp(change.centre));
        table_cell(rows, "%.2f to %.2f", exp(change.centre - change.margin),
                   exp(change.centre + change.margin));
    }
    table_end_row(rows);
}

static void print_findings(const tuning_found *found, FILE *to) {
    const hit_tuning *tuning = &found->settings.tuning;
    table *rows = table_new("llr");
    table_row(rows, (const char *[]){"family", "backend", "threads from", "time / default's",
                                     "interval", NULL});
    for (hit_family family = 0; family < HIT_FAMILY_COUNT; family++) {
        add_family(rows, found, family);
    }
    print_and_free_table(rows, FORMAT_TABLE, to);
    fprintf(to, "Threads: %d, placed %s. Chunk: %s. Cell scale: %g.\n", tuning->threads,
            placement_words(found->settings.placement).text,
            tuning->chunk ? with_commas(tuning->chunk).text : "an even share",
            tuning->cell_scale != 0 ? (double)tuning->cell_scale : 1.0);
    if (found->cut_short) {
        warn_user("the budget was too short to try every setting; those keep their defaults");
    }
}

static bool write_settings(const tuning_file *settings, const char *path, failure *why) {
    output_file *file = output_open(path, why);
    if (file) {
        print_and_free_json(tuning_file_json(settings, this_topology()->processor),
                            output_stream(file));
    }
    return file && output_commit(file, why);
}

static exit_code search_and_write(const plan *work, int threads, double budget, const char *path,
                                  failure *why) {
    fprintf(stderr, "Tuning for at most %g s\n", budget);
    arena *ring = arena_new(time_case_slice);
    const tuning_found found = search_settings(ring, work, threads, budget);
    *why = *arena_problem(ring);
    const exit_code trouble = arena_saw_difference(ring)  ? EXIT_DIFFERENT
                              : arena_saw_bad_input(ring) ? EXIT_BAD_INPUT
                                                          : EXIT_UNDECIDED;
    arena_free(ring);
    if (why->message[0]) {
        return trouble;
    }
    print_findings(&found, is_standard_output(path) ? stderr : stdout);
    if (!write_settings(&found.settings, path, why)) {
        return EXIT_BAD_INPUT;
    }
    if (!is_standard_output(path)) {
        print_sentence(FORMAT_TABLE, stderr, "Wrote %s; pass it to --tuning", path);
    }
    return EXIT_FINE;
}

static exit_code tune(operands given, failure *why) {
    (void)given;
    const char *path = given_out ? given_out : "tuning.json";
    double budget = 60;
    uint64_t threads = HIT_MAX_THREADS;
    if (!option_number("--budget", given_budget, 0.01, 86400, &budget, why) ||
        !option_whole("--threads", given_threads, 1, HIT_MAX_THREADS, &threads, why) ||
        !check_output_path(&chosen, "--out", path, why)) {
        return EXIT_BAD_INPUT;
    }
    plan *work = plan_from_selectors(&chosen, why);
    if (!work) {
        return EXIT_BAD_INPUT;
    }
    json_t *warnings = condition_warnings(work->placement, 1);
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        warn_user("%s", json_string_value(json_array_get(warnings, i)));
    }
    json_decref(warnings);
    const exit_code code =
        search_and_write(work, threads_within_limits((int)threads), budget, path, why);
    plan_destroy(work);
    return code;
}

const command tune_command = {
    .name = "tune",
    .summary = "Search for this machine's fastest settings, and write them to a file",
    .details = "It tries backends, threads, their placement, chunks and the broad phase's cells.\n"
               "A setting changes only if it gives the same results and wins on two seeds.",
    .example = "hitbench tune --out tuning.json\n"
               "hitbench run --tuning tuning.json",
    .options = options,
    .run = tune,
};
