#include "bench/cli/command.h"

int main(int argc, char **argv) { return (int)run_command_line(argc, (const char **)argv); }
