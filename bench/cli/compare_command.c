#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "bench/compare/executables.h"
#include "bench/compare/files.h"
#include "bench/compare/output.h"
#include "scenes/base/allocate.h"
#include "scenes/files/output_file.h"

static struct {
    char *threshold, *budget, *metric, *format;
    char *copies[FORMAT_JSON + 1]; // files to write as well, by format
    char **changes, **slowdowns;
    int side_by_side;
} given;

static const struct poptOption options[] = {
    {"threshold", 0, POPT_ARG_STRING, &given.threshold, 0,
     "The smallest slowdown that counts (default 2)", "PERCENT"},
    {"budget", 0, POPT_ARG_STRING, &given.budget, 0,
     "Stop measuring after this long (default 55, or 600 for instructions)", "SECONDS"},
    {"metric", 0, POPT_ARG_STRING, &given.metric, 0,
     "time (default), or instructions as counted by Callgrind", "NAME"},
    {"allow-change", 0, POPT_ARG_ARGV, &given.changes, 0,
     "Cases whose results were changed, or that were removed, on purpose", "LIST"},
    {"allow-slowdown", 0, POPT_ARG_ARGV, &given.slowdowns, 0,
     "Cases that were made slower on purpose", "LIST"},
    {"side-by-side", 0, POPT_ARG_NONE, &given.side_by_side, 0,
     "Show the times without judging them, even from different machines", NULL},
    {"format", 0, POPT_ARG_STRING, &given.format, 0, "table (default), markdown or json", "NAME"},
    {"out", 0, POPT_ARG_STRING, &given.copies[FORMAT_JSON], 0, "Also write JSON to a file", "FILE"},
    {"markdown", 0, POPT_ARG_STRING, &given.copies[FORMAT_MARKDOWN], 0,
     "Also write Markdown to a file", "FILE"},
    SELECTOR_OPTIONS,
    POPT_TABLEEND};

// By its first bytes, as result files on some file systems carry the executable bit.
static bool is_program(const char *path) {
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rb") : NULL;
    char start[5] = "";
    if (file) {
        start[fread(start, 1, sizeof start - 1, file)] = '\0';
        fclose(file);
    }
    return strcmp(start, "\177ELF") == 0 || strncmp(start, "#!", 2) == 0;
}

static bool check_copy(const comparison *self, const char *option, const char *path, failure *why) {
    return option_output(option, path, self->paths, SIDES, why) &&
           check_output_path(&given_selectors, option, path, why);
}

static bool check_copies(const comparison *self, failure *why) {
    const char *json = given.copies[FORMAT_JSON], *markdown = given.copies[FORMAT_MARKDOWN];
    if (is_same_output(json, markdown)) {
        return fail(why, "--out and --markdown are both %s; give each its own file", json);
    }
    return check_copy(self, "--out", json, why) && check_copy(self, "--markdown", markdown, why);
}

static bool write_copies(const comparison *self, exit_code code, failure *why) {
    for (output_format format = FORMAT_TABLE; format <= FORMAT_JSON; format++) {
        if (!given.copies[format]) {
            continue;
        }
        output_file *file = output_open(given.copies[format], why);
        if (!file) {
            return false;
        }
        print_comparison(self, code, format, output_stream(file));
        if (!output_commit(file, why)) {
            return false;
        }
    }
    return true;
}

static bool measure_programs(comparison *self, bool instructions, failure *why) {
    const char *typed[SIDES] = {self->paths[BASE], self->paths[HEAD]};
    char *paths[SIDES];
    for (pair_side side = BASE; side < SIDES; side++) {
        // A bare name must not be looked up in PATH, nor one with a dash taken for an option.
        paths[side] = format_text("%s%s", typed[side][0] == '/' ? "" : "./", typed[side]);
        self->paths[side] = paths[side];
    }
    const bool fine =
        list_executables(self, &given_selectors, why) &&
        (instructions ? count_instructions : time_executables)(self, &given_selectors, why);
    for (pair_side side = BASE; side < SIDES; side++) {
        self->paths[side] = typed[side];
        free(paths[side]);
    }
    return fine;
}

static bool measure(comparison *self, bool instructions, failure *why) {
    const bool programs = is_program(self->paths[BASE]);
    if (programs != is_program(self->paths[HEAD])) {
        const char *other = self->paths[programs ? HEAD : BASE];
        struct stat facts;
        return fail(why, "%s is an executable, but %s %s; give two executables or two result files",
                    self->paths[programs ? BASE : HEAD], other,
                    stat(other, &facts) == 0 ? "is not" : "does not exist");
    }
    if (programs) {
        return measure_programs(self, instructions, why);
    }
    const selectors *chosen = &given_selectors;
    if (instructions || chosen->scene || chosen->pairs || chosen->seed || chosen->tuning ||
        chosen->placement) {
        return fail(why,
                    "--metric instructions, --scene, --pairs, --seed, --tuning and --placement "
                    "need two executables, not result files");
    }
    return compare_files(self, chosen, why);
}

static exit_code compare(operands paths, failure *why) {
    const bool instructions = given.metric && strcasecmp(given.metric, "instructions") == 0;
    if (given.metric && !instructions && strcasecmp(given.metric, "time") != 0) {
        fail(why, "--metric is \"%s\"; it must be time or instructions", given.metric);
        return EXIT_BAD_INPUT;
    }
    comparison self = {.paths = {paths.words[BASE], paths.words[HEAD]},
                       .threshold = 0.02,
                       .budget = instructions ? 600 : 55,
                       .side_by_side = given.side_by_side,
                       .changes_declared = given.changes,
                       .slowdowns_declared = given.slowdowns};
    output_format format = FORMAT_TABLE;
    exit_code code = EXIT_BAD_INPUT;
    const double start = omp_get_wtime();
    if (option_percent("--threshold", given.threshold, &self.threshold, why) &&
        option_number("--budget", given.budget, 0.01, 86400, &self.budget, why) &&
        option_format(given.format, &format, why) && check_copies(&self, why) &&
        measure(&self, instructions, why)) {
        self.seconds = omp_get_wtime() - start;
        code = comparison_judge(&self);
        const bool piped = is_standard_output(given.copies[FORMAT_JSON]) ||
                           is_standard_output(given.copies[FORMAT_MARKDOWN]);
        print_comparison(&self, code, format, piped ? stderr : stdout);
        explain_comparison(&self, why);
        code = write_copies(&self, code, why) ? code : EXIT_BAD_INPUT;
    }
    comparison_free(&self);
    return code;
}

const command compare_command = {
    .name = "compare",
    .summary = "Look for slowdowns and changed results between two executables or result files",
    .usage = "BASE HEAD",
    .details =
        "Two executables are timed in turn on one core, which shows changes of a few percent.\n"
        "By default each case runs on one thread, at the middle one of its sizes.\n"
        "Two result files, or two folders of shards, show only gross changes.\n\n"
        "Exit codes: 0 fine; 1 a regression; 2 bad usage or input; 3 results differ;\n"
        "4 too noisy or too incomplete to tell.",
    .example = "hitbench compare old/hitbench build/release/hitbench --filter sweep/\n"
               "hitbench compare monday.json friday.json --format markdown",
    .min_operands = 2,
    .max_operands = 2,
    .options = options,
    .run = compare,
};
