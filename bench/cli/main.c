#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/cli/command.h"

static bool command_returned;

// The OpenMP runtime exits with 1 when it cannot start a thread, which would read as a regression.
static void correct_foreign_exit(int status, void *unused) {
    (void)unused;
    if (status == EXIT_REGRESSION && !command_returned) {
        fputs("hitbench: the system refused a thread or memory; try fewer --threads\n", stderr);
        _exit(EXIT_BAD_INPUT);
    }
}

int main(int argc, char **argv) {
    on_exit(correct_foreign_exit, NULL);
    const exit_code code = run_command_line(argc, (const char **)argv);
    command_returned = true;
    return (int)code;
}
