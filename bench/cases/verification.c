#include "bench/cases/verification.h"

#include <inttypes.h>

#include "bench/cases/golden.h"
#include "bench/cases/plan.h"
#include "bench/report/progress.h"
#include "scenes/base/text.h"

static hit_tuning reference_tuning(void) { return hit_tuning_with(hit_backend_at(0), 1); }

static bool run_afresh(const check *self, const hit_tuning *tuning, failure *why) {
    const case_methods *methods = self->subject->methods;
    if (methods->spoil) {
        methods->spoil(self->state);
    }
    if (self->frames == 0) {
        return case_run_once(self->subject, self->state, tuning, NULL, why);
    }
    bool fine = case_rewind(self->subject, self->state, tuning, why);
    for (size_t frame = 0; fine && frame < self->frames; frame++) {
        fine = case_status(methods->frame(self->state, tuning, NULL), why);
    }
    return fine;
}

bool check_begin(check *self, const bench_case *subject, case_input input, size_t frames,
                 failure *why) {
    *self = (check){.subject = subject, .input = input, .frames = frames};
    self->state = subject->methods->create(subject, &input, why);
    const hit_tuning reference = reference_tuning();
    if (!self->state || !run_afresh(self, &reference, why)) {
        check_end(self);
        return fail_at(why, "%s at size %zu", excerpt_of(subject->name).text, input.size);
    }
    self->expected = subject->methods->digest(self->state);
    return true;
}

void check_end(check *self) {
    if (self->state) {
        self->subject->methods->destroy(self->state);
    }
    self->state = NULL;
}

static void print_place(const check *self, size_t size, uint64_t seed) {
    progress_clear();
    fprintf(stderr, "hitbench: case %s, size %zu, seed %" PRIu64,
            excerpt_of(self->subject->name).text, size, seed);
    if (self->frames) {
        fprintf(stderr, ", after %zu frames", self->frames);
    }
}

static void print_tuning(const check *self, const hit_tuning *tuning) {
    print_place(self, self->input.size, self->input.seed);
    fprintf(stderr, ": backend %s on %d thread%s", case_backend_name(self->subject, tuning),
            tuning->threads, tuning->threads == 1 ? "" : "s");
}

verdict check_outputs(check *self, const hit_tuning *tuning) {
    const case_methods *methods = self->subject->methods;
    const uint64_t found = methods->digest(self->state);
    if (found == self->expected) {
        return VERDICT_SAME;
    }
    print_tuning(self, tuning);
    fprintf(stderr, " differs from scalar (digest %016" PRIx64 ", not %016" PRIx64 ")\n", found,
            self->expected);
    if (methods->explain && !self->explained && self->frames == 0) {
        const hit_tuning reference = reference_tuning();
        methods->explain(self->state, &reference, tuning, stderr);
        self->explained = true;
    }
    return VERDICT_DIFFERENT;
}

verdict check_tuning(check *self, const hit_tuning *tuning) {
    failure why;
    if (run_afresh(self, tuning, &why)) {
        return check_outputs(self, tuning);
    }
    print_tuning(self, tuning);
    fprintf(stderr, " fails where scalar does not: %s\n", why.message);
    return VERDICT_DIFFERENT;
}

bool check_golden_digest(const check *self, uint64_t *digest, failure *why) {
    const case_input golden = {self->subject->verify_size, DEFAULT_SEED, 1};
    if (self->input.size == golden.size && self->input.seed == golden.seed) {
        *digest = self->expected;
        return true;
    }
    check own;
    const bool fine = check_begin(&own, self->subject, golden, self->frames, why);
    *digest = own.expected;
    check_end(&own);
    return fine;
}

verdict check_golden(const check *self) {
    if (!golden_covers(self->subject)) {
        return VERDICT_SAME;
    }
    const golden_row *golden = golden_find(self->subject, self->frames);
    failure why = {"there is no golden digest"};
    uint64_t found = 0;
    const bool known = golden && check_golden_digest(self, &found, &why);
    if (known && found == golden->digest) {
        return VERDICT_SAME;
    }
    print_place(self, self->subject->verify_size, DEFAULT_SEED);
    if (known) {
        fail(&why,
             "backend scalar differs from the golden digest (%016" PRIx64 ", not %016" PRIx64 ")",
             found, golden->digest);
    }
    fprintf(stderr, ": %s; verify --update-golden records new ones\n", why.message);
    return known ? VERDICT_DIFFERENT : VERDICT_UNKNOWN;
}
