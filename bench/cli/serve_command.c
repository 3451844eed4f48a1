// The far end of `compare`: runs the slices that it is asked for on standard input.
#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "bench/cli/command.h"
#include "bench/cli/selectors.h"
#include "bench/compare/protocol.h"
#include "bench/measure/paired.h"
#include "bench/report/run_context.h"
#include "scenes/base/text.h"

typedef struct server {
    plan *selected;      // NULL if the selectors were refused
    failure refusal;     // why they were
    const plan_job *job; // the open one, or NULL
    void *state;
    int bound_for, team; // the threads last asked for, and given
} server;

static json_t *list_rows(server *self, json_t *request, failure *why) {
    (void)request, (void)why;
    json_t *rows = json_array();
    for (size_t i = 0; i < self->selected->job_count; i++) {
        const plan_job *job = &self->selected->jobs[i];
        for (size_t j = 0; j < job->tuning_count; j++) {
            json_array_append_new(rows, json_pack("{ss sI ss si}", "case", job->subject->name,
                                                  "size", (json_int_t)job->input.size, "backend",
                                                  case_backend_name(job->subject, &job->tunings[j]),
                                                  "threads", job->tunings[j].threads));
        }
    }
    return json_pack("{so so}", "context", run_context_json(self->selected), "rows", rows);
}

static void bind_for(server *self, int threads) {
    if (threads != self->bound_for || threads > 1) {
        self->team = bind_team(self->selected->placement, threads);
        self->bound_for = threads;
    }
}

static void close_job(server *self) {
    if (self->job) {
        self->job->subject->methods->destroy(self->state);
        self->job = NULL;
    }
}

static json_t *open_job(server *self, json_t *request, failure *why) {
    close_job(self);
    const char *name = "";
    json_int_t size = 0;
    json_unpack(request, "{ss sI}", "case", &name, "size", &size);
    for (size_t i = 0; i < self->selected->job_count; i++) {
        const plan_job *job = &self->selected->jobs[i];
        if (strcmp(job->subject->name, name) == 0 && job->input.size == (size_t)size) {
            bind_for(self, job->input.threads);
            self->state = job->subject->methods->create(job->subject, &job->input, why);
            self->job = self->state ? job : NULL;
            return self->job ? json_object() : NULL;
        }
    }
    fail(why, "the case was not selected");
    return NULL;
}

// Finds the open job's tuning that the request names, and binds its team.
static const hit_tuning *prepare(server *self, json_t *request, failure *why) {
    const char *backend = "";
    int threads = 0;
    json_unpack(request, "{ss si}", "backend", &backend, "threads", &threads);
    for (size_t i = 0; self->job && i < self->job->tuning_count; i++) {
        const hit_tuning *tuning = &self->job->tunings[i];
        if (tuning->threads == threads &&
            strcmp(case_backend_name(self->job->subject, tuning), backend) == 0) {
            bind_for(self, threads);
            return tuning;
        }
    }
    fail(why, "no open case has that backend and thread count");
    return NULL;
}

static json_t *time_row(server *self, json_t *request, failure *why) {
    const json_int_t runs = json_integer_value(json_object_get(request, "runs"));
    const time_slice slice = {runs > 1 ? (size_t)runs : 1,
                              json_is_true(json_object_get(request, "warm_up"))};
    const hit_tuning *tuning = prepare(self, request, why);
    double seconds = 0;
    if (!tuning ||
        !time_case_slice(self->job->subject, self->state, tuning, slice, &seconds, why)) {
        return NULL;
    }
    return json_pack("{sf}", "seconds", seconds);
}

// Exported, so that Callgrind finds it in a stripped program too.
HIT_API hit_status hitbench_counted_run(const bench_case *subject, void *state,
                                        const hit_tuning *tuning);
__attribute__((noinline)) hit_status hitbench_counted_run(const bench_case *subject, void *state,
                                                          const hit_tuning *tuning) {
    const volatile hit_status status = subject->methods->run(state, tuning, NULL); // no tail call
    return status;
}

static json_t *count_row(server *self, json_t *request, failure *why) {
    const hit_tuning *tuning = prepare(self, request, why);
    if (!tuning) {
        return NULL;
    }
    // The first run pays for allocation and for the dynamic linker.
    const bench_case *subject = self->job->subject;
    if (!case_run_once(subject, self->state, tuning, NULL, why) ||
        !case_rewind(subject, self->state, tuning, why)) {
        return NULL;
    }
    // Called through a pointer, or the compiler may call a clone of another name.
    __typeof__(hitbench_counted_run) *const volatile counted_run = hitbench_counted_run;
    return case_status(counted_run(subject, self->state, tuning), why) ? json_object() : NULL;
}

static json_t *finish_row(server *self, json_t *request, failure *why) {
    (void)request;
    if (!self->job) {
        fail(why, "no case is open");
        return NULL;
    }
    const case_methods *methods = self->job->subject->methods;
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, methods->digest(self->state));
    json_t *reply = json_pack("{ss sI si}", "digest", digest, "items",
                              (json_int_t)methods->items(self->state), "team", self->team);
    if (methods->spoil) {
        methods->spoil(self->state);
    }
    return reply;
}

static json_t *answer(server *self, json_t *request, failure *why) {
    static const struct {
        const char *name;
        json_t *(*answer)(server *self, json_t *request, failure *why);
    } questions[] = {{"list", list_rows},
                     {"open", open_job},
                     {"time", time_row},
                     {"count", count_row},
                     {"finish", finish_row}};
    const char *asked = "";
    int version = 0;
    json_unpack(request, "{si ss}", PROTOCOL_KEY, &version, "ask", &asked);
    if (!self->selected) {
        *why = self->refusal;
        return NULL;
    }
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        if (version >= OLDEST_PROTOCOL && version <= NEWEST_PROTOCOL &&
            strcmp(asked, questions[i].name) == 0) {
            return questions[i].answer(self, request, why);
        }
    }
    fail(why, "that is not a request of protocol %d to %d", OLDEST_PROTOCOL, NEWEST_PROTOCOL);
    return NULL;
}

static void say(json_t *message) {
    json_dumpf(message, stdout, JSON_COMPACT);
    putchar('\n');
    fflush(stdout);
    json_decref(message);
}

static exit_code serve(operands given, failure *why) {
    (void)given, (void)why;
    say(json_pack("{s[ii]}", PROTOCOL_KEY, OLDEST_PROTOCOL, NEWEST_PROTOCOL));
    server self = {0};
    self.selected = plan_from_selectors(&given_selectors, &self.refusal);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        json_t *request = json_loads(line, 0, NULL);
        failure problem = {""};
        json_t *reply = answer(&self, request, &problem);
        if (self.bound_for > 1) {
            // Idle workers would spin on the cores that the other executable is about to use.
            omp_pause_resource_all(omp_pause_soft);
        }
        char *error = safe_text(problem.message);
        say(reply ? reply : json_pack("{ss}", "error", error));
        free(error);
        json_decref(request);
    }
    free(line);
    close_job(&self);
    plan_destroy(self.selected);
    return EXIT_FINE;
}

const command serve_command = {
    .name = "serve",
    .details = "Answers the requests of hitbench compare on standard input.",
    .example =
        "echo '{\"" PROTOCOL_KEY "\": 1, \"ask\": \"list\"}' | hitbench serve --filter slide",
    .options = (const struct poptOption[]){SELECTOR_OPTIONS, POPT_TABLEEND},
    .run = serve,
};
