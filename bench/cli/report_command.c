#include <strings.h>

#include "bench/cli/command.h"
#include "bench/report/csv.h"
#include "bench/report/page/page.h"
#include "scenes/base/text.h"
#include "scenes/files/output_file.h"

static char *out_path, *format_name;

static bool choose_format(bool *csv, failure *why) {
    if (!format_name) {
        *csv = out_path && has_suffix(out_path, ".csv");
        return true;
    }
    *csv = strcasecmp(format_name, "csv") == 0;
    return *csv || strcasecmp(format_name, "html") == 0 ||
           fail(why, "--format is \"%s\"; it must be html or csv", excerpt_of(format_name).text);
}

// A slip such as `--out *.json` must not cost a result file.
static bool spares_results(const char *path, failure *why) {
    return !has_suffix(path, ".json") ||
           fail(why, "--out is \"%s\", which names a result file; name a .html or .csv file", path);
}

static exit_code run_report(operands given, failure *why) {
    bool csv = false;
    if (!choose_format(&csv, why)) {
        return EXIT_BAD_INPUT;
    }
    const char *path = out_path ? out_path : csv ? "-" : "hitbench-results.html";
    history all;
    if (!spares_results(path, why) ||
        !option_output("--out", path, given.words, given.count, why) ||
        !history_read(given.words, given.count, DEFAULT_SMALLEST_STEP, &all, why)) {
        return EXIT_BAD_INPUT;
    }
    output_file *file = output_open(path, why);
    if (file) {
        (csv ? write_csv : write_page)(output_stream(file), &all);
    }
    history_free(&all);
    if (!file || !output_commit(file, why)) {
        return EXIT_BAD_INPUT;
    }
    if (!is_standard_output(path)) {
        fputs("Report: ", stdout);
        print_safely(stdout, path);
        fputc('\n', stdout);
    }
    return EXIT_FINE;
}

static const struct poptOption options[] = {
    {"out", 'o', POPT_ARG_STRING, &out_path, 0,
     "Where to write, or - for standard output (default: hitbench-results.html; for CSV, -)",
     "FILE"},
    {"format", 0, POPT_ARG_STRING, &format_name, 0,
     "html or csv (default: csv if FILE ends in .csv, else html)", "NAME"},
    POPT_TABLEEND};

const command report_command = {
    .name = "report",
    .summary = "Turn result files into one HTML page that works offline, or into CSV",
    .usage = "RESULTS...",
    .details =
        "RESULTS are result files, or folders of them; shards are taken together. The page\n"
        "leads with the newest run. Several machines are set side by side, and several runs\n"
        "of one machine give its history.",
    .example = "hitbench report hitbench-results.json --out report.html\n"
               "hitbench report nightly/ --out nightly.csv",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = options,
    .run = run_report,
};
