#include "bench/compare/remote.h"

#include <errno.h>
#include <math.h>
#include <omp.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/compare/protocol.h"
#include "scenes/base/allocate.h"
#include "scenes/files/input_file.h"

static const double GREETING_SECONDS = 20;

struct remote {
    pid_t process;  // 0 once it has been waited for
    int channel;    // its standard input and output
    int complaints; // its standard error, kept in memory
    double deadline;
    int protocol;
    char *line;
    size_t capacity;
    json_t *reply;
};

static int end_process(remote *self) {
    int status = 0;
    if (self->process) {
        kill(self->process, SIGKILL);
        waitpid(self->process, &status, 0);
        self->process = 0;
    }
    return status;
}

static bool explain_end(remote *self, failure *why) {
    const int status = end_process(self);
    char said[400] = "";
    const ssize_t length = pread(self->complaints, said, sizeof said - 1, 0);
    said[strcspn(said, "\n")] = '\0';
    const char *colon = length > 0 ? ": " : "";
    if (WIFSIGNALED(status)) {
        return fail(why, "it died (%s)%s%s", strsignal(WTERMSIG(status)), colon, said);
    }
    return fail(why, "it exited with status %d%s%s", WEXITSTATUS(status), colon, said);
}

static bool receive(remote *self, double deadline, failure *why) {
    size_t length = 0;
    while (length == 0 || (self->line[length - 1] != '\n' && length < MEBIBYTES(16))) {
        struct pollfd waiting = {.fd = self->channel, .events = POLLIN};
        const double milliseconds = fmin(fmax(deadline - omp_get_wtime(), 0) * 1e3 + 1, INT32_MAX);
        if (poll(&waiting, 1, (int)milliseconds) == 0) {
            end_process(self);
            return fail(why, "it did not answer in time");
        }
        self->line = reserve(self->line, &self->capacity, length + 4096, 1);
        const ssize_t got = read(self->channel, self->line + length, self->capacity - length);
        if (got <= 0) {
            return explain_end(self, why);
        }
        length += (size_t)got;
    }
    json_decref(self->reply);
    self->reply = json_loadb(self->line, length, 0, NULL);
    return json_is_object(self->reply) || fail(why, "it answered with something other than JSON");
}

static bool spawn(remote *self, const char *const *words, failure *why) {
    int ends[2];
    self->complaints = memfd_create("stderr", MFD_CLOEXEC);
    if (self->complaints < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return fail(why, "cannot connect to it: %s", strerror(errno));
    }
    self->channel = ends[0];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, self->complaints, STDERR_FILENO);
    pid_t process = 0;
    const int error =
        posix_spawnp(&process, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    self->process = error ? 0 : process;
    return !error || fail(why, "cannot start %s: %s", words[0], strerror(error));
}

static bool agree_on_protocol(remote *self, failure *why) {
    int oldest = 0, newest = 0;
    if (!receive(self, fmin(self->deadline, omp_get_wtime() + GREETING_SECONDS), why)) {
        return fail_at(why, "it does not greet as a hitbench executable does");
    }
    if (json_unpack(self->reply, "{s[ii]}", PROTOCOL_KEY, &oldest, &newest) != 0) {
        return fail(why, "it does not greet as a hitbench executable does");
    }
    self->protocol = newest < NEWEST_PROTOCOL ? newest : NEWEST_PROTOCOL;
    return (self->protocol >= oldest && self->protocol >= OLDEST_PROTOCOL) ||
           fail(why, "it speaks protocols %d to %d and this hitbench %d to %d; it is too %s",
                oldest, newest, OLDEST_PROTOCOL, NEWEST_PROTOCOL,
                oldest > NEWEST_PROTOCOL ? "new, so run its own compare" : "old to compare with");
}

remote *remote_start(const char *const *words, double deadline, failure *why) {
    remote *self = allocate(1, sizeof *self);
    *self = (remote){.channel = -1, .complaints = -1, .deadline = deadline};
    if (!spawn(self, words, why) || !agree_on_protocol(self, why)) {
        remote_stop(self);
        return NULL;
    }
    return self;
}

void remote_set_deadline(remote *self, double deadline) { self->deadline = deadline; }

void remote_stop(remote *self) {
    if (self) {
        end_process(self);
        close(self->channel);
        close(self->complaints);
        json_decref(self->reply);
        free(self->line);
        free(self);
    }
}

json_t *remote_ask(remote *self, const char *question, json_t *request, failure *why) {
    json_object_update_new(request,
                           json_pack("{si ss}", PROTOCOL_KEY, self->protocol, "ask", question));
    char *text = allocated(json_dumps(request, JSON_COMPACT));
    const size_t length = strlen(text);
    text[length] = '\n';
    send(self->channel, text, length + 1, MSG_NOSIGNAL); // a failure shows as a missing reply
    free(text);
    json_decref(request);
    if (!receive(self, self->deadline, why)) {
        return NULL;
    }
    const char *error = json_string_value(json_object_get(self->reply, "error"));
    if (error) {
        fail(why, "%s", error);
        return NULL;
    }
    return self->reply;
}
