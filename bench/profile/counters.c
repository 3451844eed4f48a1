#include "bench/profile/counters.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "scenes/base/allocate.h"

const counter_kind hardware_counters[HARDWARE_COUNTERS] = {
    [CYCLES] = {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    [INSTRUCTIONS] = {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    [BRANCH_MISSES] = {"branch_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    [CACHE_MISSES] = {"cache_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
};

struct counters {
    size_t kinds, threads;
    int *files; // each kind's for every thread; -1 where it is not offered
};

static int open_counter(counter_kind kind, pid_t thread) {
    struct perf_event_attr event = {
        .type = kind.type,
        .size = sizeof event,
        .config = kind.config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &event, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static void explain(int error, failure *why) {
    if (error == EACCES || error == EPERM) {
        fail(why, "the system forbids them: set kernel.perf_event_paranoid to 2 or less, and let a "
                  "container call perf_event_open");
    } else if (error == ENOENT || error == ENODEV || error == EOPNOTSUPP || error == ENOSYS) {
        fail(why, "the kernel offers none here, as is common in a virtual machine");
    } else {
        fail(why, "perf_event_open failed: %s", strerror(error));
    }
}

counters *counters_open(const counter_kind *kinds, size_t count, int threads, failure *why) {
    pid_t *members = allocate((size_t)threads, sizeof *members);
#pragma omp parallel num_threads(threads)
    members[omp_get_thread_num()] = gettid();

    counters *self = allocate(1, sizeof *self);
    *self = (counters){count, (size_t)threads, allocate(count * (size_t)threads, sizeof(int))};
    bool any = false;
    for (size_t i = 0; i < count * self->threads; i++) {
        const pid_t member = members[i % self->threads];
        self->files[i] = member ? open_counter(kinds[i / self->threads], member) : -1;
        any |= self->files[i] >= 0;
        if (i == 0 && !any) {
            explain(errno, why);
        }
    }
    free(members);
    if (!any) {
        counters_close(self);
        return NULL;
    }
    return self;
}

void counters_run(counters *self, bool running) {
    if (self) {
        prctl(running ? PR_TASK_PERF_EVENTS_ENABLE : PR_TASK_PERF_EVENTS_DISABLE, 0, 0, 0, 0);
    }
}

void counters_close(counters *self) {
    if (self) {
        for (size_t i = 0; i < self->kinds * self->threads; i++) {
            if (self->files[i] >= 0) {
                close(self->files[i]);
            }
        }
        free(self->files);
        free(self);
    }
}

double counters_total(const counters *self, size_t kind) {
    double total = 0;
    for (size_t thread = 0; self && thread < self->threads; thread++) {
        struct {
            uint64_t count, enabled, running;
        } found;
        if (read(self->files[kind * self->threads + thread], &found, sizeof found) !=
                sizeof found ||
            (found.enabled > 0 && found.running == 0)) {
            return NAN;
        }
        // With too few counters to go round, the kernel lets the kinds take turns.
        if (found.running > 0) {
            total += (double)found.count * (double)found.enabled / (double)found.running;
        }
    }
    return self ? total : NAN;
}
