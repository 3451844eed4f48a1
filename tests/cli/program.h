// Runs the real hitbench executable, through the emulator in a cross build.
#pragma once

#include <stdbool.h>

#include "tests/test.h"

// The texts last until the test program ends.
typedef struct outcome {
    int exit_code;
    const char *out, *err;
} outcome;

// The program runs inside the scratch folder, so its files can go by their bare names.
#define run_hitbench(...) run_hitbench_with(NULL, (const char *[]){__VA_ARGS__, NULL})

// `setting` is NULL or one "NAME=value" for its environment. Death by a signal fails the test.
outcome run_hitbench_with(const char *setting, const char *const *arguments);

// The same for a function, called in a copy of this process. It must not return.
outcome run_in_child(void (*start)(const char **words), const char **words);

// The executable's path, and whether it needs an emulator to start.
const char *hitbench_path(void);
bool hitbench_is_emulated(void);

// Files in a folder that is removed when the test program ends. The first two return the path.
const char *scratch_path(const char *name);
const char *scratch_write(const char *name, const char *text);
const char *scratch_read(const char *name);

void assert_contains(const char *text, const char *part);

// Both show the program's messages when they fail. A refusal is exit code 2, with `part` on stderr.
void assert_exit(outcome result, int exit_code);
void assert_refused(outcome result, const char *part);
