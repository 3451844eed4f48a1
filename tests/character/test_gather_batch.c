// The gather kernel against the rule as it is stated, shape by shape.
#include "tests/character/props.h"

#include <stdlib.h>

#include "scenes/base/allocate.h"

typedef struct batch {
    hit_wardrobes in;
    hit_winnings out;
    hit_tags filters[HIT_MAX_FILTERS];
    void *arrays[4 + 2 * HIT_TAG_WORDS];
    size_t array_count;
} batch;

// Each is exactly as long as it must be, so that a sanitizer sees any stray access.
static uint32_t *new_words(batch *into, size_t count) {
    return into->arrays[into->array_count++] = allocate(count, sizeof(uint32_t));
}

static uint32_t few_bits(random_stream *stream) {
    const uint32_t first = random_bits(stream), second = random_bits(stream);
    return first & second & random_bits(stream);
}

// Most runs are short, and one in ten is long.
static uint32_t *random_runs(batch *into, random_stream *stream, size_t count) {
    uint32_t *firsts = new_words(into, count + 1);
    for (size_t i = 0; i < count; i++) {
        const uint32_t most = random_below(stream, 10) ? 7 : 45;
        firsts[i + 1] = firsts[i] + random_below(stream, most);
    }
    return firsts;
}

static void fill(batch *made, random_stream *stream, size_t count) {
    const int32_t priorities[] = {INT32_MIN, -1, 0, 0, 1, 2, INT32_MAX};
    made->in = (hit_wardrobes){count, random_runs(made, stream, count), .filters = made->filters};
    const size_t components = made->in.first_component[count];
    made->in.first_shape = random_runs(made, stream, components);
    const size_t shapes = made->in.first_shape[components];
    int32_t *priority = (int32_t *)new_words(made, components);
    for (size_t i = 0; i < components; i++) {
        priority[i] = priorities[random_below(stream, 7)];
    }
    made->in.priority = priority;
    made->in.tag_words = 1 + random_below(stream, HIT_TAG_WORDS);
    made->in.filter_count = random_below(stream, HIT_MAX_FILTERS + 1);
    made->out.filters = new_words(made, shapes);
    for (size_t w = 0; w < made->in.tag_words; w++) {
        uint32_t *tags = new_words(made, shapes);
        for (size_t i = 0; i < shapes; i++) {
            tags[i] = few_bits(stream);
        }
        made->in.tags[w] = tags;
        made->out.won[w] = new_words(made, shapes);
        for (size_t i = 0; i < HIT_MAX_FILTERS; i++) {
            made->filters[i].words[w] = 1U << random_below(stream, 32);
        }
    }
}

static void check_shape(const batch *done, size_t character, size_t component, size_t shape) {
    const hit_wardrobes *in = &done->in;
    uint32_t filters = 0;
    for (size_t w = 0; w < in->tag_words; w++) {
        uint32_t won = in->tags[w][shape];
        for (size_t c = in->first_component[character]; c < in->first_component[character + 1];
             c++) {
            for (size_t rival = in->first_shape[c]; rival < in->first_shape[c + 1]; rival++) {
                won &= in->priority[c] > in->priority[component] ? ~in->tags[w][rival] : ~0U;
            }
        }
        assert_int_equal(done->out.won[w][shape], won);
        for (size_t f = 0; f < in->filter_count; f++) {
            filters |= won & in->filters[f].words[w] ? 1U << f : 0;
        }
    }
    assert_int_equal(done->out.filters[shape], filters);
}

static void every_backend_follows_the_rule(void **state) {
    (void)state;
    for (uint32_t round = 0; round < 160; round++) {
        random_stream stream = random_start(1, 0, round);
        batch made = {0};
        fill(&made, &stream, round < 140 ? round % 9 : 150);
        hit_tuning tuning =
            hit_tuning_with(hit_backend_at(round % hit_backend_count()), 1 + (int)round % 3);
        tuning.chunk = round % 7;
        tuning.threads_from[HIT_FAMILY_GATHER] = 1;
        assert_ok(hit_gather_batch(&tuning, &made.in, &made.out));
        for (size_t i = 0; i < made.in.count; i++) {
            for (size_t c = made.in.first_component[i]; c < made.in.first_component[i + 1]; c++) {
                for (size_t s = made.in.first_shape[c]; s < made.in.first_shape[c + 1]; s++) {
                    check_shape(&made, i, c, s);
                }
            }
        }
        for (size_t i = 0; i < made.array_count; i++) {
            free(made.arrays[i]);
        }
    }
}

static void bad_batches_are_refused(void **state) {
    (void)state;
    const uint32_t rising[] = {0, 1}, falling[] = {1, 0}, tags = 1;
    const int32_t priority = 0;
    uint32_t won = 0;
    const hit_winnings out = {.won = {&won}};
    hit_wardrobes in = {1, rising, falling, &priority, 1, .tags = {&tags}};
    assert_int_equal(hit_gather_batch(NULL, &in, &out), HIT_ERROR_INDEX);
    in.first_shape = rising;
    in.tag_words = 2;
    assert_int_equal(hit_gather_batch(NULL, &in, &out), HIT_ERROR_NULL);
    in.tag_words = HIT_TAG_WORDS + 1;
    assert_int_equal(hit_gather_batch(NULL, &in, &out), HIT_ERROR_TOO_MANY);
    assert_int_equal(won, 0);
    in.tag_words = 1;
    assert_ok(hit_gather_batch(NULL, &in, &out));
    assert_int_equal(won, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_backend_follows_the_rule),
        cmocka_unit_test(bad_batches_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
