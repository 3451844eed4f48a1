#include "bench/cases/plan.h"

#include <stdlib.h>
#include <string.h>

void plan_destroy(plan *self) {
    if (self) {
        for (size_t i = 0; i < self->job_count; i++) {
            free(self->jobs[i].tunings);
        }
        free(self->jobs);
        user_cases_close(self->own_cases);
        free(self);
    }
}

int plan_most_threads(const plan *self) {
    int most = 1;
    for (size_t i = 0; i < self->job_count; i++) {
        most = self->jobs[i].input.threads > most ? self->jobs[i].input.threads : most;
    }
    return most;
}

bool plan_has_peer(const plan *self, const char *name) {
    for (size_t i = 0; i < self->peer_count; i++) {
        if (strcmp(self->peers[i], name) == 0) {
            return true;
        }
    }
    return false;
}

int place_job_team(const plan *self, const plan_job *job, const hit_tuning *tuning) {
    const int team = bind_team(self->placement, tuning->threads);
    const int wanted = hit_tuning_threads(tuning, job->subject->family, job->input.size);
    return wanted < team ? wanted : team;
}

const char *case_backend_name(const bench_case *subject, const hit_tuning *tuning) {
    return hit_backend_name(hit_tuning_backend(tuning, subject->family));
}

bool case_rewind(const bench_case *subject, void *state, const hit_tuning *tuning, failure *why) {
    return !subject->methods->rewind || subject->methods->rewind(state, tuning, why);
}

bool case_status(hit_status status, failure *why) {
    return status == HIT_OK || fail(why, "%s", hit_status_message(status));
}

bool case_run_once(const bench_case *subject, void *state, const hit_tuning *tuning,
                   hit_profile *profile, failure *why) {
    return case_rewind(subject, state, tuning, why) &&
           case_status(subject->methods->run(state, tuning, profile), why);
}
