#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "bench/cases/plan.h"
#include "bench/cli/command.h"
#include "bench/report/table.h"
#include "scenes/base/allocate.h"
#include "scenes/base/text.h"
#include "scenes/characters/cast_json/names.h"
#include "scenes/characters/gathering.h"
#include "scenes/scene.h"

static struct {
    char *object, *step;
    char **groups;
    int json;
} typed;

typedef struct inspection {
    scene opened;
    troupe *players;
    size_t object;
    hit_group *groups;
    size_t group_count;
    hit_tags wanted; // the tags of the groups
    hit_object winners[HIT_MAX_TAGS];
    gathering found;
} inspection;

static bool find_object(inspection *self, failure *why) {
    const cast *characters = &self->opened.characters;
    const char **names = (const char **)allocate(characters->object_count + 1, sizeof *names);
    for (size_t i = 0; i < characters->object_count; i++) {
        names[i] = characters->objects[i].name;
    }
    const bool known = find_name(typed.object, names, "object", &self->object, why);
    free((void *)names);
    return known;
}

static bool find_groups(inspection *self, failure *why) {
    const cast *characters = &self->opened.characters;
    const char **names = (const char **)allocate(characters->group_count + 1, sizeof *names);
    for (size_t i = 0; i < characters->group_count; i++) {
        names[i] = characters->groups[i].name;
    }
    while (typed.groups && typed.groups[self->group_count]) {
        self->group_count++;
    }
    self->groups = allocate(self->group_count, sizeof *self->groups);
    memset(&self->wanted, typed.groups ? 0 : UINT8_MAX, sizeof self->wanted);
    bool known = true;
    for (size_t i = 0, group = 0; known && typed.groups && typed.groups[i]; i++) {
        known = find_name(typed.groups[i], names, "group", &group, why);
        for (size_t word = 0; known && word < HIT_TAG_WORDS; word++) {
            self->groups[i] = troupe_groups(self->players)[group];
            self->wanted.words[word] |= characters->groups[group].tags.words[word];
        }
    }
    free((void *)names);
    return known;
}

static bool dress(inspection *self, uint64_t step, failure *why) {
    const cast *characters = &self->opened.characters;
    self->players = troupe_create(characters, 1, why);
    for (size_t i = 0; self->players && i < characters->change_count; i++) {
        const cast_change *change = &characters->changes[i];
        const hit_status status =
            change->frame <= step
                ? troupe_equip(self->players, 0, change->object, &change->collision)
                : HIT_OK;
        if (status != HIT_OK) {
            return fail(why, "%s", hit_status_message(status));
        }
    }
    return self->players != NULL;
}

static bool inspect(inspection *self, uint64_t step, failure *why) {
    if (!find_object(self, why) || !dress(self, step, why) || !find_groups(self, why)) {
        return false;
    }
    const hit_object object = troupe_objects(self->players, 0)[self->object];
    const hit_status status =
        hit_object_tag_winners(troupe_crowd(self->players), object, self->winners);
    return status == HIT_OK ? gather_for(self->players, object, self->groups, self->group_count,
                                         &self->found, why)
                            : fail(why, "%s", hit_status_message(status));
}

static const char *object_name(const inspection *self, hit_object object) {
    return self->opened.characters.objects[troupe_object_index(self->players, object)].name;
}

static int32_t priority_of(const inspection *self, hit_object object) {
    hit_collision collision = {0};
    hit_object_collision(troupe_crowd(self->players), object, &collision);
    return collision.priority;
}

static const cast_shape *shape_of(const inspection *self, const hit_candidate *candidate) {
    return candidate_shape(self->players, &self->opened.characters, candidate);
}

static void print_json(const inspection *self) {
    json_t *names = allocated(json_array());
    for (size_t i = 0; i < self->found.count; i++) {
        const hit_candidate *candidate = &self->found.candidates[i];
        if (candidate->fate == HIT_GATHERED) {
            json_array_append_new(
                names, allocated(json_sprintf("%s/%s", object_name(self, candidate->object),
                                              shape_of(self, candidate)->name)));
        }
    }
    json_dumpf(names, stdout, 0);
    putchar('\n');
    json_decref(names);
}

// Adds to a list with commas. It takes over `item`.
static void append(char **list, char *item) {
    char *longer = format_text("%s%s%s", *list, **list ? ", " : "", item);
    free(*list);
    free(item);
    *list = longer;
}

// Adds the cells for a shape's tags and for its fate, which says who took each tag that it lost.
static void add_verdict(const inspection *self, const hit_candidate *candidate, table *rows) {
    static const char *const fates[] = {[HIT_GATHERED] = "gathered",
                                        [HIT_OVERRIDDEN] = "overridden",
                                        [HIT_NOT_IN_GROUPS] = "no tag in the groups",
                                        [HIT_DISABLED] = "its component is disabled"};
    const cast *characters = &self->opened.characters;
    char *tags = allocate(1, 1), *losses = allocate(1, 1);
    for (size_t i = 0; i < characters->tag_count; i++) {
        const uint8_t tag = (uint8_t)i;
        if (!hit_tags_have(&shape_of(self, candidate)->tags, tag)) {
            continue;
        }
        append(&tags, format_text("%s", characters->tags[tag]));
        if (candidate->fate != HIT_DISABLED && hit_tags_have(&self->wanted, tag) &&
            !hit_tags_have(&candidate->won, tag)) {
            append(&losses, format_text("%s to %s (priority %d)", characters->tags[tag],
                                        object_name(self, self->winners[tag]),
                                        priority_of(self, self->winners[tag])));
        }
    }
    table_cell(rows, "%s", tags);
    table_cell(rows, "%s%s%s", fates[candidate->fate], *losses ? ": lost " : "", losses);
    free(tags);
    free(losses);
}

static void print_table(const inspection *self) {
    table *rows = table_new("lllrl");
    table_row(rows, (const char *[]){"shape", "asset", "kind", "priority", "tags", "fate", NULL});
    size_t gathered = 0;
    for (hit_fate fate = HIT_GATHERED; fate <= HIT_DISABLED; fate++) {
        for (size_t i = 0; i < self->found.count; i++) {
            const hit_candidate *candidate = &self->found.candidates[i];
            if (candidate->fate != fate) {
                continue;
            }
            const size_t asset = troupe_asset_index(self->players, candidate->asset);
            const cast_shape *shape = shape_of(self, candidate);
            gathered += fate == HIT_GATHERED;
            table_cell(rows, "%s/%s", object_name(self, candidate->object), shape->name);
            table_cell(rows, "%s", self->opened.characters.assets[asset].name);
            table_cell(rows, "%s", hit_collider_kind_name(shape->collider.kind));
            table_cell(rows, "%d", priority_of(self, candidate->object));
            add_verdict(self, candidate, rows);
            table_end_row(rows);
        }
    }
    print_safely(stdout, typed.object);
    printf(" gathers %zu of the %zu shapes in its connected set.\n", gathered, self->found.count);
    if (self->found.count > 0) {
        putchar('\n');
        table_print(rows, stdout);
    }
    table_free(rows);
}

static void print_gathering(const inspection *self) {
    hit_collision collision;
    const hit_object object = troupe_objects(self->players, 0)[self->object];
    if (typed.json) {
        print_json(self);
    } else if (hit_object_collision(troupe_crowd(self->players), object, &collision) == HIT_OK) {
        print_table(self);
    } else {
        print_safely(stdout, typed.object);
        puts(" has no collision component, so it gathers nothing.");
    }
}

static exit_code run_gather(operands given, failure *why) {
    if (!typed.object) {
        fail(why, "gather needs --object NAME; see hitbench gather --help");
        return EXIT_BAD_INPUT;
    }
    inspection self = {0};
    uint64_t step = 0;
    const bool inspected = option_whole("--step", typed.step, 0, UINT64_MAX, &step, why) &&
                           scene_open(given.words[0], 0, DEFAULT_SEED, &self.opened, why) &&
                           (inspect(&self, step, why) || fail_at(why, "%s", given.words[0]));
    if (inspected) {
        print_gathering(&self);
    }
    troupe_destroy(self.players);
    free(self.found.candidates);
    free(self.groups);
    scene_free(&self.opened);
    return inspected ? EXIT_FINE : EXIT_BAD_INPUT;
}

static const struct poptOption options[] = {
    {"object", 0, POPT_ARG_STRING, &typed.object, 0,
     "The object that gathers; in a VRM file it is \"avatar\"", "NAME"},
    {"group", 0, POPT_ARG_ARGV, &typed.groups, 0,
     "A tag group to gather; may be repeated (default: every tag)", "NAME"},
    {"step", 0, POPT_ARG_STRING, &typed.step, 0,
     "Apply the scene's changes up to this step (default: none)", "N"},
    {"json", 0, POPT_ARG_NONE, &typed.json, 0, "Print only an array of \"object/shape\" names",
     NULL},
    POPT_TABLEEND};

const command gather_command = {
    .name = "gather",
    .summary = "Show the colliders that an object gets, and why the others lost",
    .usage = "SCENE",
    .details = "SCENE is a scene file, an avatar (.vrm, .glb, .gltf) or crowd.",
    .example = "hitbench gather wardrobe.json --object Apron --group LowerBody\n"
               "hitbench gather avatar.vrm --object avatar --json",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .run = run_gather,
};
