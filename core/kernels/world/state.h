// What a step works on. Bodies are stored in spatial order, in leaves of sixteen, and every field
// that lanes fetch by index is part of a record of four words.
//
// Times are fractions of the step. A shift is a displacement from where the step found a body.
#pragma once

#include <hitbench/shapes.h>

enum {
    LEAF = 16,        // bodies in a leaf, and children of a node
    MAX_HEIGHT = 6,   // levels of nodes above the leaves
    MAX_TREES = 14,   // six sizes of fixed and of free bodies, the shapeless, and newcomers
    PAIR_CHUNK = 256, // pairs that a thread takes from the pool at a time
    END_OF_LIST = -1,

};

// A body's tag. Comparing two tags puts a pair in its one order: by shape, then by slot.
enum {
    TAG_FIXED = 1,
    TAG_DRIVEN = 2, // pushed by a platform during this step
    TAG_SLOT_SHIFT = 2,
    TAG_SLOT_BITS = 0xFFFFFF << TAG_SLOT_SHIFT,
    TAG_KIND_SHIFT = 26,
    TAG_VACANT = (HIT_NO_SHAPE + 4) << TAG_KIND_SHIFT | TAG_FIXED,
};

static inline uint32_t tag_slot(int32_t tag) {
    return ((uint32_t)tag & TAG_SLOT_BITS) >> TAG_SLOT_SHIFT;
}
static inline hit_shape_kind tag_kind(int32_t tag) { return (tag >> TAG_KIND_SHIFT) & 3; }

// A step goes in turns. A call asks a body to act in one of them, at a time; the lowest call wins,
// which is the latest turn's and within it the earliest.
enum { CALL_TIME_BITS = 24, LAST_TURN = 126, NO_CALL = INT32_MAX, NEVER = -1 };

#define CALL_TICK (1.0F / (1 << CALL_TIME_BITS))

static inline int32_t call_for(int turn) { return (LAST_TURN - turn) << CALL_TIME_BITS; }

typedef struct quad {
    float xyz[3], w;
} quad;

// The boxes of a leaf's bodies or of a node's children. An unused one is inside out.
typedef struct box_block {
    float low[3][LEAF], high[3][LEAF];
} box_block;

#define FAR_AWAY 1e30F

// A path's time is this once the body has been stopped by a wall while escaping.
#define BRACED 2.0F
// A next path's time is this if the body is to keep the path that it has.
#define WAITS (-1.0F)

typedef struct body_columns {
    // These last from step to step.
    int32_t *tag;
    quad *place;        // position; how far the body may shift before it must look for new pairs
    quad *rotation;     // a quaternion
    quad *size;         // half extents, or radius and half length; inverse mass
    quad *extent;       // half the size of its box, negative if it has no shape; the largest
    quad *velocity;     // w is 1 if contacts changed it in the last step
    quad *gravity;      // w is the mass
    quad *force;        // added since the last step
    quad *previous;     // position before the last step
    int32_t *first_met; // the last step's `first_pair`
    bool *resting;      // a flag a leaf: all its bodies are fixed, still and up to date

    // These belong to one step.
    box_block *boxes;
    quad *path, *pace;           // shift and its time; velocity from then on, and the tag's bits
    quad *next_path, *next_pace; // a turn's results, until no thread reads the old ones
    quad *pressure; // the velocity lost to what it touches at the start; how far it is sunk
    quad *drive, *next_drive; // what platforms force on it, if it is TAG_DRIVEN
    int32_t *first_pair;
    int32_t *call;
    int32_t *changed_in, *strayed_in, *suspect_in; // turns, or NEVER
    int32_t *called, *strays;                      // lists of bodies, each thread's in its own part
} body_columns;

// A pair is on a list of each of its bodies. Lanes read this record as floats.
typedef union pair_ends {
    struct {
        int32_t body[2], next[2];
    };
    float words[4];
} pair_ends;

// What lets a body use a pair's plane.
typedef union pair_terms {
    struct {
        float tolerance; // gaps and depths below this count as a touch
        float bend;      // planes this near in angle may be the two sides of a seam
        float since;     // when it was found
        int32_t state;   // the call for its latest hit, which is even, and PAIR_FIRM
    };
    float words[4];
} pair_terms;

enum {
    PAIR_FIRM = 1,    // the bodies have met on this plane
    PAIR_DOUBTED = 2, // as the whole state: they touch, but perhaps only at a seam
};

#define NOT_MET FAR_AWAY

// What outlives the step, as its contacts.
typedef struct pair_log {
    pair_ends *ends;
    quad *meeting; // the normal from the second body to the first, and seconds or NOT_MET
    int32_t *chunk_size;
    size_t chunk_count, chunk_capacity; // some of those counted may be empty
} pair_log;

// Bodies never turn, so a plane that separates two of them does so all step. It is a bound that
// spares most pairs any further geometry.
typedef struct pair_columns {
    pair_log log;
    quad *plane; // the normal, and the gap along it with neither body shifted
    pair_terms *terms;
    float *depth_allowed; // how far behind the plane they may go without a sweep
    int32_t *next_noted;  // chains the pairs that a thread must come back to
    int32_t *next_chunk;  // chains a thread's chunks
    size_t chunk_capacity;
} pair_columns;

// Block k of a level is bounded by box k % LEAF of block k / LEAF of the level above.
typedef struct box_tree {
    int32_t first_leaf, leaf_count;
    int height;
    int32_t first_node[MAX_HEIGHT]; // of each level, from the one above the leaves
} box_tree;

// Trees of fixed bodies come first. The last tree holds newcomers, in no order.
typedef struct box_forest {
    box_tree trees[MAX_TREES];
    int tree_count;
    int32_t fixed_leaves, leaves;
    box_block *nodes;
} box_forest;

typedef struct leaf_range {
    int32_t begin, end;
} leaf_range;

// What a thread tells the others at a barrier.
enum {
    NEWS_WORK = 1,
    NEWS_STRAYS = 2,
    NEWS_POOL_FULL = 4,
    NEWS_STALE_TREES = 8,
    NEWS_CROWDED = 16,
    NEWS_FAST_HITS = 32,
};

// One thread's part of a step. It alone changes the bodies of its leaves and the pairs it found.
typedef struct step_share {
    _Alignas(64) leaf_range fixed, free;
    int32_t *called, *strays;
    size_t called_count, stray_count;
    uint64_t *known; // a bit a body, all clear between uses
    int pool_part;
    int32_t first_chunk, last_chunk, first_noted;
    int turn;
    int scan_from; // the turn whose suspects are to be measured
    bool last_try; // bodies must make do with the pairs that they have
    unsigned news;
    size_t candidates, pairs, box_tests;
    uint64_t lanes_used, lanes_offered;
} step_share;

// A run of the pool's chunks. A thread takes from its own first, so that from step to step it
// writes the memory that is already in its cache.
typedef struct pool_part {
    _Alignas(64) size_t next;
    size_t end;
} pool_part;

typedef struct step_job {
    body_columns bodies;
    pair_columns pairs;
    box_forest forest;
    float dt;
    size_t candidate_limit, box_test_limit;
    pool_part *pool;
    int pool_parts;
} step_job;

static inline bool leaves_hold(leaf_range leaves, int32_t body) {
    return (uint32_t)(body - leaves.begin * LEAF) < (uint32_t)(leaves.end - leaves.begin) * LEAF;
}

static inline bool share_owns(const step_share *share, int32_t body) {
    return leaves_hold(share->free, body) || leaves_hold(share->fixed, body);
}

static inline void link_pair(const step_job *job, int32_t pair, int side) {
    pair_ends *ends = &job->pairs.log.ends[pair];
    int32_t *first = &job->bodies.first_pair[ends->body[side]];
    ends->next[side] = *first;
    *first = pair;
    // A pair can be firm this early only if its bodies start in touch.
    int32_t *call = &job->bodies.call[ends->body[side]], unused = 0;
    *(job->pairs.terms[pair].state & PAIR_FIRM ? call : &unused) = call_for(0);
}

static inline int side_of(const pair_ends *ends, int32_t body) { return ends->body[1] == body; }

static inline void note_pair(const step_job *job, step_share *share, int32_t pair) {
    job->pairs.next_noted[pair] = share->first_noted;
    share->first_noted = pair;
}

// For a turn whose calls have no time, so that every caller writes the same.
static inline void call_body(const step_job *job, int32_t body, int turn) {
    __atomic_store_n(&job->bodies.call[body], call_for(turn), __ATOMIC_RELAXED);
}

// Says that a body may end the sweeps overlapping something. All the sweeps count as turn 0.
static inline void suspect_body(const step_job *job, int32_t body) {
    __atomic_store_n(&job->bodies.suspect_in[body], 0, __ATOMIC_RELAXED);
}
