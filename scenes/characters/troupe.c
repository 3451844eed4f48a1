#include "scenes/characters/troupe.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"
#include "scenes/base/text.h"
#include "scenes/characters/cast_tree.h"

#define GRID_SPACING 2.0F

enum { MOST_GIGABYTES = 4, FEWEST_COPIES_FOR_THREADS = 16 };

struct troupe {
    const cast *description;
    hit_crowd *crowd;
    cast_tree tree;
    size_t copies, grid_side;
    size_t frame, changes_made;

    hit_asset *assets;
    hit_group *groups;
    hit_sheet *sheets;
    hit_object *objects; // these three hold one copy after another
    hit_cloth *cloths;
    bool *reequipped;
    size_t *object_places, *asset_places; // in the cast, by a handle's index

    index_list animated;
    hit_object *animated_objects;
    hit_transform *poses;
};

static bool succeeded(hit_status status, const char *part, const char *name, failure *why) {
    return status == HIT_OK ||
           fail(why, "%s \"%s\": %s", part, excerpt_of(name).text, hit_status_message(status));
}

// The handles that a list of places names. Release them with free.
#define HANDLES_OF(list, all) handles_of(list, all, sizeof *(all))

static void *handles_of(index_list list, const void *all, size_t bytes) {
    char *handles = allocate(list.count, bytes);
    for (size_t i = 0; i < list.count; i++) {
        memcpy(handles + i * bytes, (const char *)all + list.items[i] * bytes, bytes);
    }
    return handles;
}

static hit_object object_or_none(const troupe *players, size_t copy, size_t object) {
    return object == CAST_NONE ? (hit_object){0} : troupe_objects(players, copy)[object];
}

static bool create_asset(troupe *players, size_t index, failure *why) {
    const cast_asset *asset = &players->description->assets[index];
    hit_tagged_shape *shapes = allocate(asset->shape_count, sizeof *shapes);
    for (size_t i = 0; i < asset->shape_count; i++) {
        const cast_shape *shape = &asset->shapes[i];
        shapes[i] = (hit_tagged_shape){shape->collider, shape->tags,
                                       joint_number(&players->tree, shape->joint),
                                       joint_number(&players->tree, shape->end_joint)};
    }
    const hit_status status =
        hit_asset_create(players->crowd, shapes, asset->shape_count, &players->assets[index]);
    free(shapes);
    players->asset_places[players->assets[index].index] = index;
    return succeeded(status, "asset", asset->name, why);
}

static bool create_shared_parts(troupe *players, failure *why) {
    const cast *all = players->description;
    bool fine = true;
    for (size_t i = 0; fine && i < all->asset_count; i++) {
        fine = create_asset(players, i, why);
    }
    for (size_t i = 0; fine && i < all->group_count; i++) {
        fine =
            succeeded(hit_group_create(players->crowd, &all->groups[i].tags, &players->groups[i]),
                      "group", all->groups[i].name, why);
    }
    for (size_t i = 0; fine && i < all->cloth_count; i++) {
        fine =
            succeeded(hit_sheet_create(players->crowd, &all->cloths[i].sheet, &players->sheets[i]),
                      "cloth", all->cloths[i].name, why);
    }
    return fine;
}

static hit_status dress(troupe *players, size_t copy, size_t object, const cast_collision *worn) {
    hit_asset *assets = HANDLES_OF(worn->assets, players->assets);
    const hit_collision collision = {assets, worn->assets.count, worn->priority, worn->disabled};
    const hit_status status = hit_object_set_collision(
        players->crowd, troupe_objects(players, copy)[object], worn->present ? &collision : NULL);
    free(assets);
    return status;
}

static void move_to_grid(const troupe *players, size_t copy, size_t parent, hit_transform *pose) {
    if (copy > 0 && parent == CAST_NONE) {
        const size_t column = copy % players->grid_side, row = copy / players->grid_side;
        pose->position.x += GRID_SPACING * (float)column;
        pose->position.z += GRID_SPACING * (float)row;
    }
}

static bool create_objects(troupe *players, size_t copy, failure *why) {
    const cast *all = players->description;
    hit_object *handles = players->objects + copy * all->object_count;
    for (size_t i = 0; i < all->object_count; i++) {
        const size_t index = players->tree.parents_first[i];
        const cast_object *object = &all->objects[index];
        hit_transform local = object->local;
        move_to_grid(players, copy, object->parent, &local);
        hit_status status = hit_object_create(
            players->crowd, object_or_none(players, copy, object->parent), &local, &handles[index]);
        if (status == HIT_OK && object->collision.present) {
            status = dress(players, copy, index, &object->collision);
        }
        if (!succeeded(status, "object", object->name, why)) {
            return false;
        }
        players->object_places[handles[index].index] = index;
    }
    bool fine = true;
    for (size_t i = 0; fine && i < all->object_count; i++) {
        const index_list skeleton = players->tree.skeletons[i];
        if (skeleton.count) {
            hit_object *joints = HANDLES_OF(skeleton, handles);
            fine = succeeded(
                hit_object_set_skeleton(players->crowd, handles[i], joints, skeleton.count),
                "object", all->objects[i].name, why);
            free(joints);
        }
    }
    for (size_t i = 0; i < players->animated.count; i++) {
        players->animated_objects[copy * players->animated.count + i] =
            handles[players->animated.items[i]];
    }
    return fine;
}

static bool create_chain(troupe *players, size_t copy, const cast_chain *chain, hit_chain *handle,
                         failure *why) {
    hit_object *joints = HANDLES_OF(chain->joints, troupe_objects(players, copy));
    hit_group *groups = HANDLES_OF(chain->groups, players->groups);
    const hit_chain_def def = {.joints = joints,
                               .joint_count = chain->joints.count,
                               .springs = chain->springs,
                               .centre = object_or_none(players, copy, chain->centre),
                               .collides_with = {object_or_none(players, copy, chain->object),
                                                 groups, chain->groups.count},
                               .lagging_length = chain->lagging_length};
    const hit_status status = hit_chain_create(players->crowd, &def, handle);
    free(joints);
    free(groups);
    if (status == HIT_ERROR_IN_USE) {
        return fail(why, "chain \"%s\" overlaps another chain; a joint can be in only one",
                    excerpt_of(chain->name).text);
    }
    return succeeded(status, "chain", chain->name, why);
}

static bool create_chains(troupe *players, size_t copy, failure *why) {
    const cast *all = players->description;
    hit_chain *handles = allocate(all->chain_count, sizeof *handles);
    bool fine = true;
    for (size_t i = 0; fine && i < all->chain_count; i++) {
        fine = create_chain(players, copy, &all->chains[i], &handles[i], why);
    }
    for (size_t i = 0; fine && i < all->chain_count; i++) {
        const cast_chain *chain = &all->chains[i];
        const hit_status status = chain->link == CAST_NONE
                                      ? HIT_OK
                                      : hit_chain_link(players->crowd, handles[i],
                                                       handles[chain->link], chain->link_stiffness);
        fine =
            status == HIT_ERROR_IN_USE
                ? fail(why,
                       "chain \"%s\" links to \"%s\", which is itself or has a link in already",
                       excerpt_of(chain->name).text, excerpt_of(all->chains[chain->link].name).text)
                : succeeded(status, "chain", chain->name, why);
    }
    free(handles);
    return fine;
}

static bool create_cloths(troupe *players, size_t copy, failure *why) {
    const cast *all = players->description;
    bool fine = true;
    for (size_t i = 0; fine && i < all->cloth_count; i++) {
        const cast_cloth *cloth = &all->cloths[i];
        hit_group *groups = HANDLES_OF(cloth->groups, players->groups);
        const hit_cloth_def def = {
            players->sheets[i],
            object_or_none(players, copy, cloth->joint),
            {object_or_none(players, copy, cloth->object), groups, cloth->groups.count}};
        hit_cloth *handle = &players->cloths[copy * all->cloth_count + i];
        fine = succeeded(hit_cloth_create(players->crowd, &def, handle), "cloth", cloth->name, why);
        free(groups);
    }
    return fine;
}

static index_list animated_objects(const cast *all) {
    index_list found = {allocate(all->object_count, sizeof(size_t)), 0};
    for (size_t i = 0; i < all->object_count; i++) {
        const cast_animation *motion = &all->objects[i].animation;
        const hit_vec3 velocity = motion->velocity;
        if (motion->period > 0 || velocity.x != 0 || velocity.y != 0 || velocity.z != 0) {
            found.items[found.count++] = i;
        }
    }
    return found;
}

static void allocate_handles(troupe *players) {
    const cast *all = players->description;
    const size_t copies = players->copies;
    players->assets = allocate(all->asset_count, sizeof(hit_asset));
    players->groups = allocate(all->group_count, sizeof(hit_group));
    players->sheets = allocate(all->cloth_count, sizeof(hit_sheet));
    players->objects = allocate(copies, all->object_count * sizeof(hit_object));
    players->cloths = allocate(copies, all->cloth_count * sizeof(hit_cloth));
    players->reequipped = allocate(copies, sizeof(bool));
    // A new crowd numbers its handles from 1.
    players->object_places = allocate(copies * all->object_count + 1, sizeof(size_t));
    players->asset_places = allocate(all->asset_count + 1, sizeof(size_t));
    players->animated = animated_objects(all);
    players->animated_objects = allocate(copies, players->animated.count * sizeof(hit_object));
    players->poses = allocate(copies, players->animated.count * sizeof(hit_transform));
}

static size_t shapes_worn(const cast *characters, const cast_collision *collision) {
    size_t count = 0;
    for (size_t i = 0; i < collision->assets.count; i++) {
        count += characters->assets[collision->assets.items[i]].shape_count;
    }
    return count;
}

// An object takes about 400 bytes with its share of a chain, and a worn shape 100. A cloth takes 24
// bytes a slot, and its sheet, which the copies share, 80.
size_t troupe_most_copies(const cast *description) {
    double slots = 0, shapes = 0;
    for (size_t i = 0; i < description->object_count; i++) {
        shapes += (double)shapes_worn(description, &description->objects[i].collision);
    }
    for (size_t i = 0; i < description->change_count; i++) {
        shapes += (double)shapes_worn(description, &description->changes[i].collision);
    }
    for (size_t i = 0; i < description->cloth_count; i++) {
        const hit_sheet_def *sheet = &description->cloths[i].sheet;
        slots += (double)((sheet->columns + 3) * (sheet->rows + 3) + 256);
    }
    const double each = 1000 + 400 * (double)description->object_count + 100 * shapes + 24 * slots;
    return (size_t)fmax((MOST_GIGABYTES * 1e9 - 80 * slots) / each, 0);
}

troupe *troupe_create(const cast *description, size_t copies, failure *why) {
    if (copies > troupe_most_copies(description)) {
        fail(why, "these characters are too large: %d GB hold %zu copies of them, not %zu",
             MOST_GIGABYTES, troupe_most_copies(description), copies);
        return NULL;
    }
    troupe *players = allocate(1, sizeof *players);
    *players =
        (troupe){description, .copies = copies, .grid_side = (size_t)ceil(sqrt((double)copies))};
    allocate_handles(players);
    hit_crowd_create(NULL, &players->crowd);
    allocated(players->crowd);
    bool fine =
        cast_tree_create(description, &players->tree, why) && create_shared_parts(players, why);
    for (size_t copy = 0; fine && copy < copies; copy++) {
        fine = create_objects(players, copy, why) && create_chains(players, copy, why) &&
               create_cloths(players, copy, why);
    }
    const hit_status status = fine ? troupe_rewind(players, NULL) : HIT_OK;
    if (status != HIT_OK) {
        fine = fail(why, "cannot pose the characters: %s", hit_status_message(status));
    }
    if (!fine) {
        troupe_destroy(players);
        return NULL;
    }
    return players;
}

void troupe_destroy(troupe *players) {
    if (!players) {
        return;
    }
    hit_crowd_destroy(players->crowd);
    cast_tree_free(&players->tree);
    void *const arrays[] = {
        players->assets,        players->groups,          players->sheets,
        players->objects,       players->cloths,          players->reequipped,
        players->object_places, players->asset_places,    players->animated.items,
        players->poses,         players->animated_objects};
    for (size_t i = 0; i < sizeof arrays / sizeof(void *); i++) {
        free(arrays[i]);
    }
    free(players);
}

// Steps of the golden ratio spread any number of copies evenly over a period.
static void pose_copy(const troupe *players, size_t copy) {
    const double time = (double)players->frame * players->description->dt;
    const float lead = (float)((uint32_t)copy * 0x9E3779B9U >> 8) * 0x1p-24F;
    for (size_t i = 0; i < players->animated.count; i++) {
        const cast_object *object = &players->description->objects[players->animated.items[i]];
        hit_transform *pose = &players->poses[copy * players->animated.count + i];
        *pose = cast_pose(object, time, lead);
        move_to_grid(players, copy, object->parent, pose);
    }
}

static void animate_share(const troupe *players, int thread, int team, hit_profile *profile) {
    const double begin = profile ? omp_get_wtime() : 0;
    const size_t end = players->copies * (size_t)(thread + 1) / (size_t)team;
    for (size_t copy = players->copies * (size_t)thread / (size_t)team; copy < end; copy++) {
        pose_copy(players, copy);
    }
    if (profile) {
        hit_profile_add(profile, (hit_span){STAGE_ANIMATE, thread, begin, .end = omp_get_wtime()});
    }
}

static hit_status animate(const troupe *players, const hit_tuning *tuning, hit_profile *profile) {
    const int threads = hit_tuning_threads(tuning, HIT_FAMILY_CHARACTERS, players->copies);
    if (threads > 1 && players->copies >= FEWEST_COPIES_FOR_THREADS) {
#pragma omp parallel num_threads(threads)
        animate_share(players, omp_get_thread_num(), omp_get_num_threads(), profile);
    } else {
        animate_share(players, 0, 1, profile);
    }
    return hit_objects_set_local(players->crowd, players->animated_objects, players->poses,
                                 players->copies * players->animated.count);
}

hit_status troupe_advance(troupe *players, const hit_tuning *tuning, hit_profile *profile) {
    const cast *all = players->description;
    hit_status status = HIT_OK;
    players->frame++;
    while (players->changes_made < all->change_count &&
           all->changes[players->changes_made].frame <= players->frame) {
        const cast_change *change = &all->changes[players->changes_made++];
        for (size_t copy = 0; status == HIT_OK && copy < players->copies; copy++) {
            status = troupe_equip(players, copy, change->object, &change->collision);
        }
    }
    status = status == HIT_OK ? animate(players, tuning, profile) : status;
    return status == HIT_OK ? hit_crowd_update(players->crowd, all->dt, tuning, profile) : status;
}

static hit_status rewind_copy(troupe *players, size_t copy) {
    const cast *all = players->description;
    hit_status status = HIT_OK;
    for (size_t i = 0; status == HIT_OK && i < all->object_count; i++) {
        if (players->reequipped[copy]) {
            status = dress(players, copy, i, &all->objects[i].collision);
        }
        if (status == HIT_OK && all->objects[i].parent == CAST_NONE) {
            status = hit_character_rest(players->crowd, troupe_objects(players, copy)[i]);
        }
    }
    players->reequipped[copy] = false;
    return status;
}

hit_status troupe_rewind(troupe *players, const hit_tuning *tuning) {
    players->frame = players->changes_made = 0;
    hit_status status = animate(players, tuning, NULL);
    for (size_t copy = 0; status == HIT_OK && copy < players->copies; copy++) {
        status = rewind_copy(players, copy);
    }
    return status == HIT_OK ? hit_crowd_update(players->crowd, 0, tuning, NULL) : status;
}

hit_status troupe_equip(troupe *players, size_t copy, size_t object,
                        const cast_collision *collision) {
    players->reequipped[copy] = true;
    return dress(players, copy, object, collision);
}

hit_crowd *troupe_crowd(const troupe *players) { return players->crowd; }
size_t troupe_frame(const troupe *players) { return players->frame; }
const hit_asset *troupe_assets(const troupe *players) { return players->assets; }
const hit_group *troupe_groups(const troupe *players) { return players->groups; }

const hit_object *troupe_objects(const troupe *players, size_t copy) {
    return players->objects + copy * players->description->object_count;
}

const hit_cloth *troupe_cloths(const troupe *players, size_t copy) {
    return players->cloths + copy * players->description->cloth_count;
}

size_t troupe_object_index(const troupe *players, hit_object object) {
    return players->object_places[object.index];
}

size_t troupe_asset_index(const troupe *players, hit_asset asset) {
    return players->asset_places[asset.index];
}
