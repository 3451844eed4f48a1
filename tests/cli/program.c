#include "tests/cli/program.h"

#include <ftw.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "program_words.h"

static const char *const program_words[] = {PROGRAM_WORDS};
enum { PROGRAM_WORD_COUNT = sizeof program_words / sizeof *program_words };

const char *hitbench_path(void) { return program_words[PROGRAM_WORD_COUNT - 1]; }

bool hitbench_is_emulated(void) { return PROGRAM_WORD_COUNT > 1; }

static char *folder;
static char **kept;
static size_t kept_count;

static const char *keep(char *text) {
    kept = realloc(kept, (kept_count + 1) * sizeof *kept);
    assert_non_null(kept);
    return kept[kept_count++] = text;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void) { nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

const char *scratch_path(const char *name) {
    if (!folder) {
        const char *parent = getenv("TMPDIR");
        assert_true(asprintf(&folder, "%s/hitbench-XXXXXX", parent ? parent : P_tmpdir) > 0);
        assert_non_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    char *path = NULL;
    assert_true(asprintf(&path, "%s/%s", folder, name) > 0);
    return keep(path);
}

const char *scratch_write(const char *name, const char *text) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *scratch_read(const char *name) {
    FILE *file = fopen(scratch_path(name), "r");
    assert_non_null(file);
    char *text = NULL;
    size_t room = 0;
    const bool empty = getdelim(&text, &room, '\0', file) < 0;
    fclose(file);
    keep(text);
    return empty ? "" : text;
}

outcome run_in_child(void (*start)(const char **words), const char **words) {
    const char *inside = scratch_path(".");
    // LLVM's OpenMP puts a forked child back on the processors that its parent started with.
    cpu_set_t processors;
    assert_int_equal(sched_getaffinity(0, sizeof processors, &processors), 0);
    fflush(NULL);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        if (sched_setaffinity(0, sizeof processors, &processors) == 0 && chdir(inside) == 0 &&
            freopen("/dev/null", "r", stdin) && freopen(".stdout", "w", stdout) &&
            freopen(".stderr", "w", stderr)) {
            start(words);
        }
        _exit(127);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    const outcome result = {WEXITSTATUS(status), scratch_read(".stdout"), scratch_read(".stderr")};
    if (!WIFEXITED(status)) {
        fail_msg("hitbench died of signal %d:\n%s", WTERMSIG(status), result.err);
    }
    return result;
}

// The first word is the setting, or NULL.
static void start_program(const char **words) {
    if (!words[0] || putenv((char *)words[0]) == 0) {
        execvp(words[1], (char *const *)&words[1]);
    }
}

outcome run_hitbench_with(const char *setting, const char *const *arguments) {
    const char *words[1 + PROGRAM_WORD_COUNT + 64] = {setting, PROGRAM_WORDS};
    for (size_t i = 0; arguments[i]; i++) {
        assert_true(i < 63);
        words[1 + PROGRAM_WORD_COUNT + i] = arguments[i];
    }
    return run_in_child(start_program, words);
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) {
        fail_msg("expected \"%s\" in:\n%s", part, text);
    }
}

void assert_exit(outcome result, int exit_code) {
    if (result.exit_code != exit_code) {
        fail_msg("exit code %d, not %d:\n%s%s", result.exit_code, exit_code, result.err,
                 result.out);
    }
}

void assert_refused(outcome result, const char *part) {
    assert_exit(result, 2);
    assert_contains(result.err, part);
}
