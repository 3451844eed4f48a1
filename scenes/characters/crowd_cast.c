#include "scenes/characters/crowd_cast.h"

#include <math.h>
#include <stdio.h>

#include "scenes/base/random.h"

enum { FOR_FIGURE = 410, FOR_GARMENTS };
enum { TAGS = 24, GROUPS = 4, VARIANTS = 4, CAPE_SIDE = 16, MAX_CHAINS = 64, MAX_CHAIN_JOINTS = 8 };

// clang-format off
enum { BASE, HIPS, SPINE, CHEST, NECK, HEAD, L_ARM, L_FOREARM, L_HAND, R_ARM, R_FOREARM, R_HAND,
       L_THIGH, L_SHIN, L_FOOT, R_THIGH, R_SHIN, R_FOOT, BONES };

// A walk towards +Z.
static const struct {
    const char *name;
    size_t parent;
    hit_vec3 position, axis;
    float angle, phase;
} bones[BONES] = {
    {"base",          CAST_NONE, {0, 0, 0},         {0, 1, 0}, 0.5F,  0.1F},
    {"hips",          BASE,      {0, 0.95F, 0},     {0, 0, 1}, 0.1F,  0},
    {"spine",         HIPS,      {0, 0.12F, 0},     {0, 1, 0}, 0.15F, 0.5F},
    {"chest",         SPINE,     {0, 0.18F, 0},     {1, 0, 0}, 0.1F,  0.25F},
    {"neck",          CHEST,     {0, 0.2F, 0},      {0, 0, 0}, 0,     0},
    {"head",          NECK,      {0, 0.1F, 0},      {1, 2, 1}, 0.4F,  0.3F},
    {"left arm",      CHEST,     {0.2F, 0.14F, 0},  {1, 0, 0}, 0.6F,  0.5F},
    {"left forearm",  L_ARM,     {0.04F, -0.27F, 0}, {1, 0, 0}, 0.3F, 0.6F},
    {"left hand",     L_FOREARM, {0, -0.25F, 0},    {0, 0, 0}, 0,     0},
    {"right arm",     CHEST,     {-0.2F, 0.14F, 0}, {1, 0, 0}, 0.6F,  0},
    {"right forearm", R_ARM,     {-0.04F, -0.27F, 0}, {1, 0, 0}, 0.3F, 0.1F},
    {"right hand",    R_FOREARM, {0, -0.25F, 0},    {0, 0, 0}, 0,     0},
    {"left thigh",    HIPS,      {0.09F, -0.05F, 0}, {1, 0, 0}, 0.55F, 0},
    {"left shin",     L_THIGH,   {0, -0.42F, 0},    {1, 0, 0}, 0.4F,  0.85F},
    {"left foot",     L_SHIN,    {0, -0.42F, 0},    {0, 0, 0}, 0,     0},
    {"right thigh",   HIPS,      {-0.09F, -0.05F, 0}, {1, 0, 0}, 0.55F, 0.5F},
    {"right shin",    R_THIGH,   {0, -0.42F, 0},    {1, 0, 0}, 0.4F,  0.35F},
    {"right foot",    R_SHIN,    {0, -0.42F, 0},    {0, 0, 0}, 0,     0},
};

#define BALL HIT_COLLIDER_SPHERE
#define ROD HIT_COLLIDER_CAPSULE
#define CONE HIT_COLLIDER_TAPERED_CAPSULE
#define BOX HIT_COLLIDER_OBB

// A part of the body for each tag. Its ends lie in two bones' spaces.
static const struct {
    const char *name;
    size_t group;
    hit_collider_kind kind;
    float radius;
    size_t bone, end_bone;
    hit_vec3 start, end;
} parts[TAGS] = {
    {"skull",          0, BALL, 0.1F,   HEAD,      HEAD,      {0, 0.08F, 0},      {0, 0.07F, 0}},
    {"jaw",            0, BALL, 0.06F,  HEAD,      HEAD,      {0, 0.01F, 0.04F},  {0, 0, 0.05F}},
    {"neck",           0, ROD,  0.05F,  NECK,      HEAD,      {0, 0, 0},          {0, 0, 0}},
    {"shoulders",      1, ROD,  0.06F,  L_ARM,     R_ARM,     {0, 0, 0},          {0, 0, 0}},
    {"chest",          1, ROD,  0.1F,   CHEST,     CHEST,     {0.06F, 0.05F, 0},  {-0.06F, 0.05F, 0}},
    {"back",           1, BOX,  0.07F,  CHEST,     CHEST,     {0, 0.02F, -0.04F}, {0, 0, -0.04F}},
    {"waist",          1, ROD,  0.1F,   SPINE,     CHEST,     {0, 0, 0},          {0, 0, 0}},
    {"pelvis",         1, ROD,  0.11F,  HIPS,      HIPS,      {0.05F, 0, 0},      {-0.05F, 0, 0}},
    {"left arm",       2, ROD,  0.045F, L_ARM,     L_FOREARM, {0, 0, 0},          {0, 0, 0}},
    {"left elbow",     2, BALL, 0.05F,  L_FOREARM, L_FOREARM, {0, 0, 0},          {0, 0.01F, 0}},
    {"left forearm",   2, ROD,  0.04F,  L_FOREARM, L_HAND,    {0, 0, 0},          {0, 0, 0}},
    {"left hand",      2, BALL, 0.05F,  L_HAND,    L_HAND,    {0, -0.05F, 0},     {0, -0.1F, 0}},
    {"right arm",      2, ROD,  0.045F, R_ARM,     R_FOREARM, {0, 0, 0},          {0, 0, 0}},
    {"right elbow",    2, BALL, 0.05F,  R_FOREARM, R_FOREARM, {0, 0, 0},          {0, 0.01F, 0}},
    {"right forearm",  2, ROD,  0.04F,  R_FOREARM, R_HAND,    {0, 0, 0},          {0, 0, 0}},
    {"right hand",     2, BALL, 0.05F,  R_HAND,    R_HAND,    {0, -0.05F, 0},     {0, -0.1F, 0}},
    {"left thigh",     3, CONE, 0.085F, L_THIGH,   L_SHIN,    {0, 0, 0},          {0, 0, 0}},
    {"left knee",      3, BALL, 0.06F,  L_SHIN,    L_SHIN,    {0, 0, 0.01F},      {0, 0.01F, 0}},
    {"left shin",      3, CONE, 0.06F,  L_SHIN,    L_FOOT,    {0, 0, 0},          {0, 0, 0}},
    {"left foot",      3, ROD,  0.04F,  L_FOOT,    L_FOOT,    {0, 0, 0},          {0, -0.02F, 0.15F}},
    {"right thigh",    3, CONE, 0.085F, R_THIGH,   R_SHIN,    {0, 0, 0},          {0, 0, 0}},
    {"right knee",     3, BALL, 0.06F,  R_SHIN,    R_SHIN,    {0, 0, 0.01F},      {0, 0.01F, 0}},
    {"right shin",     3, CONE, 0.06F,  R_SHIN,    R_FOOT,    {0, 0, 0},          {0, 0, 0}},
    {"right foot",     3, ROD,  0.04F,  R_FOOT,    R_FOOT,    {0, 0, 0},          {0, -0.02F, 0.15F}},
};

// A slot's assets cover a run of tags from `first_tag`.
static const struct {
    const char *name;
    size_t first_tag, fewest, most;
    int32_t priority;
} slots[CROWD_SLOTS] = {
    {"hood", 0, 3, 6, 4},        {"shirt", 3, 5, 9, 1},    {"coat", 2, 5, 9, 3},
    {"left sleeve", 8, 3, 5, 2}, {"right sleeve", 12, 3, 5, 5},
    {"trousers", 16, 6, 8, 1},   {"boots", 17, 5, 7, 2},
};
// clang-format on

static const char *const group_names[GROUPS] = {"Head", "Torso", "Arms", "Legs"};

typedef struct tailor {
    cast made;
    crowd_style style;
    random_stream stream;
} tailor;

#define NEW(by, count, type) ((type *)cast_allocate(&(by)->made, count, sizeof(type)))

static index_list run_of(tailor *by, size_t first, size_t count) {
    const index_list list = {NEW(by, count, size_t), count};
    for (size_t i = 0; i < count; i++) {
        list.items[i] = first + i;
    }
    return list;
}

static const char *numbered(tailor *by, const char *name, size_t number) {
    char text[64];
    snprintf(text, sizeof text, "%s %zu", name, number);
    return cast_copy_text(&by->made, text);
}

static cast_object *add_object(tailor *by, const char *name, size_t parent, hit_vec3 position) {
    cast_object *object = &by->made.objects[by->made.object_count++];
    *object = (cast_object){name, parent, .local = hit_transform_identity()};
    object->local.position = position;
    return object;
}

static cast_shape shape_of_part(const tailor *by, size_t tag, float bulk) {
    const float radius = parts[tag].radius * bulk;
    cast_shape shape = {parts[tag].name,
                        {by->style == STYLE_HAIR ? ROD : parts[tag].kind,
                         parts[tag].start,
                         radius,
                         parts[tag].end,
                         0.7F * radius,
                         {0, 0, 0, 1},
                         .half_extents = {2 * radius, 1.5F * radius, radius}},
                        .joint = parts[tag].bone,
                        .end_joint = parts[tag].end_bone};
    hit_tags_add(&shape.tags, (uint8_t)tag);
    return shape;
}

static void add_asset(tailor *by, const char *name, size_t first_tag, size_t count, float bulk) {
    cast_asset *asset = &by->made.assets[by->made.asset_count++];
    *asset = (cast_asset){name, NEW(by, count, cast_shape), count};
    for (size_t i = 0; i < count; i++) {
        asset->shapes[i] = shape_of_part(by, first_tag + i, bulk);
        // Some shapes also claim the next part, and may win one tag and lose the other.
        if (bulk > 1 && i + 1 < count && random_below(&by->stream, 4) == 0) {
            hit_tags_add(&asset->shapes[i].tags, (uint8_t)(first_tag + i + 1));
        }
    }
}

static void add_body(tailor *by) {
    for (size_t i = 0; i < BONES; i++) {
        cast_object *bone = add_object(by, bones[i].name, bones[i].parent, bones[i].position);
        if (bones[i].angle > 0) {
            bone->animation =
                (cast_animation){0.9F, bones[i].phase, bones[i].axis, .angle = bones[i].angle};
        }
    }
    by->made.objects[BASE].animation.velocity.z = 0.5F;
    by->made.objects[BASE].collision = (cast_collision){true, .assets = run_of(by, 0, 1)};
    for (size_t tag = 0; tag < TAGS; tag++) {
        by->made.tags[tag] = parts[tag].name;
        by->made.groups[parts[tag].group].name = group_names[parts[tag].group];
        hit_tags_add(&by->made.groups[parts[tag].group].tags, (uint8_t)tag);
    }
    add_asset(by, "body", 0, TAGS, 1);
}

// A slot's own list of assets is the start of a longer one that holds every variant.
static void add_slots(tailor *by) {
    for (size_t slot = 0; slot < CROWD_SLOTS; slot++) {
        cast_object *object = add_object(by, slots[slot].name, BASE, (hit_vec3){0, 0, 0});
        const index_list variants = run_of(by, by->made.asset_count, VARIANTS);
        object->collision =
            (cast_collision){true, false, slots[slot].priority, {variants.items, 1}};
        for (size_t i = 0; i < VARIANTS; i++) {
            const uint32_t spread = (uint32_t)(slots[slot].most - slots[slot].fewest + 1);
            const size_t count = slots[slot].fewest + random_below(&by->stream, spread);
            add_asset(by, numbered(by, slots[slot].name, i), slots[slot].first_tag, count,
                      random_between(&by->stream, 1.05F, 1.25F));
        }
    }
}

typedef struct fringe {
    const char *name;
    size_t parent, chains, joints;
    float height, radius, bone_length;
} fringe;

// Points spaced evenly round a square, drawn out to a circle, need no sine.
static hit_vec3 on_ring(size_t number, size_t count) {
    const float turn = 4 * ((float)number + 0.5F) / (float)count;
    const float x = fabsf(turn - 2) - 1, z = (turn < 2 ? 1.0F : -1.0F) * (1 - fabsf(x));
    const float length = sqrtf(x * x + z * z);
    return (hit_vec3){x / length, 0, z / length};
}

static void add_fringe(tailor *by, fringe ring) {
    for (size_t i = 0; i < ring.chains; i++) {
        const hit_vec3 out = on_ring(i, ring.chains);
        const hit_vec3 bone = {0.15F * ring.bone_length * out.x, -ring.bone_length,
                               0.15F * ring.bone_length * out.z};
        cast_chain *chain = &by->made.chains[by->made.chain_count++];
        *chain = (cast_chain){numbered(by, ring.name, i),
                              run_of(by, by->made.object_count, ring.joints + 1),
                              NEW(by, ring.joints, hit_spring),
                              .centre = CAST_NONE,
                              .object = BASE,
                              .groups = run_of(by, 0, GROUPS),
                              .link = CAST_NONE};
        add_object(by, numbered(by, chain->name, 0), ring.parent,
                   (hit_vec3){ring.radius * out.x, ring.height, ring.radius * out.z});
        for (size_t joint = 0; joint < ring.joints; joint++) {
            add_object(by, numbered(by, chain->name, joint + 1), by->made.object_count - 1, bone);
            const float stiffness = random_between(&by->stream, 0.5F, 1.5F);
            const float drag = random_between(&by->stream, 0.3F, 0.5F);
            chain->springs[joint] = (hit_spring){0.02F, stiffness, drag, {0, -0.3F, 0}};
        }
    }
}

static void add_cape(tailor *by) {
    hit_vec3 *positions = NEW(by, CAPE_SIDE * CAPE_SIDE, hit_vec3);
    for (size_t row = 0; row < CAPE_SIDE; row++) {
        for (size_t column = 0; column < CAPE_SIDE; column++) {
            const float across = (float)column / (CAPE_SIDE - 1) - 0.5F;
            const float down = (float)row / (CAPE_SIDE - 1);
            positions[row * CAPE_SIDE + column] =
                (hit_vec3){across * (0.44F + 0.2F * down), 0.17F - 0.9F * down,
                           0.2F * across * across - 0.135F};
        }
    }
    cast_cloth *cape = &by->made.cloths[by->made.cloth_count++];
    *cape = (cast_cloth){"cape", hit_sheet_defaults(), CHEST, BASE, run_of(by, 0, GROUPS)};
    cape->sheet.columns = cape->sheet.rows = CAPE_SIDE;
    cape->sheet.positions = positions;
}

static void embellish(tailor *by) {
    cast *made = &by->made;
    const size_t half = made->chain_count / 2;
    for (size_t i = 0; i < half; i++) {
        cast_chain *hair = &made->chains[i], *skirt = &made->chains[half + i];
        hair->groups.count = 1 + i % GROUPS;
        hair->lagging_length = i % 3 == 0;
        skirt->centre = i % 2 ? BASE : HIPS;
        skirt->link = half + (i + 1) % half;
        skirt->link_stiffness = 0.8F;
    }
    const hit_collider extras[] = {
        {HIT_COLLIDER_PLANE, {0, 0.6F, 0}, .normal = {0.1F, 1, 0}},
        {HIT_COLLIDER_INSIDE_SPHERE, {0, 1.1F, 0}, .radius = 0.62F},
        {HIT_COLLIDER_INSIDE_CAPSULE, {0, 0.5F, 0}, 0.3F, .end = {0, 1.6F, 0}},
        {HIT_COLLIDER_SPHERE, {0, 0, 0}, .radius = 0.04F}};
    const size_t count = sizeof extras / sizeof *extras;
    add_asset(by, "extras", 0, count, 1);
    for (size_t i = 0; i < count; i++) {
        cast_shape *shape = &made->assets[made->asset_count - 1].shapes[i];
        *shape = (cast_shape){numbered(by, "extra", i), extras[i], .end_joint = CAST_NONE,
                              .joint = i + 1 < count ? BASE : made->chains[0].joints.items[3]};
        hit_tags_add(&shape->tags, TAGS);
    }
    made->tags[made->tag_count++] = "extra";
    hit_tags_add(&made->groups[0].tags, TAGS);
    add_object(by, "extras", BASE, (hit_vec3){0, 0, 0})->collision =
        (cast_collision){true, .assets = run_of(by, made->asset_count - 1, 1)};
    made->objects[BASE].local.scale = (hit_vec3){1.1F, 0.9F, 1};
}

cast crowd_cast(crowd_style style, uint64_t seed) {
    tailor by = {{1.0F / 60, .tag_count = TAGS, .group_count = GROUPS},
                 style,
                 random_start(seed, FOR_FIGURE, 0)};
    by.made.tags = NEW(&by, TAGS + 1, const char *);
    by.made.groups = NEW(&by, GROUPS, cast_group);
    by.made.assets = NEW(&by, 2 + CROWD_SLOTS * VARIANTS, cast_asset);
    by.made.objects =
        NEW(&by, BONES + CROWD_SLOTS + MAX_CHAINS * (MAX_CHAIN_JOINTS + 1), cast_object);
    by.made.chains = NEW(&by, MAX_CHAINS, cast_chain);
    by.made.cloths = NEW(&by, 1, cast_cloth);
    add_body(&by);
    if (style == STYLE_HAIR) {
        add_fringe(&by, (fringe){"hair", HEAD, MAX_CHAINS, MAX_CHAIN_JOINTS, 0.14F, 0.11F, 0.07F});
        return by.made;
    }
    add_slots(&by);
    add_fringe(&by, (fringe){"hair", HEAD, 16, 5, 0.14F, 0.12F, 0.07F});
    add_fringe(&by, (fringe){"skirt", HIPS, 16, 5, 0.08F, 0.18F, 0.1F});
    add_cape(&by);
    if (style == STYLE_COSTUME) {
        embellish(&by);
    }
    return by.made;
}

size_t crowd_slot_object(size_t slot) { return BONES + slot; }

cast_collision crowd_garment(const cast *figure, size_t slot, uint32_t choice) {
    cast_collision worn = figure->objects[crowd_slot_object(slot)].collision;
    worn.assets.items += choice % VARIANTS;
    return worn;
}

cast_collision crowd_first_garment(const cast *figure, uint64_t seed, size_t copy, size_t slot) {
    random_stream stream = random_start(seed, FOR_GARMENTS, copy * CROWD_SLOTS + slot);
    return crowd_garment(figure, slot, random_bits(&stream));
}
