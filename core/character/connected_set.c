#include "character/connected_set.h"

#include "kernels/character/character_kernels.h"

void hit_inherit_set(hit_crowd *crowd, uint32_t object) {
    node *own = node_at(crowd, object);
    const node *parent = node_at(crowd, own->parent);
    const uint32_t top = parent->collision ? parent->set_top : object;
    own->set_top = own->collision ? top : 0;
    own->skeleton_owner = own->bones ? object : parent->skeleton_owner;
}

static uint32_t nearest_skeleton(const hit_crowd *crowd, uint32_t object) {
    while (object && !node_at(crowd, object)->bones) {
        object = node_at(crowd, object)->parent;
    }
    return object;
}

uint32_t hit_find_set_top(hit_crowd *crowd, uint32_t object) {
    uint32_t top = 0;
    for (uint32_t at = object; node_at(crowd, at)->collision; at = node_at(crowd, at)->parent) {
        top = at;
    }
    node_at(crowd, top)->set_top = top;
    node_at(crowd, top)->skeleton_owner = nearest_skeleton(crowd, top);
    return top;
}

static uint32_t next_in_set(const hit_crowd *crowd, uint32_t at, uint32_t top) {
    at = next_in_tree(crowd, at, top);
    while (at && !node_at(crowd, at)->collision) {
        at = next_beside(crowd, at, top);
    }
    return at;
}

typedef struct roll {
    uint32_t *members;
    size_t member_count, shape_count;
} roll;

static hit_status call_roll(hit_crowd *crowd, uint32_t top, roll *found) {
    for (uint32_t at = top; at; at = next_in_set(crowd, at, top)) {
        found->members =
            scratch_for(crowd, SCRATCH_MEMBERS, found->member_count + 1, sizeof(uint32_t));
        if (!found->members) {
            return HIT_ERROR_OUT_OF_MEMORY;
        }
        found->members[found->member_count++] = at;
        if (at != top) {
            hit_inherit_set(crowd, at);
        }
        const node *member = node_at(crowd, at);
        for (size_t i = 0; i < member->collision->asset_count; i++) {
            found->shape_count += asset_at(crowd, member->collision->assets[i].index)->count;
        }
    }
    return found->shape_count <= INT32_MAX ? HIT_OK : HIT_ERROR_TOO_MANY;
}

// A disabled component's shapes are listed with no tags. Returns the next free place.
static size_t list_member(const hit_crowd *crowd, uint32_t object, const connected_set *set,
                          uint32_t *tags, size_t place) {
    const component *held = node_at(crowd, object)->collision;
    for (size_t i = 0; i < held->asset_count; i++) {
        const asset_record *asset = asset_at(crowd, held->assets[i].index);
        for (size_t j = 0; j < asset->count; j++, place++) {
            set->shapes[place] =
                (set_shape){&asset->shapes[j], object, held->assets[i].index, 0, 0};
            for (size_t w = 0; w < set->tag_words; w++) {
                tags[w * set->count + place] = held->disabled ? 0 : asset->shapes[j].tags.words[w];
            }
        }
    }
    return place;
}

hit_status hit_list_set(hit_crowd *crowd, const hit_backend *backend, uint32_t top,
                        connected_set *set) {
    roll found = {0};
    RETURN_ON_ERROR(call_roll(crowd, top, &found));
    const size_t members = found.member_count, words = crowd->tag_words * found.shape_count;
    set_shape *shapes = scratch_for(crowd, SCRATCH_SHAPES, found.shape_count, sizeof *shapes);
    uint32_t *tags = scratch_for(crowd, SCRATCH_WORDS, 2 * words + 2 * members + 1, sizeof *tags);
    if (!shapes || !tags) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    uint32_t *won = tags + words, *first_shape = won + words;
    int32_t *priority = (int32_t *)first_shape + members + 1;
    *set = (connected_set){shapes, found.shape_count, crowd->tag_words, won};
    first_shape[0] = 0;
    for (size_t i = 0; i < members; i++) {
        priority[i] = node_at(crowd, found.members[i])->collision->priority;
        first_shape[i + 1] =
            (uint32_t)list_member(crowd, found.members[i], set, tags, first_shape[i]);
    }
    const uint32_t first_component[] = {0, (uint32_t)members};
    gather_job job = {
        .in = {1, first_component, first_shape, priority, .tag_words = set->tag_words}};
    for (size_t w = 0; w < set->tag_words; w++) {
        job.in.tags[w] = tags + w * set->count;
        job.out.won[w] = won + w * set->count;
    }
    gather_kernels_of(backend)->gather(&job, 0, 1);
    return HIT_OK;
}

static int32_t joint_object(const hit_crowd *crowd, uint32_t holder, uint32_t number) {
    const node *own = node_at(crowd, holder);
    const skeleton *bones = node_at(crowd, own->skeleton_owner)->bones;
    if (number == 0 || !bones || number > bones->count) {
        return (int32_t)holder;
    }
    const uint32_t joint = index_beside(crowd, own, bones->joints[number - 1]);
    return (int32_t)(joint ? joint : holder);
}

void hit_shape_joints(const hit_crowd *crowd, const set_shape *shape, int32_t *joint,
                      int32_t *end_joint) {
    const hit_tagged_shape *source = shape->source;
    *joint = joint_object(crowd, shape->object, source->joint);
    *end_joint = source->end_joint ? joint_object(crowd, shape->object, source->end_joint) : *joint;
}
