// The gather kernel: for each tag, keep the shapes of the highest priority, then filter by tags.
#ifndef HITBENCH_CHARACTER_GATHER_H
#define HITBENCH_CHARACTER_GATHER_H

#include <hitbench/tuning.h>

#define HIT_MAX_TAGS 256
#define HIT_TAG_WORDS (HIT_MAX_TAGS / 32)
#define HIT_MAX_FILTERS 32

// A set of tags. Tag t is bit t % 32 of word t / 32.
typedef struct hit_tags {
    uint32_t words[HIT_TAG_WORDS];
} hit_tags;

static inline void hit_tags_add(hit_tags *tags, uint8_t tag) {
    tags->words[tag / 32] |= 1U << (tag % 32);
}

static inline bool hit_tags_have(const hit_tags *tags, uint8_t tag) {
    return (tags->words[tag / 32] >> (tag % 32) & 1U) != 0;
}

// Characters, each a run of components, each a run of shapes. Leave disabled components out.
// The caller owns the arrays, and they need no alignment or padding.
typedef struct hit_wardrobes {
    size_t count;                    // characters
    const uint32_t *first_component; // count + 1 entries that never fall
    const uint32_t *first_shape;     // an entry a component and one more; they never fall
    const int32_t *priority;         // an entry a component

    size_t tag_words;                    // how many words the tag set needs, from 1 to 8
    const uint32_t *tags[HIT_TAG_WORDS]; // tags[w][shape] is word w of that shape's tags

    size_t filter_count; // up to HIT_MAX_FILTERS
    const hit_tags *filters;
} hit_wardrobes;

// An entry a shape. These must not overlap the input.
typedef struct hit_winnings {
    uint32_t *won[HIT_TAG_WORDS]; // the tags that it keeps, laid out like `tags`
    uint32_t *filters;            // bit f is set if it won a tag of filter f; may be NULL
} hit_winnings;

// `tuning` may be NULL.
HIT_API hit_status hit_gather_batch(const hit_tuning *tuning, const hit_wardrobes *wardrobes,
                                    const hit_winnings *winnings);

#endif
