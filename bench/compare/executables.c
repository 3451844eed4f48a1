#include "bench/compare/executables.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "scenes/base/allocate.h"

typedef struct word_list {
    const char **words;
    size_t count, capacity;
} word_list;

static void add_word(word_list *list, const char *word) {
    list->words = reserve(list->words, &list->capacity, list->count + 1, sizeof *list->words);
    list->words[list->count++] = word;
}

static void add_option(word_list *list, const char *name, const char *value) {
    if (value) {
        add_word(list, name);
        add_word(list, value);
    }
}

static void add_list_option(word_list *list, const char *name, char *const *values) {
    for (; values && *values; values++) {
        add_option(list, name, *values);
    }
}

const char **serve_words(const char *const *prefix, const char *path, const selectors *chosen) {
    word_list list = {0};
    for (; prefix && *prefix; prefix++) {
        add_word(&list, *prefix);
    }
    add_word(&list, path);
    add_word(&list, "serve");
    add_option(&list, "--filter", chosen->filter);
    add_option(&list, "--scene", chosen->scene);
    add_option(&list, "--pairs", chosen->pairs);
    add_option(&list, "--seed", chosen->seed);
    add_option(&list, "--tuning", chosen->tuning);
    add_option(&list, "--placement", chosen->placement);
    add_list_option(&list, "--backend", chosen->backends);
    add_list_option(&list, "--size", chosen->sizes);
    add_list_option(&list, "--threads", chosen->threads);
    // A team's time depends on every core being free, which a shared machine seldom grants.
    add_option(&list, "--threads", chosen->threads ? NULL : "1");
    if (chosen->full) {
        add_word(&list, "--full");
    }
    add_word(&list, NULL);
    return list.words;
}

// A case's rows come smallest first, and equally many for each size.
static void keep_middle_sizes(results *listed) {
    const result_row *rows = listed->rows;
    results kept = {0};
    for (size_t first = 0, end = 0; first < listed->row_count; first = end) {
        while (end < listed->row_count && strcmp(rows[end].case_name, rows[first].case_name) == 0) {
            end++;
        }
        const size_t middle = rows[(first + end - 1) / 2].size;
        for (size_t i = first; i < end; i++) {
            if (rows[i].size == middle) {
                results_add_row(&kept, &rows[i]);
            }
        }
    }
    kept.context = listed->context;
    json_incref(kept.context.json);
    results_free(listed);
    *listed = kept;
}

bool ask_for_rows(remote *launch, results *listed, failure *why) {
    json_t *reply = remote_ask(launch, "list", json_object(), why), *context = NULL, *rows = NULL;
    if (!reply) {
        return false;
    }
    if (json_unpack(reply, "{so so}", "context", &context, "rows", &rows) != 0) {
        return fail(why, "it did not list its cases");
    }
    results_set_context(listed, json_incref(context));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *name = NULL, *backend = NULL;
        json_int_t size = 0;
        result_row row = {0};
        if (json_unpack(json_array_get(rows, i), "{ss sI ss si}", "case", &name, "size", &size,
                        "backend", &backend, "threads", &row.threads_asked) != 0) {
            return fail(why, "it listed a row that has no case, size, backend or threads");
        }
        snprintf(row.case_name, sizeof row.case_name, "%s", name);
        snprintf(row.backend, sizeof row.backend, "%s", backend);
        row.size = (size_t)size;
        results_add_row(listed, &row);
    }
    return true;
}

// Every launch reads the file anew, and its standard input is taken by the protocol.
static bool check_rereadable(const char *option, const char *path, failure *why) {
    struct stat facts;
    const bool is_stream = path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0 ||
                                    (stat(path, &facts) == 0 && S_ISFIFO(facts.st_mode)));
    return !is_stream ||
           fail(why, "%s %s can be read only once; two executables need a regular file", option,
                path);
}

bool list_executables(comparison *self, const selectors *chosen, failure *why) {
    if (!check_rereadable("--scene", chosen->scene, why) ||
        !check_rereadable("--pairs", chosen->pairs, why) ||
        !check_rereadable("--tuning", chosen->tuning, why)) {
        return false;
    }
    failure refusals[SIDES] = {0};
    for (pair_side side = BASE; side < SIDES; side++) {
        const char **words = serve_words(NULL, self->paths[side], chosen);
        remote *launch = remote_start(words, omp_get_wtime() + fmax(self->budget, 60), why);
        free(words);
        if (!launch) {
            return fail_at(why, "%s", self->paths[side]);
        }
        if (!ask_for_rows(launch, &self->sides[side], &refusals[side])) {
            fail(&self->obstacle, "nothing in common, as %s refuses the selectors: %s",
                 side_name(side), refusals[side].message);
        }
        remote_stop(launch);
        if (!chosen->sizes && !chosen->full) {
            keep_middle_sizes(&self->sides[side]);
        }
    }
    if (refusals[BASE].message[0] && refusals[HEAD].message[0]) {
        return fail(why, "%s", refusals[HEAD].message);
    }
    // The executables have applied the other selectors.
    return comparison_match_rows(self, &(selectors){.shard = chosen->shard}, why);
}

json_t *row_request(const compared_row *row) {
    return json_pack("{ss sI ss si}", "case", row->key.case_name, "size", (json_int_t)row->key.size,
                     "backend", row->key.backend, "threads", row->key.threads_asked);
}

bool finish_row(remote *launch, pair_side side, compared_row *row, double *items, failure *why) {
    json_t *reply = remote_ask(launch, "finish", json_object(), why);
    const char *digest = NULL;
    int team = 0;
    if (!reply) {
        return false;
    }
    if (json_unpack(reply, "{ss sF si}", "digest", &digest, "items", items, "team", &team) != 0) {
        return fail(why, "it gave no digest");
    }
    if (row->digest[side][0] && strcmp(row->digest[side], digest) != 0) {
        row_mark(row, ROW_DIFFERS, "in %s its results vary from launch to launch", side_name(side));
    }
    snprintf(row->digest[side], sizeof row->digest[side], "%s", digest);
    return team == row->key.threads_asked ||
           fail(why, "OpenMP gave it %d of its %d threads", team, row->key.threads_asked);
}
