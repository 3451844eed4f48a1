#include "scenes/files/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scenes/base/allocate.h"

struct output_file {
    FILE *stream;
    char *path;   // as the user gave it
    char *target; // what the draft will replace; NULL when writing in place
    struct draft *draft;
};

// Drafts are in static storage, where a signal handler on any thread can safely find them.
typedef struct draft {
    _Atomic pid_t owner; // zero when free; a forked child must leave its parent's drafts alone
    char path[PATH_MAX];
} draft;

enum { MAX_DRAFTS = 8, MAX_LINKS = 40 };
static draft drafts[MAX_DRAFTS];

static void remove_drafts(void) {
    for (size_t i = 0; i < MAX_DRAFTS; i++) {
        if (drafts[i].owner == getpid()) {
            unlink(drafts[i].path);
        }
    }
}

static void remove_drafts_and_stop(int number) {
    remove_drafts();
    signal(number, SIG_DFL);
    raise(number);
}

static void guard_drafts(void) {
    static bool guarded;
    if (guarded) {
        return;
    }
    guarded = true;
    atexit(remove_drafts);
    signal(SIGXFSZ, SIG_IGN); // a size limit then fails the write, as a full disk does
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        struct sigaction old;
        if (sigaction(endings[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL) {
            signal(endings[i], remove_drafts_and_stop);
        }
    }
}

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

// Unlike realpath, this also follows a link to a file that does not exist yet.
static char *follow_links(const char *path) {
    char *target = allocated(strdup(path));
    char link[PATH_MAX];
    for (int depth = 0; depth < MAX_LINKS; depth++) {
        const int length = (int)readlink(target, link, sizeof link);
        if (length <= 0) {
            break;
        }
        const int kept = link[0] == '/' ? 0 : folder_length(target);
        char *next = format_text("%.*s%.*s", kept, target, length, link);
        free(target);
        target = next;
    }
    return target;
}

// The draft lies beside its target, as a rename is atomic only within one file system.
static int create_draft(output_file *file) {
    static unsigned serial;
    draft *slot = drafts;
    while (slot->owner != 0) {
        if (++slot == drafts + MAX_DRAFTS) {
            errno = EMFILE;
            return -1;
        }
    }
    guard_drafts();
    int descriptor = -1;
    do {
        snprintf(slot->path, sizeof slot->path, "%.*s.hitbench-%d-%u.part",
                 folder_length(file->target), file->target, (int)getpid(), serial++);
        slot->owner = getpid();
        descriptor = open(slot->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
        slot->owner = descriptor < 0 ? 0 : getpid();
    } while (descriptor < 0 && errno == EEXIST);
    file->draft = descriptor < 0 ? NULL : slot;
    return descriptor;
}

static bool same_inode(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// The standard stream that the path names, or -1. Replacing the file behind /dev/stdout would lose
// whatever else has been written there.
static int standard_stream_at(const char *path) {
    struct stat named, stream;
    if (strcmp(path, "-") == 0) {
        return STDOUT_FILENO;
    }
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (stat(path, &named) == 0 && fstat(descriptor, &stream) == 0 &&
            same_inode(&named, &stream)) {
            return descriptor;
        }
    }
    return -1;
}

// Returns -1 with the cause in errno.
static int open_descriptor(output_file *file) {
    const int standard = standard_stream_at(file->path);
    if (standard >= 0) {
        fflush(stdout);
        return fcntl(standard, F_DUPFD_CLOEXEC, 0);
    }
    struct stat old;
    const bool exists = stat(file->path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        return open(file->path, O_WRONLY | O_CLOEXEC);
    }
    if (exists ? access(file->path, W_OK) != 0 : errno != ENOENT || !*file->path) {
        return -1;
    }
    file->target = follow_links(file->path);
    const int descriptor = create_draft(file);
    if (descriptor >= 0 && exists) {
        fchmod(descriptor, old.st_mode & ACCESSPERMS);
    }
    return descriptor;
}

static bool refuse(const char *path, int cause, failure *why) {
    return fail(why, "%s: cannot be written: %s", path,
                cause == ENOENT ? "there is no such folder" : strerror(cause));
}

output_file *output_open(const char *path, failure *why) {
    output_file *file = allocate(1, sizeof *file);
    file->path = allocated(strdup(path));
    const int descriptor = open_descriptor(file);
    if (descriptor < 0) {
        refuse(path, errno, why);
        output_discard(file);
        return NULL;
    }
    file->stream = allocated(fdopen(descriptor, "w"));
    return file;
}

bool output_check(const char *path, failure *why) {
    // Opening a pipe and closing it again would tell its reader that the data had ended.
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)) {
        return standard_stream_at(path) >= 0 || access(path, W_OK) == 0 || refuse(path, errno, why);
    }
    output_file *file = output_open(path, why);
    const bool opened = file != NULL;
    output_discard(file);
    return opened;
}

FILE *output_stream(const output_file *file) { return file->stream; }

bool output_commit(output_file *file, failure *why) {
    // A write that failed earlier has left its cause in errno, unless a later call replaced it.
    errno = errno ? errno : EIO;
    bool written = fflush(file->stream) == 0 && !ferror(file->stream);
    if (written && file->draft) {
        written = fsync(fileno(file->stream)) == 0 && rename(file->draft->path, file->target) == 0;
    }
    if (!written) {
        refuse(file->path, errno, why);
    }
    output_discard(file);
    return written;
}

void output_discard(output_file *file) {
    if (!file) {
        return;
    }
    if (file->stream) {
        fclose(file->stream);
    }
    if (file->draft) {
        unlink(file->draft->path);
        file->draft->owner = 0;
    }
    free(file->path);
    free(file->target);
    free(file);
}

bool is_same_file(const char *path, const char *other) {
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) && same_inode(&a, &b);
}

// The same for every spelling of a path, whether or not the file exists yet.
static char *full_path(const char *path) {
    const int length = folder_length(path);
    char *folder = format_text("%.*s.", length, path), *real = realpath(folder, NULL);
    char *full = format_text("%s/%s", real ? real : folder, path + length);
    free(folder);
    free(real);
    return full;
}

bool is_same_output(const char *path, const char *other) {
    if (!path || !other) {
        return false;
    }
    char *first = full_path(path), *second = full_path(other);
    const bool same = strcmp(first, second) == 0 || is_same_file(path, other);
    free(first);
    free(second);
    return same;
}

bool is_standard_output(const char *path) {
    return path && standard_stream_at(path) == STDOUT_FILENO;
}
