#include "bench/tune/tuning_file.h"

#include <string.h>

#include "bench/cli/command.h"
#include "scenes/base/text.h"
#include "scenes/files/fields.h"
#include "scenes/files/input_file.h"
#include "scenes/files/json_text.h"

enum { TUNING_VERSION = 1 };
static const char VERSION_KEY[] = "hitbench_tuning";

static bool read_size(field at, size_t *size, failure *why) {
    int64_t value = 0;
    const bool fine = read_integer(at, 0, UINT32_MAX, &value, why);
    *size = (size_t)value;
    return fine;
}

static bool read_backend(field at, const hit_backend **backend, const char **unusable,
                         failure *why) {
    const char *name = NULL;
    if (!read_string(at, &name, why)) {
        return false;
    }
    const hit_status status = name ? hit_backend_find(name, backend) : HIT_OK;
    if (status == HIT_ERROR_UNSUPPORTED_BACKEND) {
        *unusable = name;
    }
    return status != HIT_ERROR_UNKNOWN_BACKEND ||
           must_be(at, why, "a backend's name; hitbench info lists them");
}

static bool read_families(field at, hit_tuning *tuning, const char **unusable, failure *why) {
    static const char *const keys[] = {"backend", "threads_from", NULL};
    const char *names[HIT_FAMILY_COUNT + 1] = {0};
    for (hit_family family = 0; family < HIT_FAMILY_COUNT; family++) {
        names[family] = hit_family_name(family);
    }
    bool fine = read_object(at, names, why);
    for (hit_family family = 0; fine && family < HIT_FAMILY_COUNT; family++) {
        const field each = member(&at, names[family]);
        fine = read_object(each, keys, why) &&
               read_backend(member(&each, "backend"), &tuning->backend[family], unusable, why) &&
               read_size(member(&each, "threads_from"), &tuning->threads_from[family], why);
    }
    return fine;
}

static bool read_placement(field at, placement *policy, failure *why) {
    const char *words = NULL;
    return read_string(at, &words, why) &&
           (placement_parse(words, policy, why) ||
            must_be(at, why, "a value of --placement, such as \"cores,compact\""));
}

static bool read_contents(field root, const char *this_processor, tuning_file *file, failure *why) {
    static const char *const keys[] = {VERSION_KEY, "processor",  "threads",  "placement",
                                       "chunk",     "cell_scale", "families", NULL};
    if (!json_object_get(root.value, VERSION_KEY)) {
        return fail(why, "%s is not a tuning file: it has no \"%s\" key; hitbench tune writes one",
                    root.key, VERSION_KEY);
    }
    hit_tuning *tuning = &file->tuning;
    const char *processor = NULL, *unusable = NULL;
    int version = 0;
    int64_t threads = 0;
    if (!read_version(member(&root, VERSION_KEY), TUNING_VERSION, &version, why) ||
        !read_object(root, keys, why) ||
        !read_string(member(&root, "processor"), &processor, why) ||
        !read_integer(member(&root, "threads"), 1, HIT_MAX_THREADS, &threads, why) ||
        !read_placement(member(&root, "placement"), &file->placement, why) ||
        !read_size(member(&root, "chunk"), &tuning->chunk, why) ||
        !read_float(member(&root, "cell_scale"), 0.125F, 8, &tuning->cell_scale, why) ||
        !read_families(member(&root, "families"), tuning, &unusable, why)) {
        return false;
    }
    tuning->threads = (int)threads;
    if (processor && strcmp(processor, this_processor) != 0) {
        warn_user("%s was made on another processor (%s; this is %s); run hitbench tune here",
                  root.key, excerpt_of(processor).text, this_processor);
    }
    if (unusable) {
        warn_user("%s asks for %s, which cannot run here; the default backend takes its place",
                  root.key, unusable);
    }
    return true;
}

bool read_tuning_file(const char *path, const char *this_processor, tuning_file *file,
                      failure *why) {
    *file = (tuning_file){0};
    json_t *json = load_json(path, MEBIBYTES(1), why);
    const bool fine =
        json && read_contents(root_field(json, input_name(path)), this_processor, file, why);
    json_decref(json);
    return fine;
}

json_t *tuning_file_json(const tuning_file *file, const char *processor) {
    const hit_tuning *tuning = &file->tuning;
    json_t *families = json_object();
    for (hit_family family = 0; family < HIT_FAMILY_COUNT; family++) {
        json_object_set_new(
            families, hit_family_name(family),
            json_pack("{ss sI}", "backend", hit_backend_name(hit_tuning_backend(tuning, family)),
                      "threads_from", (json_int_t)hit_tuning_threads_from(tuning, family)));
    }
    return json_pack("{si ss si ss sI sf so}", VERSION_KEY, TUNING_VERSION, "processor", processor,
                     "threads", tuning->threads ? tuning->threads : 1, "placement",
                     placement_words(file->placement).text, "chunk", (json_int_t)tuning->chunk,
                     "cell_scale", tuning->cell_scale > 0 ? (double)tuning->cell_scale : 1.0,
                     "families", families);
}
