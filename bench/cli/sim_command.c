#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "bench/cases/digest.h"
#include "bench/cases/plan.h"
#include "bench/cli/command.h"
#include "bench/measure/topology.h"
#include "bench/report/table.h"
#include "bench/tune/tuning_file.h"
#include "scenes/base/allocate.h"
#include "scenes/base/text.h"
#include "scenes/files/output_file.h"
#include "scenes/movie/camera.h"
#include "scenes/trace.h"

enum { DEFAULT_STEPS = 300, MAX_STEPS = 1000000000 };

static struct { char *steps, *trace, *gltf, *backend, *threads, *tuning, *size, *seed; } typed;

typedef struct simulation {
    const char *name;
    uint64_t steps;
    hit_tuning tuning;
    scene played;
    scene_run run;
    output_file *trace;
    movie *film;
    camera *lens;
    double seconds; // spent in the steps themselves
} simulation;

static bool check_outputs(const char *source, failure *why) {
    if (is_same_output(typed.trace, typed.gltf)) {
        return fail(why, "--trace and --gltf are both %s; give each its own file", typed.trace);
    }
    const char *const inputs[] = {source, typed.tuning};
    const size_t count = sizeof inputs / sizeof *inputs;
    return option_output("--trace", typed.trace, inputs, count, why) &&
           option_output("--gltf", typed.gltf, inputs, count, why);
}

// --backend and --threads overrule the tuning file.
static bool choose_tuning(hit_tuning *tuning, failure *why) {
    tuning_file file = {0};
    if (typed.tuning && !read_tuning_file(typed.tuning, this_topology()->processor, &file, why)) {
        return false;
    }
    const hit_backend *backend = NULL;
    uint64_t threads = file.tuning.threads > 1 ? (uint64_t)file.tuning.threads : 1;
    if (!option_whole("--threads", typed.threads, 1, HIT_MAX_THREADS, &threads, why) ||
        !option_backend(typed.backend, &backend, why)) {
        return false;
    }
    *tuning = file.tuning;
    tuning->threads = (int)threads;
    for (int family = 0; backend && family < HIT_FAMILY_COUNT; family++) {
        tuning->backend[family] = backend;
    }
    if (typed.tuning) {
        bind_team(file.placement, tuning->threads);
    }
    return true;
}

static bool open_scene(simulation *self, failure *why) {
    uint64_t size = 0, seed = DEFAULT_SEED;
    if (!option_whole("--steps", typed.steps, 0, MAX_STEPS, &self->steps, why) ||
        !option_whole("--size", typed.size, 1, HIT_MAX_BODIES, &size, why) ||
        !option_whole("--seed", typed.seed, 0, UINT64_MAX, &seed, why) ||
        !check_outputs(self->name, why) || !choose_tuning(&self->tuning, why)) {
        return false;
    }
    return scene_open(self->name, size, seed, &self->played, why) &&
           (scene_run_start(&self->played, &self->run, why) || fail_at(why, "%s", self->name));
}

static bool start_recording(simulation *self, failure *why) {
    if (typed.gltf) {
        self->film = movie_create(self->steps + 1, self->played.bodies.dt, why);
        if (!self->film) {
            return false;
        }
        self->lens = camera_create(&self->run, self->film);
        scene_run_observe(&self->run);
        if (!camera_shoot(self->lens, why)) {
            return false;
        }
    }
    self->trace = typed.trace ? output_open(typed.trace, why) : NULL;
    return self->trace || !typed.trace;
}

// Stops early at a failed write, which committing the trace then reports.
static bool take_steps(simulation *self, failure *why) {
    FILE *trace = self->trace ? output_stream(self->trace) : NULL;
    while (self->run.steps < self->steps && !(trace && ferror(trace))) {
        const double start = omp_get_wtime();
        if (!scene_run_step(&self->run, &self->tuning, why)) {
            return fail_at(why, "%s", self->name);
        }
        self->seconds += omp_get_wtime() - start;
        if (trace || self->lens || self->run.steps == self->steps) {
            scene_run_observe(&self->run);
        }
        if (trace) {
            write_trace_line(trace, &self->run);
        }
        if (self->lens && !camera_shoot(self->lens, why)) {
            return false;
        }
    }
    return true;
}

static bool save_trace(simulation *self, failure *why) {
    output_file *trace = self->trace;
    self->trace = NULL;
    return !trace || output_commit(trace, why);
}

static bool save_movie(const movie *film, failure *why) {
    output_file *file = output_open(typed.gltf, why);
    if (!file) {
        return false;
    }
    movie_write(film, has_suffix(typed.gltf, ".glb"), output_stream(file));
    return output_commit(file, why);
}

static uint64_t digest_of_state(const scene_run *run) {
    const size_t body_bytes = run->scene->bodies.count * sizeof(hit_vec3);
    uint64_t digest = digest_add(DIGEST_START, run->positions, body_bytes);
    digest = digest_add(digest, run->velocities, body_bytes);
    digest = digest_add(digest, run->objects, run->object_count * sizeof(hit_vec3));
    return digest_add(digest, run->particles, run->particle_count * sizeof(hit_vec3));
}

static void print_count(FILE *to, const char *label, size_t count) {
    fprintf(to, "%-17s%s\n", label, with_commas(count).text);
}

// The summary is the same on every backend; the time, which is not, goes to stderr.
static void print_summary(simulation *self) {
    const scene_run *run = &self->run;
    FILE *to = is_standard_output(typed.trace) || is_standard_output(typed.gltf) ? stderr : stdout;
    if (run->steps == 0) {
        scene_run_observe(&self->run);
    }
    print_count(to, "steps", run->steps);
    if (self->played.bodies.count > 0 || !run->characters) {
        print_count(to, "bodies", self->played.bodies.count);
        print_count(to, "last contacts", run->contact_count);
    }
    if (run->characters) {
        const hit_crowd_counts counts = hit_crowd_count(troupe_crowd(run->characters));
        print_count(to, "characters", counts.characters);
        print_count(to, "colliders", counts.colliders);
        print_count(to, "chain joints", counts.chain_joints);
        print_count(to, "cloth particles", counts.cloth_particles);
    }
    fprintf(to, "%-17s%016" PRIx64 "\n", "digest", digest_of_state(run));
    fflush(to);
    if (run->steps > 0) {
        fprintf(stderr, "A step took %s on %s.\n",
                duration_text(self->seconds / (double)run->steps).text,
                hit_backend_name(hit_tuning_backend(&self->tuning, HIT_FAMILY_STEP)));
    }
}

static exit_code run_sim(operands given, failure *why) {
    simulation self = {.name = given.words[0], .steps = DEFAULT_STEPS};
    const bool finished = open_scene(&self, why) && start_recording(&self, why) &&
                          take_steps(&self, why) && save_trace(&self, why) &&
                          (!self.film || save_movie(self.film, why));
    if (finished) {
        print_summary(&self);
    }
    output_discard(self.trace);
    camera_destroy(self.lens);
    movie_destroy(self.film);
    scene_run_free(&self.run);
    scene_free(&self.played);
    return finished ? EXIT_FINE : EXIT_BAD_INPUT;
}

static const struct poptOption options[] = {
    {"steps", 0, POPT_ARG_STRING, &typed.steps, 0, "How many steps to take (default: 300)", "N"},
    {"trace", 0, POPT_ARG_STRING, &typed.trace, 0,
     "Write a line of JSON after each step; - is standard output", "FILE"},
    {"gltf", 0, POPT_ARG_STRING, &typed.gltf, 0,
     "Write the run as an animated glTF, in binary if the name ends in .glb", "FILE"},
    {"size", 0, POPT_ARG_STRING, &typed.size, 0,
     "A built-in scene's bodies (default: 1000), or copies of the characters (default: 1)", "N"},
    {"seed", 0, POPT_ARG_STRING, &typed.seed, 0, "A built-in scene's seed (default: 1)", "N"},
    {"backend", 0, POPT_ARG_STRING, &typed.backend, 0,
     "The backend that runs it (default: the widest); all give the same bits", "NAME"},
    {"threads", 0, POPT_ARG_STRING, &typed.threads, 0, "The most threads to use (default: 1)", "N"},
    {"tuning", 0, POPT_ARG_STRING, &typed.tuning, 0, "The settings that tune wrote", "FILE"},
    POPT_TABLEEND};

const command sim_command = {
    .name = "sim",
    .summary = "Run a scene, and trace it or record it as glTF",
    .usage = "SCENE",
    .details =
        "SCENE is a scene file, an avatar (.vrm, .glb, .gltf) or a built-in scene:\n"
        "gas, pile, town, crowd, costume or hair.\n\n"
        "A trace line has \"step\", the bodies' \"positions\" and \"velocities\" in file order,\n"
        "and \"contacts\": [{\"a\", \"b\", \"time\", \"normal\"}], where a and b count bodies\n"
        "from 0. Characters add the positions of their \"objects\" and \"cloths\".",
    .example = "hitbench sim pile --size 500 --steps 240 --gltf pile.glb\n"
               "hitbench sim player.json --steps 60 --trace player.jsonl\n"
               "hitbench sim avatar.vrm --size 100 --threads 2",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .run = run_sim,
};
