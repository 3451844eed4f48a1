#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenes/files/output_file.h"
#include "tests/cli/program.h"

static output_file *start_writing(const char *name, const char *text) {
    failure why;
    output_file *file = output_open(scratch_path(name), &why);
    assert_non_null(file);
    fputs(text, output_stream(file));
    fflush(output_stream(file));
    return file;
}

static void assert_settled_as(const char *name, const char *text) {
    glob_t drafts;
    assert_int_equal(glob(scratch_path(".[!.]*"), 0, NULL, &drafts), GLOB_NOMATCH);
    assert_string_equal(scratch_read(name), text);
}

static void the_old_file_stays_until_the_commit(void **state) {
    (void)state;
    failure why;
    const char *path = scratch_write("kept", "old");
    assert_int_equal(chmod(path, 0640), 0);
    assert_true(output_check(path, &why));
    output_discard(start_writing("kept", "abandoned"));
    assert_settled_as("kept", "old");

    output_file *file = start_writing("kept", "new");
    assert_string_equal(scratch_read("kept"), "old");
    assert_true(output_commit(file, &why));
    assert_settled_as("kept", "new");
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, 0640);
}

static void a_link_is_followed(void **state) {
    (void)state;
    failure why;
    assert_int_equal(symlink("target", scratch_path("link")), 0);
    assert_true(output_commit(start_writing("link", "through"), &why));
    assert_settled_as("target", "through");
    assert_true(is_same_file(scratch_path("link"), scratch_path("target")));
    assert_false(is_same_file(scratch_path("link"), scratch_write("other", "through")));
}

static void unwritable_places_are_refused(void **state) {
    (void)state;
    failure why;
    assert_false(output_check(scratch_path("absent/file"), &why));
    assert_contains(why.message, "absent/file: cannot be written: there is no such folder");
    assert_false(output_check(scratch_path("."), &why));
    assert_contains(why.message, "Is a directory");
    assert_false(output_check("", &why));
}

static void a_full_disk_leaves_the_old_file(void **state) {
    (void)state;
    scratch_write("full", "old");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    failure why;
    const bool written = output_commit(start_writing("full", "more than fits"), &why);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_contains(why.message, "full: cannot be written: File too large");
    assert_settled_as("full", "old");
}

static void a_signal_leaves_the_old_file(void **state) {
    (void)state;
    scratch_write("stopped", "old");
    static const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        const pid_t child = fork();
        if (child == 0) {
            start_writing("stopped", "half");
            raise(signals[i]);
            _exit(0);
        }
        int status = 0;
        waitpid(child, &status, 0);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == signals[i]);
        assert_settled_as("stopped", "old");
    }
}

int main(void) {
    signal(SIGINT, SIG_DFL); // a shell starts background jobs with it ignored
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_old_file_stays_until_the_commit),
        cmocka_unit_test(a_link_is_followed),
        cmocka_unit_test(unwritable_places_are_refused),
        cmocka_unit_test(a_full_disk_leaves_the_old_file),
        cmocka_unit_test(a_signal_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
