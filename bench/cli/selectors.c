#include "bench/cli/selectors.h"

#include <stdlib.h>
#include <string.h>

#include "bench/cli/command.h"
#include "bench/measure/topology.h"
#include "bench/peers/peers.h"
#include "bench/report/results.h"
#include "bench/tune/tuning_file.h"
#include "scenes/base/allocate.h"
#include "scenes/base/text.h"

selectors given_selectors;

#define TEXT_OPTION(name, field, value, help)                                                      \
    { name, 0, POPT_ARG_STRING, &given_selectors.field, 0, help, value }
#define LIST_OPTION(name, field, help)                                                             \
    { name, 0, POPT_ARG_ARGV, &given_selectors.field, 0, help, "LIST" }

const struct poptOption selector_options[] = {
    TEXT_OPTION("filter", filter, "REGEX", "Only the cases whose names match; info lists them"),
    LIST_OPTION("backend", backends, "These backends, with commas between"),
    LIST_OPTION("size", sizes, "These numbers of pairs, bodies or characters"),
    LIST_OPTION("threads", threads, "These numbers of threads"),
    {"full", 0, POPT_ARG_NONE, &given_selectors.full, 0,
     "Sizes from 256 to 4 million, and every thread count", NULL},
    TEXT_OPTION("scene", scene, "FILE", "Your own scene or avatar, or a built-in scene by name"),
    TEXT_OPTION("pairs", pairs, "FILE", "Your own pairs, in the format of query"),
    TEXT_OPTION("seed", seed, "N", "For the generated input (default: 1)"),
    TEXT_OPTION("shard", shard, "I/N", "Only part I of N, counting from 1"),
    TEXT_OPTION("tuning", tuning, "FILE", "The settings that tune wrote"),
    TEXT_OPTION("placement", placement, "WORDS",
                "cores or smt; compact or spread; any, performance or efficiency; or none"),
    POPT_TABLEEND};

// Distinct numbers, smallest first.
typedef struct numbers {
    size_t values[HIT_MAX_THREADS], count;
} numbers;

static void add_number(numbers *self, size_t value) {
    size_t at = 0;
    while (at < self->count && self->values[at] < value) {
        at++;
    }
    if (at == self->count || self->values[at] != value) {
        memmove(&self->values[at + 1], &self->values[at], (self->count++ - at) * sizeof value);
        self->values[at] = value;
    }
}

// What the selectors come to, on the way to a plan.
typedef struct selection {
    const selectors *chosen;
    plan *plan;
    numbers backends; // indices; none under a tuning file, which has its own for each family
    numbers sizes, threads;
    const bench_case *builtin_scene;
    regex_t filter;
    size_t jobs_seen; // in all shards
    failure left_out; // the last size that a case could not take
    size_t left_out_count;
} selection;

typedef bool item_reader(selection *self, const char *item, failure *why);

static bool read_lists(selection *self, char *const *lists, item_reader *read, failure *why) {
    bool fine = true;
    for (; fine && lists && *lists; lists++) {
        char *copy = allocated(strdup(*lists)), *rest = copy;
        for (const char *item = NULL; fine && (item = strsep(&rest, ","));) {
            fine = read(self, item + strspn(item, " "), why);
        }
        free(copy);
    }
    return fine;
}

static bool read_size(selection *self, const char *item, failure *why) {
    uint64_t size = 0;
    if (item[0] == '0' && item[1] != '\0') {
        return fail(why, "--size has \"%s\"; commas part the sizes, so write 10000, not 10,000",
                    excerpt_of(item).text);
    }
    if (self->sizes.count == HIT_MAX_THREADS) {
        return fail(why, "--size has more than %d sizes", HIT_MAX_THREADS);
    }
    if (!option_whole("--size", item, 1, UINT32_MAX, &size, why)) {
        return false;
    }
    add_number(&self->sizes, size);
    return true;
}

static bool read_thread_count(selection *self, const char *item, failure *why) {
    uint64_t threads = 0;
    if (!option_whole("--threads", item, 1, HIT_MAX_THREADS, &threads, why)) {
        return false;
    }
    add_number(&self->threads, threads);
    return true;
}

static bool add_peer(plan *into, size_t peer, failure *why) {
    if (plan_has_peer(into, peer_names[peer])) {
        return true;
    }
    if (!peer_load(peer, why)) {
        return false;
    }
    into->peers[into->peer_count++] = peer_names[peer];
    return true;
}

static bool read_backend(selection *self, const char *item, failure *why) {
    for (size_t peer = 0; peer < PEER_COUNT; peer++) {
        if (strcasecmp(item, peer_names[peer]) == 0) {
            return self->chosen->allow_peers
                       ? add_peer(self->plan, peer, why)
                       : fail(why, "--backend %s is another engine, which only run takes", item);
        }
    }
    const hit_backend *backend = NULL;
    if (!option_backend(item, &backend, why)) {
        return false;
    }
    for (size_t i = 0; i < hit_backend_count(); i++) {
        if (hit_backend_at(i) == backend) {
            add_number(&self->backends, i);
        }
    }
    return true;
}

static bool choose_backends(selection *self, failure *why) {
    const selectors *chosen = self->chosen;
    if (!read_lists(self, chosen->backends, read_backend, why)) {
        return false;
    }
    self->plan->peers_only = chosen->backends && self->backends.count == 0;
    const size_t narrowest = chosen->widest_only ? hit_backend_count() - 1 : 0;
    for (size_t i = narrowest; !chosen->backends && !chosen->tuning && i < hit_backend_count();
         i++) {
        add_number(&self->backends, i);
    }
    for (size_t peer = 0; chosen->peers && peer < PEER_COUNT; peer++) {
        failure unusable;
        if (peer_is_built(peer) && !add_peer(self->plan, peer, &unusable)) {
            warn_user("leaving out %s", unusable.message);
        }
    }
    return !chosen->peers || self->plan->peer_count > 0 ||
           fail(why, "--peers: no other engine has a usable adapter; docs/peers.md says how");
}

static bool choose_threads(selection *self, failure *why) {
    const selectors *chosen = self->chosen;
    if (chosen->threads) {
        return read_lists(self, chosen->threads, read_thread_count, why);
    }
    const placement policy = self->plan->placement;
    const int processors = placement_processors(policy), cores = placement_cores(policy);
    const int most =
        threads_within_limits(chosen->full || policy.smt || cores == 1 ? processors : cores);
    const int tuned = self->plan->base.threads;
    if (chosen->tuning && !chosen->full) {
        add_number(&self->threads, tuned > 1 ? (size_t)tuned : 1);
        return true;
    }
    for (int threads = 1; threads <= HIT_MAX_THREADS; threads++) {
        const bool checks_splitting = threads <= 3 || threads == 8;
        const bool shows_scaling = threads == 1 || threads == most || (threads == 4 && most > 8);
        if ((chosen->full && threads <= most) ||
            (chosen->verifying ? checks_splitting : shows_scaling)) {
            add_number(&self->threads, (size_t)threads);
        }
    }
    return true;
}

bool selectors_shard(const selectors *chosen, int *part, int *parts, failure *why) {
    const char *text = chosen->shard;
    uint64_t shard = 1, count = 1;
    char *copy = allocated(strdup(text ? text : "1/1")), *rest = copy;
    const char *first = strsep(&rest, "/");
    const bool fine = rest && option_whole("", rest, 1, MAX_SHARDS, &count, why) &&
                      option_whole("", first, 1, count, &shard, why);
    free(copy);
    *part = (int)shard;
    *parts = (int)count;
    return fine || fail(why, "--shard is \"%s\"; it must be I/N, with I from 1 to N and N up to %d",
                        excerpt_of(text).text, MAX_SHARDS);
}

static bool is_scene_family(int family) {
    return family == HIT_FAMILY_STEP || family == HIT_FAMILY_CHARACTERS;
}

static bool read_settings(const selectors *chosen, plan *into, failure *why) {
    tuning_file file = {0};
    if (chosen->tuning &&
        !read_tuning_file(chosen->tuning, this_topology()->processor, &file, why)) {
        return false;
    }
    into->base = file.tuning;
    // Even a small batch gets the threads asked for, to show where they start to pay. Scenes are
    // timed as a game gets them, but every team is verified.
    for (int family = 0; !chosen->tuning && family < HIT_FAMILY_COUNT; family++) {
        into->base.threads_from[family] = chosen->verifying || !is_scene_family(family) ? 1 : 0;
    }
    into->placement = file.placement;
    if (chosen->placement && !placement_parse(chosen->placement, &into->placement, why)) {
        return false;
    }
    if ((chosen->placement || chosen->tuning) && openmp_decides_binding()) {
        warn_user("OMP_PROC_BIND or OMP_PLACES is set, and overrules the placement");
        into->placement = (placement){0};
    }
    return placement_processors(into->placement) > 0 || fail_placement(into->placement, why);
}

static const bench_case *find_builtin_scene(const char *name) {
    const bench_case *each = NULL;
    for (size_t i = 0; name && (each = catalogue_at(i)); i++) {
        if (is_scene_family((int)each->family) &&
            (strcasecmp(strchr(each->name, '/') + 1, name) == 0 ||
             strcasecmp(each->name, name) == 0)) {
            break;
        }
    }
    return each;
}

static bool open_own_cases(selection *self, failure *why) {
    self->builtin_scene = find_builtin_scene(self->chosen->scene);
    const char *scene = self->builtin_scene ? NULL : self->chosen->scene;
    if (!scene && !self->chosen->pairs) {
        return true;
    }
    self->plan->own_cases = user_cases_open(scene, self->chosen->pairs, why);
    return self->plan->own_cases != NULL;
}

// --scene and --pairs take the place of the catalogue.
static const bench_case *candidate_at(const selection *self, size_t index) {
    if (self->builtin_scene && index-- == 0) {
        return self->builtin_scene;
    }
    if (self->plan->own_cases) {
        return user_cases_at(self->plan->own_cases, index);
    }
    return self->builtin_scene ? NULL : catalogue_at(index);
}

static void add_teams(selection *self, const bench_case *subject, size_t size, const size_t *teams,
                      size_t team_count) {
    plan *into = self->plan;
    const size_t backends = self->backends.count ? self->backends.count : 1;
    plan_job job = {
        subject, {size, into->seed, (int)teams[team_count - 1]}, NULL, backends * team_count};
    job.tunings = allocate(job.tuning_count, sizeof *job.tunings);
    for (size_t i = 0; i < job.tuning_count; i++) {
        hit_tuning *tuning = &job.tunings[i];
        *tuning = into->base;
        tuning->threads = (int)teams[i % team_count];
        for (int family = 0; self->backends.count && family < HIT_FAMILY_COUNT; family++) {
            tuning->backend[family] = hit_backend_at(self->backends.values[i / team_count]);
        }
    }
    into->jobs = reallocate(into->jobs, into->job_count + 1, sizeof job);
    into->jobs[into->job_count++] = job;
}

static void add_job(selection *self, const bench_case *subject, size_t size) {
    if (self->jobs_seen++ % (size_t)self->plan->shard_count == (size_t)self->plan->shard - 1) {
        const size_t together = self->chosen->job_per_team ? 1 : self->threads.count;
        for (size_t i = 0; i < self->threads.count; i += together) {
            add_teams(self, subject, size, &self->threads.values[i], together);
        }
    }
}

static void add_case(selection *self, const bench_case *subject) {
    // A user's pairs and bodies come in one size only.
    const bool fixed = subject->verify_size == 0 && subject->largest_size <= subject->sizes[0];
    for (size_t i = 0; i < self->sizes.count; i++) {
        const size_t size = self->sizes.values[i];
        if (fixed ? size == subject->sizes[0] : size <= subject->largest_size) {
            add_job(self, subject, size);
        } else {
            self->left_out_count++;
            fail(&self->left_out, "--size %zu does not suit %s, whose %s size is %zu", size,
                 excerpt_of(subject->name).text, fixed ? "only" : "largest",
                 fixed ? subject->sizes[0] : subject->largest_size);
        }
    }
    if (self->sizes.count > 0) {
        return;
    }
    if (self->chosen->verifying && !self->chosen->full && subject->verify_size) {
        add_job(self, subject, subject->verify_size);
        return;
    }
    const size_t *sizes =
        self->chosen->full && subject->full_sizes[0] ? subject->full_sizes : subject->sizes;
    for (size_t i = 0; i < MAX_CASE_SIZES && sizes[i]; i++) {
        add_job(self, subject, sizes[i]);
    }
}

bool selectors_filter(const selectors *chosen, regex_t *filter, failure *why) {
    const char *pattern = chosen->filter ? chosen->filter : "";
    const int error = regcomp(filter, pattern, REG_EXTENDED | REG_NOSUB | REG_ICASE);
    if (error) {
        char cause[128];
        regerror(error, filter, cause, sizeof cause);
        return fail(why, "--filter \"%s\" is not a regular expression: %s",
                    excerpt_of(pattern).text, cause);
    }
    return true;
}

static bool add_matching_cases(selection *self, failure *why) {
    if (!selectors_filter(self->chosen, &self->filter, why)) {
        return false;
    }
    const bench_case *each = NULL;
    for (size_t i = 0; (each = candidate_at(self, i)); i++) {
        if (regexec(&self->filter, each->name, 0, NULL, 0) == 0) {
            add_case(self, each);
        }
    }
    regfree(&self->filter);

    if (self->jobs_seen == 0 && self->left_out_count > 0) {
        return fail(why, "%s", self->left_out.message);
    }
    if (self->jobs_seen == 0) {
        return fail(why, "--filter \"%s\" matches no case%s",
                    excerpt_of(self->chosen->filter ? self->chosen->filter : "").text,
                    self->chosen->scene || self->chosen->pairs ? " of the scene or pairs given"
                                                               : "; hitbench info lists them");
    }
    if (self->left_out_count > 0) {
        warn_user("leaving out %zu of the cases and sizes: %s", self->left_out_count,
                  self->left_out.message);
    }
    return self->plan->job_count > 0 ||
           fail(why, "--shard %s is empty: the selected cases and sizes fill only %zu",
                self->chosen->shard, self->jobs_seen);
}

plan *plan_from_selectors(const selectors *chosen, failure *why) {
    plan *result = allocate(1, sizeof *result);
    result->seed = DEFAULT_SEED;
    selection self = {.chosen = chosen, .plan = result};
    if (option_whole("--seed", chosen->seed, 0, INT64_MAX, &result->seed, why) &&
        selectors_shard(chosen, &result->shard, &result->shard_count, why) &&
        read_lists(&self, chosen->sizes, read_size, why) && read_settings(chosen, result, why) &&
        choose_threads(&self, why) && choose_backends(&self, why) && open_own_cases(&self, why) &&
        add_matching_cases(&self, why)) {
        return result;
    }
    plan_destroy(result);
    return NULL;
}

bool check_output_path(const selectors *chosen, const char *option, const char *path,
                       failure *why) {
    const char *const inputs[] = {chosen->scene, chosen->pairs, chosen->tuning};
    return option_output(option, path, inputs, sizeof inputs / sizeof *inputs, why);
}
