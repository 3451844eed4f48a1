// A command is one file, cli/<name>_command.c, that defines `const command <name>_command`.
#pragma once

#include <hitbench/tuning.h>

#include <popt.h>
#include <stddef.h>
#include <stdint.h>

#include "command_list.h"
#include "scenes/base/failure.h"

typedef enum exit_code {
    EXIT_FINE,
    EXIT_REGRESSION,
    EXIT_BAD_INPUT,
    EXIT_DIFFERENT,
    EXIT_UNDECIDED, // too noisy or too incomplete to tell
} exit_code;

// The words of a command line that are not options.
typedef struct operands {
    const char *const *words;
    size_t count;
} operands;

typedef struct command {
    const char *name;
    const char *summary; // one line; NULL hides the command from the list
    const char *usage;   // its operands, such as "BASE HEAD"; NULL if it takes none
    const char *details; // optional paragraphs for --help
    const char *example; // whole command lines, one a line
    size_t min_operands, max_operands;

    // Points into the command's static variables, which are filled in before `run`. May be NULL.
    const struct poptOption *options;

    // A message left in `why` is printed to stderr, whatever the exit code.
    exit_code (*run)(operands given, failure *why);
} command;

#define DECLARE_COMMAND(name) extern const command name;
EACH_COMMAND(DECLARE_COMMAND)

// Finds the command that the words name, reads its options and runs it.
exit_code run_command_line(int argc, const char **argv);

// Read an option's value strictly, and name the option if it is wrong. Where `text` is NULL, as
// for a POPT_ARG_STRING that was not given, they succeed and leave `value` at its default.
bool option_whole(const char *option, const char *text, uint64_t least, uint64_t most,
                  uint64_t *value, failure *why);
bool option_number(const char *option, const char *text, double least, double most, double *value,
                   failure *why);
bool option_backend(const char *text, const hit_backend **backend, failure *why);

// Whether an option's file can be written, and is none of the inputs. Any of the paths may be NULL.
bool option_output(const char *option, const char *path, const char *const *inputs,
                   size_t input_count, failure *why);

// Prints "hitbench: warning: ..." to stderr.
__attribute__((format(printf, 1, 2))) void warn_user(const char *format, ...);
