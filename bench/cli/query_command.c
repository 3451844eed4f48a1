#include <stdlib.h>
#include <string.h>

#include "bench/cli/command.h"
#include "scenes/base/allocate.h"
#include "scenes/base/decimal.h"
#include "scenes/pairs/pair_batch.h"
#include "scenes/pairs/pair_file.h"

static char *backend_name;

typedef struct answer {
    hit_contact contact;
    hit_impact impact;
    bool overlap, swept;
} answer;

enum { QUEUE_LENGTH = 256 };

// Pairs of one kind that wait for a batch call.
typedef struct queue {
    pair_batch batch;
    size_t places[QUEUE_LENGTH]; // of their answers
} queue;

// Answers are kept until the whole file has been read, so that a bad line means no output at all.
typedef struct inquiry {
    hit_tuning tuning;
    hit_status status;
    queue queues[PAIR_KIND_COUNT];
    answer *answers;
    size_t count, capacity;
} inquiry;

static void answer_query(inquiry *self, const queue *waiting, hit_family query) {
    const pair_batch *batch = &waiting->batch;
    if (self->status == HIT_OK) {
        self->status = pair_batch_run(batch, query, &self->tuning);
    }
    for (size_t i = 0; i < batch->pairs.count && self->status == HIT_OK; i++) {
        answer *to = &self->answers[waiting->places[i]];
        if (query == HIT_FAMILY_OVERLAP) {
            to->overlap = batch->overlap[i];
        } else if (query == HIT_FAMILY_CONTACT) {
            to->contact = (hit_contact){batch->value[i], vec3s_get(batch->normal, i)};
        } else {
            to->impact = (hit_impact){batch->value[i], vec3s_get(batch->normal, i)};
        }
    }
}

static void answer_queue(inquiry *self, queue *waiting) {
    answer_query(self, waiting, HIT_FAMILY_OVERLAP);
    answer_query(self, waiting, HIT_FAMILY_CONTACT);
    if (waiting->batch.pairs.motion.x) {
        answer_query(self, waiting, HIT_FAMILY_SWEEP);
    }
    waiting->batch.pairs.count = 0;
}

static void ask(void *context, const shape_pair *pair) {
    inquiry *self = context;
    queue *waiting = &self->queues[pair_kind_index(kind_of_pair(pair))];
    pair_batch *batch = &waiting->batch;
    if (!batch->memory.block) {
        *batch = pair_batch_create(kind_of_pair(pair), QUEUE_LENGTH);
        batch->pairs.count = 0;
    }
    self->answers = reserve(self->answers, &self->capacity, self->count + 1, sizeof(answer));
    self->answers[self->count] = (answer){.swept = pair->swept};
    waiting->places[batch->pairs.count] = self->count++;
    pair_batch_set(batch, batch->pairs.count++, pair);
    if (batch->pairs.count == QUEUE_LENGTH) {
        answer_queue(self, waiting);
    }
}

static char *write_vec3(char *to, hit_vec3 vector) {
    to = write_float(stpcpy(to, "["), vector.x);
    to = write_float(stpcpy(to, ", "), vector.y);
    to = write_float(stpcpy(to, ", "), vector.z);
    return stpcpy(to, "]");
}

static void print_answer(const answer *found) {
    char line[128 + 8 * sizeof(float_text)];
    char *to = stpcpy(line, found->overlap ? "{\"overlap\": true" : "{\"overlap\": false");
    to = write_float(stpcpy(to, ", \"separation\": "), found->contact.separation);
    to = write_vec3(stpcpy(to, ", \"normal\": "), found->contact.normal);
    if (found->swept && found->impact.time == HIT_MISS) {
        to = stpcpy(to, ", \"time\": null, \"hit_normal\": null");
    } else if (found->swept) {
        to = write_float(stpcpy(to, ", \"time\": "), found->impact.time);
        to = write_vec3(stpcpy(to, ", \"hit_normal\": "), found->impact.normal);
    }
    fwrite(line, 1, (size_t)(stpcpy(to, "}\n") - line), stdout);
}

static exit_code run_query(operands given, failure *why) {
    const hit_backend *backend = NULL;
    if (!option_backend(backend_name, &backend, why)) {
        return EXIT_BAD_INPUT;
    }
    inquiry self = {.tuning = hit_tuning_with(backend, 1)};
    bool answered = read_pair_file(given.words[0], ask, &self, why);
    for (queue *waiting = self.queues; waiting < self.queues + PAIR_KIND_COUNT; waiting++) {
        if (waiting->batch.pairs.count > 0) {
            answer_queue(&self, waiting);
        }
        pair_batch_free(&waiting->batch);
    }
    if (answered && self.status != HIT_OK) {
        answered = fail(why, "%s", hit_status_message(self.status));
    }
    if (answered && self.count == 0) {
        warn_user("%s holds no pairs", input_name(given.words[0]));
    }
    for (size_t i = 0; answered && i < self.count && !ferror(stdout); i++) {
        print_answer(&self.answers[i]);
    }
    free(self.answers);
    return answered ? EXIT_FINE : EXIT_BAD_INPUT;
}

static const struct poptOption options[] = {
    {"backend", 0, POPT_ARG_STRING, &backend_name, 0,
     "The backend that answers (default: the widest); all print the same bytes", "NAME"},
    POPT_TABLEEND};

const command query_command = {
    .name = "query",
    .summary = "Answer overlap, contact and sweep for each pair of shapes in a file",
    .usage = "FILE",
    .details =
        "FILE, or - for standard input, has one JSON object a line:\n"
        "  {\"a\": SHAPE, \"b\": SHAPE, \"motion\": [x, y, z]}\n"
        "The motion is a's, and optional. Other keys are ignored. A SHAPE is one of:\n"
        "  {\"shape\": \"sphere\", \"radius\": 0.5}\n"
        "  {\"shape\": \"capsule\", \"radius\": 0.3, \"half_length\": 0.6}\n"
        "  {\"shape\": \"obb\", \"half_extents\": [1, 0.5, 2]}\n"
        "with an optional \"position\": [x, y, z] and \"rotation\": [x, y, z, w].\n\n"
        "Each answer is a line with \"overlap\", \"separation\" and \"normal\" (from b to a), and\n"
        "with a motion \"time\" and \"hit_normal\", which are null on a miss.",
    .example = "hitbench query pairs.jsonl\n"
               "hitbench query - --backend scalar < pairs.jsonl",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .run = run_query,
};
