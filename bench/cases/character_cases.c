#include "bench/cases/character_cases.h"

#include <stdlib.h>

#include "bench/cases/digest.h"
#include "scenes/base/allocate.h"
#include "scenes/base/random.h"
#include "scenes/characters/crowd_cast.h"
#include "scenes/characters/troupe.h"

enum { FOR_CHANGES = 420 };

typedef struct crowd_state {
    cast own; // empty where the cast is the user's
    const cast *description;
    troupe *players;
    size_t copies;
    uint64_t seed;
    bool dressed; // it wears garments, and changes them
} crowd_state;

static void destroy_crowd(void *state) {
    crowd_state *self = state;
    troupe_destroy(self->players);
    cast_free(&self->own);
    free(self);
}

static bool rewind_crowd(void *state, const hit_tuning *tuning, failure *why) {
    const crowd_state *self = state;
    hit_status status = troupe_rewind(self->players, tuning);
    for (size_t i = 0; self->dressed && status == HIT_OK && i < self->copies * CROWD_SLOTS; i++) {
        const size_t copy = i / CROWD_SLOTS, slot = i % CROWD_SLOTS;
        const cast_collision worn = crowd_first_garment(self->description, self->seed, copy, slot);
        status = troupe_equip(self->players, copy, crowd_slot_object(slot), &worn);
    }
    if (self->dressed && status == HIT_OK) {
        status = hit_crowd_update(troupe_crowd(self->players), 0, tuning, NULL);
    }
    return status == HIT_OK || fail(why, "%s", hit_status_message(status));
}

static void *bring_to_life(crowd_state *self, const case_input *input, failure *why) {
    self->copies = input->size;
    self->seed = input->seed;
    self->players = troupe_create(self->description, input->size, why);
    if (!self->players || !rewind_crowd(self, NULL, why)) {
        destroy_crowd(self);
        return NULL;
    }
    return self;
}

static void *create_standard(const bench_case *subject, const case_input *input, failure *why) {
    const crowd_style style = *(const crowd_style *)subject->variant;
    crowd_state *self = allocate(1, sizeof *self);
    self->own = crowd_cast(style, input->seed);
    self->description = &self->own;
    self->dressed = style != STYLE_HAIR;
    return bring_to_life(self, input, why);
}

static void *create_users(const bench_case *subject, const case_input *input, failure *why) {
    crowd_state *self = allocate(1, sizeof *self);
    self->description = subject->variant;
    return bring_to_life(self, input, why);
}

// One character in a hundred changes a garment each frame.
static hit_status change_garments(const crowd_state *self) {
    const size_t frame = troupe_frame(self->players);
    hit_status status = HIT_OK;
    const size_t end = ((frame + 1) * self->copies + 99) / 100;
    for (size_t i = (frame * self->copies + 99) / 100; status == HIT_OK && i < end; i++) {
        random_stream stream = random_start(self->seed, FOR_CHANGES, i);
        const size_t copy = random_below(&stream, (uint32_t)self->copies);
        const size_t slot = random_below(&stream, CROWD_SLOTS);
        const cast_collision worn = crowd_garment(self->description, slot, random_bits(&stream));
        status = troupe_equip(self->players, copy, crowd_slot_object(slot), &worn);
    }
    return status;
}

static hit_status run_frame(void *state, const hit_tuning *tuning, hit_profile *profile) {
    const crowd_state *self = state;
    const hit_status status = self->dressed ? change_garments(self) : HIT_OK;
    return status == HIT_OK ? troupe_advance(self->players, tuning, profile) : status;
}

static hit_status run_crowd(void *state, const hit_tuning *tuning, hit_profile *profile) {
    hit_status status = HIT_OK;
    for (int i = 0; status == HIT_OK && i < UPDATES_PER_RUN; i++) {
        status = run_frame(state, tuning, profile);
    }
    return status;
}

static size_t crowd_items(const void *state) {
    return ((const crowd_state *)state)->copies * UPDATES_PER_RUN;
}

static size_t particles_in(const cast_cloth *cloth) {
    return cloth->sheet.columns * cloth->sheet.rows;
}

// A part is an object or, after the objects, a cloth.
static uint64_t add_part(uint64_t digest, const crowd_state *self, size_t copy, size_t part) {
    const hit_crowd *crowd = troupe_crowd(self->players);
    if (part < self->description->object_count) {
        struct {
            hit_matrix world;
            hit_transform local;
        } pose;
        hit_objects_world(crowd, troupe_objects(self->players, copy) + part, &pose.world, 1);
        hit_objects_local(crowd, troupe_objects(self->players, copy) + part, &pose.local, 1);
        return digest_add(digest, &pose, sizeof pose);
    }
    const size_t cloth = part - self->description->object_count;
    const size_t count = particles_in(&self->description->cloths[cloth]);
    hit_vec3 *positions = allocate(count, sizeof *positions);
    hit_cloth_positions(crowd, troupe_cloths(self->players, copy)[cloth], positions);
    digest = digest_add(digest, positions, count * sizeof *positions);
    free(positions);
    return digest;
}

static size_t parts_of(const crowd_state *self) {
    return self->description->object_count + self->description->cloth_count;
}

static uint64_t crowd_digest(const void *state) {
    const crowd_state *self = state;
    uint64_t digest = DIGEST_START;
    for (size_t copy = 0; copy < self->copies; copy++) {
        for (size_t part = 0; part < parts_of(self); part++) {
            digest = add_part(digest, self, copy, part);
        }
    }
    return digest;
}

static uint64_t *digests_after_run(crowd_state *self, const hit_tuning *tuning) {
    failure why;
    rewind_crowd(self, tuning, &why);
    run_crowd(self, tuning, NULL);
    uint64_t *digests = allocate(self->copies * parts_of(self), sizeof *digests);
    for (size_t i = 0; i < self->copies * parts_of(self); i++) {
        digests[i] = add_part(DIGEST_START, self, i / parts_of(self), i % parts_of(self));
    }
    return digests;
}

static void explain_crowd(void *state, const hit_tuning *expected, const hit_tuning *found,
                          FILE *to) {
    crowd_state *self = state;
    uint64_t *right = digests_after_run(self, expected), *other = digests_after_run(self, found);
    const size_t parts = parts_of(self), objects = self->description->object_count;
    size_t at = 0;
    while (at < self->copies * parts && right[at] == other[at]) {
        at++;
    }
    if (at < self->copies * parts) {
        const size_t part = at % parts;
        fprintf(to, "%s %zu of copy %zu is the first that differs after %d updates\n",
                part < objects ? "object" : "cloth", part < objects ? part : part - objects,
                at / parts, UPDATES_PER_RUN);
    } else {
        fprintf(to, "nothing differs after %d updates of a second run\n", UPDATES_PER_RUN);
    }
    free(right);
    free(other);
}

static size_t crowd_figures(void *state, case_figure *figures) {
    const crowd_state *self = state;
    const hit_crowd_counts counts = hit_crowd_count(troupe_crowd(self->players));
    const double copies = (double)self->copies;
    figures[0] = (case_figure){"colliders_per_character", (double)counts.colliders / copies};
    figures[1] = (case_figure){"joints_per_character", (double)counts.chain_joints / copies};
    figures[2] = (case_figure){"particles_per_character", (double)counts.cloth_particles / copies};
    return 3;
}

#define CROWD_METHODS                                                                              \
    .destroy = destroy_crowd, .rewind = rewind_crowd, .run = run_crowd, .items = crowd_items,      \
    .digest = crowd_digest, .explain = explain_crowd, .figures = crowd_figures,                    \
    .frame = run_frame, .frames_per_run = UPDATES_PER_RUN

case_list character_cases(void) {
    static const case_methods methods = {.create = create_standard, CROWD_METHODS};
    static const crowd_style crowd = STYLE_CROWD, costume = STYLE_COSTUME, hair = STYLE_HAIR;
    static const bench_case cases[] = {
        {"characters/crowd", HIT_FAMILY_CHARACTERS, &methods, &crowd, .sizes = {1, 100},
         .full_sizes = {1, 10, 100, 1000, 10000}, .largest_size = 30000, .verify_size = 7,
         .verify_frames = 120},
        {"characters/costume", HIT_FAMILY_CHARACTERS, &methods, &costume, .sizes = {10},
         .full_sizes = {1, 100}, .largest_size = 30000, .verify_size = 5, .verify_frames = 120},
        {"characters/hair", HIT_FAMILY_CHARACTERS, &methods, &hair, .sizes = {1},
         .full_sizes = {1, 100}, .largest_size = 10000, .verify_size = 3, .verify_frames = 120},
    };
    return (case_list){cases, sizeof cases / sizeof *cases};
}

bench_case character_case_of_cast(const char *name, const cast *description) {
    static const case_methods methods = {.create = create_users, CROWD_METHODS};
    const size_t largest = troupe_most_copies(description);
    bench_case made = {
        name,         HIT_FAMILY_CHARACTERS,   &methods,         description,
        .sizes = {1}, .largest_size = largest, .verify_size = 1, .verify_frames = 120};
    for (size_t i = 0, size = 1; size <= 10000 && size <= largest; i++, size *= 10) {
        made.full_sizes[i] = size;
    }
    return made;
}
