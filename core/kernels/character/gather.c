// Gathering, a shape a lane. A component loses the tags that any component of a higher priority
// offers, so its shapes are first merged, and then all masked alike.
#include "kernels/character/character_kernels.h"
#include "lanes/lanes.h"

// Up to this many components are compared pair by pair. More go through a table of tags.
enum { FEW_COMPONENTS = 32 };

// Characters are taken in batches that stay in the cache for the filters.
enum { BATCH = 32 };

// One word of the tags. Vectors may run on past a component, but not past `limit`.
typedef struct tag_word {
    const uint32_t *first_shape;
    const int32_t *priority;
    const uint32_t *tags;
    uint32_t *won;
    size_t limit;
} tag_word;

INLINE lane_int read_words(const void *words, size_t at, size_t limit) {
    const int32_t *from = (const int32_t *)words + at;
    if (LANES > 1 && RARELY(at + LANES > limit)) {
        int32_t last[LANES] = {0};
        memcpy(last, from, (limit - at) * sizeof *last);
        return int_load(last);
    }
    return int_load(from);
}

INLINE void write_words(uint32_t *words, size_t at, size_t limit, lane_int value) {
    if (LANES > 1 && RARELY(at + LANES > limit)) {
        int32_t last[LANES];
        int_store(last, value);
        memcpy(words + at, last, (limit - at) * sizeof *last);
    } else {
        int_store((int32_t *)words + at, value);
    }
}

INLINE int32_t tags_offered(const tag_word *word, size_t component) {
    const size_t end = word->first_shape[component + 1];
    lane_int merged = int_splat(0);
    for (size_t at = word->first_shape[component]; at < end; at += LANES) {
        const lane_int tags = read_words(word->tags, at, word->limit);
        const lane_mask own = int_less(lane_numbers(), int_splat((int32_t)(end - at)));
        merged |= LANES == 1 ? tags : int_pick(own, tags, int_splat(0));
    }
    return int_or_across(merged);
}

// What runs on into later components is written over when their turn comes.
INLINE void strike_out(const tag_word *word, size_t component, int32_t lost) {
    const size_t end = word->first_shape[component + 1];
    for (size_t at = word->first_shape[component]; at < end; at += LANES) {
        const lane_int tags = read_words(word->tags, at, word->limit);
        write_words(word->won, at, word->limit, tags & int_splat(~lost));
    }
}

INLINE void contest_among_few(const tag_word *word, size_t first, size_t count, size_t limit) {
    int32_t offered[FEW_COMPONENTS], lost[FEW_COMPONENTS];
    for (size_t i = 0; i < count; i++) {
        offered[i] = tags_offered(word, first + i);
    }
    for (size_t at = 0; at < count; at += LANES) {
        const lane_int priority = read_words(word->priority, first + at, limit);
        lane_int beaten = int_splat(0);
        for (size_t i = 0; i < count; i++) {
            const lane_mask lower = int_less(priority, int_splat(word->priority[first + i]));
            beaten |= int_pick(lower, int_splat(offered[i]), int_splat(0));
        }
        int_store(lost + at, beaten);
    }
    for (size_t i = 0; i < count; i++) {
        strike_out(word, first + i, lost[i]);
    }
}

static void contest_among_many(tag_word word, size_t first, size_t count) {
    int32_t best[32];
    for (size_t tag = 0; tag < 32; tag++) {
        best[tag] = INT32_MIN;
    }
    for (size_t i = first; i < first + count; i++) {
        for (uint32_t left = (uint32_t)tags_offered(&word, i); left; left &= left - 1) {
            int32_t *highest = &best[__builtin_ctz(left)];
            *highest = word.priority[i] > *highest ? word.priority[i] : *highest;
        }
    }
    for (size_t i = first; i < first + count; i++) {
        uint32_t lost = 0;
        for (size_t tag = 0; tag < 32; tag += LANES) {
            lost |= mask_bits(int_less(int_splat(word.priority[i]), int_load(best + tag))) << tag;
        }
        strike_out(&word, i, (int32_t)lost);
    }
}

// Adds what one word of the won tags says about each filter.
INLINE void filter_word(const gather_job *job, size_t word, size_t begin, size_t end) {
    const size_t count = job->in.filter_count;
    const uint32_t *won_words = job->out.won[word];
    uint32_t *found_words = job->out.filters;
    lane_int filters[HIT_MAX_FILTERS], bits[HIT_MAX_FILTERS];
    for (size_t i = 0; i < count; i++) {
        filters[i] = int_splat((int32_t)job->in.filters[i].words[word]);
        bits[i] = int_splat((int32_t)(1U << i));
    }
    for (size_t at = begin; at < end; at += LANES) {
        const lane_int won = read_words(won_words, at, end), none = int_splat(0);
        lane_int found = word ? read_words(found_words, at, end) : none;
        for (size_t i = 0; i < count; i++) {
            found |= int_pick(int_equal(won & filters[i], none), none, bits[i]);
        }
        write_words(found_words, at, end, found);
    }
}

static void gather_range(const void *shared, size_t begin, size_t end) {
    const gather_job *job = shared;
    const uint32_t *first_component = job->in.first_component, *first_shape = job->in.first_shape;
    for (size_t first = begin; first < end; first += BATCH) {
        const size_t last = end - first < BATCH ? end : first + BATCH;
        const size_t components_end = first_component[end];
        for (size_t w = 0; w < job->in.tag_words; w++) {
            const tag_word word = {first_shape, job->in.priority, job->in.tags[w], job->out.won[w],
                                   first_shape[components_end]};
            for (size_t i = first; i < last; i++) {
                const size_t count = first_component[i + 1] - first_component[i];
                if (RARELY(count > FEW_COMPONENTS)) {
                    contest_among_many(word, first_component[i], count);
                } else {
                    contest_among_few(&word, first_component[i], count, components_end);
                }
            }
            if (job->out.filters) {
                filter_word(job, w, first_shape[first_component[first]],
                            first_shape[first_component[last]]);
            }
        }
    }
}

const gather_kernels THIS_BACKEND(gather_kernels) = {gather_range};
