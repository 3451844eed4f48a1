#include "bench/cli/command.h"

#include <hitbench/base.h>

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/base/text.h"
#include "scenes/files/output_file.h"

#define COMMAND_ADDRESS(name) &(name),
static const command *const commands[] = {EACH_COMMAND(COMMAND_ADDRESS) NULL};

static const char default_command[] = "run";

static void print_overview(void) {
    puts("hitbench verifies and times SIMD collision kernels for games.\n\n"
         "Usage: hitbench [COMMAND] [OPTION...]\n\n"
         "Commands (the default is run):");
    for (const command *const *each = commands; *each; each++) {
        if ((*each)->summary) {
            printf("  %-9s %s\n", (*each)->name, (*each)->summary);
        }
    }
    puts("\nExit codes: 0 fine; 1 a regression; 2 bad usage or input; 3 results differ;\n"
         "4 too noisy or too incomplete to tell.\n\n"
         "Example:\n"
         "  hitbench --filter sweep/ --size 65536\n"
         "  hitbench run --help\n"
         "  hitbench --version");
}

static void print_help(const command *self, poptContext parser) {
    if (self->summary) {
        printf("%s\n\n", self->summary);
    }
    poptPrintHelp(parser, stdout, 0);
    if (self->details) {
        printf("\n%s\n", self->details);
    }
    puts("\nExample:");
    for (const char *line = self->example; line && *line; line += *line == '\n') {
        const size_t length = strcspn(line, "\n");
        printf("  %.*s\n", (int)length, line);
        line += length;
    }
}

static const command *find_command(const char *name, failure *why) {
    for (const command *const *each = commands; *each; each++) {
        if (strcmp((*each)->name, name) == 0) {
            return *each;
        }
    }
    fail(why, "there is no command \"%s\"; hitbench --help lists them", name);
    return NULL;
}

static bool read_operands(const command *self, poptContext parser, operands *given, failure *why) {
    *given = (operands){.words = poptGetArgs(parser)};
    while (given->words && given->words[given->count]) {
        if (given->count == self->max_operands) {
            return fail(why, "%s did not expect \"%s\"; see hitbench %s --help", self->name,
                        given->words[given->count], self->name);
        }
        given->count++;
    }
    return given->count >= self->min_operands ||
           fail(why, "%s needs %s; see hitbench %s --help", self->name, self->usage, self->name);
}

// `argv` starts with the command's name, or with the program's.
static exit_code parse_and_run(const command *self, int argc, const char **argv, failure *why) {
    static const struct poptOption no_options[] = {POPT_TABLEEND};
    int wants_help = 0;
    const struct poptOption options[] = {
        {"help", 'h', POPT_ARG_NONE, &wants_help, 0, "Show this help", NULL},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)(self->options ? self->options : no_options), 0,
         NULL, NULL},
        POPT_TABLEEND};
    char usage[160];
    snprintf(usage, sizeof usage, "%s [OPTION...] %s", self->name, self->usage ? self->usage : "");
    argv[0] = "hitbench";
    poptContext parser = poptGetContext(NULL, argc, argv, options, POPT_CONTEXT_NO_EXEC);
    poptSetOtherOptionHelp(parser, usage);

    exit_code code = EXIT_BAD_INPUT;
    operands given;
    const int outcome = poptGetNextOpt(parser);
    if (wants_help) {
        print_help(self, parser);
        code = EXIT_FINE;
    } else if (outcome < -1) {
        fail(why, "%s: %s; see hitbench %s --help", poptBadOption(parser, 0), poptStrerror(outcome),
             self->name);
    } else if (read_operands(self, parser, &given, why)) {
        code = self->run(given, why);
    }
    poptFreeContext(parser);
    return code;
}

static exit_code dispatch(int argc, const char **argv, failure *why) {
    const char *first = argc > 1 ? argv[1] : "-";
    if (strcmp(first, "--version") == 0) {
        printf("hitbench %s\n", hit_version());
        return EXIT_FINE;
    }
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0) {
        if (argc > 2 && argv[2][0] != '-') {
            return dispatch(3, (const char *[]){argv[0], argv[2], "--help", NULL}, why);
        }
        print_overview();
        return EXIT_FINE;
    }
    const int named = first[0] != '-';
    const command *self = find_command(named ? first : default_command, why);
    return self ? parse_and_run(self, argc - named, argv + named, why) : EXIT_BAD_INPUT;
}

// Messages quote paths, options and names from files, so all of them are made safe here.
static void tell_user(const char *prefix, const char *message) {
    char *safe = safe_text(message);
    fprintf(stderr, "hitbench: %s%s\n", prefix, safe);
    free(safe);
}

exit_code run_command_line(int argc, const char **argv) {
    failure why = {""};
    exit_code code = dispatch(argc, argv, &why);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        failure lost;
        fail(&lost, "cannot write to standard output: %s", strerror(errno));
        tell_user("", lost.message);
        code = code == EXIT_FINE ? EXIT_BAD_INPUT : code;
    }
    if (why.message[0]) {
        tell_user("", why.message);
    }
    return code;
}

bool option_whole(const char *option, const char *text, uint64_t least, uint64_t most,
                  uint64_t *value, failure *why) {
    if (!text) {
        return true;
    }
    char *end = NULL;
    errno = 0;
    const uint64_t found = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end || errno || found < least || found > most) {
        return fail(why, "%s is \"%s\"; it must be a whole number from %" PRIu64 " to %" PRIu64,
                    option, text, least, most);
    }
    *value = found;
    return true;
}

bool option_number(const char *option, const char *text, double least, double most, double *value,
                   failure *why) {
    if (!text) {
        return true;
    }
    char *end = NULL;
    const double found = strtod(text, &end);
    if (end == text || *end || !(found >= least && found <= most)) {
        return fail(why, "%s is \"%s\"; it must be a number from %g to %g", option, text, least,
                    most);
    }
    *value = found;
    return true;
}

bool option_backend(const char *text, const hit_backend **backend, failure *why) {
    const hit_status status = text ? hit_backend_find(text, backend) : HIT_OK;
    if (status == HIT_OK) {
        return true;
    }
    fail(why, "--backend is \"%s\": %s; choose from", excerpt_of(text).text,
         hit_status_message(status));
    for (size_t i = 0; i < hit_backend_count(); i++) {
        const failure start = *why;
        fail(why, "%s%s %s", start.message, i ? "," : "", hit_backend_name(hit_backend_at(i)));
    }
    return false;
}

bool option_output(const char *option, const char *path, const char *const *inputs,
                   size_t input_count, failure *why) {
    for (size_t i = 0; path && i < input_count; i++) {
        if (inputs[i] && is_same_file(path, inputs[i])) {
            return fail(why, "%s %s would overwrite an input; name another file", option, path);
        }
    }
    return !path || output_check(path, why);
}

void warn_user(const char *format, ...) {
    failure warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    tell_user("warning: ", warning.message);
}
