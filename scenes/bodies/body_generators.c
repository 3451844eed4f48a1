// The built-in scenes of bodies.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"
#include "scenes/base/random.h"
#include "scenes/bodies/body_scene.h"

enum { BODIES = 0xB0D1E5, PLACES = 0x91ACE5, WALLS_OF_A_ROOM = 6 };

#define MEAN_VOLUME 1.0532 // of the standard shapes, in cubic metres
#define HALF_WALL 0.5F

// The `degree`th root. The C library's differs between platforms in its last bit.
static float root_of(double value, int degree) {
    double low = 0, high = value + 1;
    for (int i = 0; i < 64; i++) {
        const double middle = (low + high) / 2;
        *(middle * middle * (degree == 3 ? middle : 1) < value ? &low : &high) = middle;
    }
    return (float)high;
}

// The numbers below `count` in a random order, so that a body's number says nothing of its place.
static uint32_t *shuffled(uint64_t count, uint64_t seed) {
    random_stream random = random_start(seed, PLACES, 0);
    uint32_t *numbers = allocate(count, sizeof *numbers);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = random_below(&random, i + 1);
        numbers[i] = numbers[other];
        numbers[other] = i;
    }
    return numbers;
}

// The middle of one of `count` cells across a length that is centred on the origin.
static float cell_centre(uint64_t cell, uint64_t count, float length) {
    return (((float)cell + 0.5F) / (float)count - 0.5F) * length;
}

static float bounding_radius(const hit_shape *shape) {
    const hit_vec3 half = shape->half_extents;
    return shape->kind == HIT_OBB       ? sqrtf(half.x * half.x + half.y * half.y + half.z * half.z)
           : shape->kind == HIT_CAPSULE ? shape->radius + shape->half_length
                                        : shape->radius;
}

static float clamped(float value, float limit) {
    return value < -limit ? -limit : value > limit ? limit : value;
}

static scene_body *add_body(body_scene *scene, hit_shape shape) {
    scene_body *body = &scene->bodies[scene->count++];
    body->def = hit_body_defaults(shape);
    body->def.gravity = scene->gravity;
    return body;
}

static void add_fixed_box(body_scene *scene, hit_vec3 centre, hit_vec3 half) {
    add_body(scene, hit_obb(centre, half))->def.fixed = true;
}

// The first `count` of the sides, floor and ceiling around a space.
static void add_walls(body_scene *scene, hit_vec3 centre, hit_vec3 half, size_t count) {
    const float thin = HALF_WALL, x = half.x + thin, y = half.y + thin, z = half.z + thin;
    const hit_vec3 offsets[] = {{-x, 0, 0}, {x, 0, 0},  {0, 0, -z},
                                {0, 0, z},  {0, -y, 0}, {0, y, 0}};
    for (size_t i = 0; i < count; i++) {
        const hit_vec3 at = offsets[i];
        add_fixed_box(scene, (hit_vec3){centre.x + at.x, centre.y + at.y, centre.z + at.z},
                      (hit_vec3){at.x != 0 ? thin : x + thin, at.y != 0 ? thin : y + thin,
                                 at.z != 0 ? thin : z + thin});
    }
    scene->room_low = (hit_vec3){centre.x - half.x, centre.y - half.y, centre.z - half.z};
    scene->room_high = (hit_vec3){centre.x + half.x, centre.y + half.y, centre.z + half.z};
}

static void generate_gas(size_t size, uint64_t seed, body_scene *scene) {
    const float side = fmaxf(root_of((double)size * MEAN_VOLUME * 10, 3), 3.5F);
    const uint64_t across = (uint64_t)ceilf(root_of((double)size, 3));
    uint32_t *cells = shuffled(across * across * across, seed);
    scene->gravity = (hit_vec3){0, 0, 0};
    scene->warm_steps = 30;
    for (size_t i = 0; i < size; i++) {
        random_stream random = random_start(seed, BODIES, i);
        hit_body_def *def = &add_body(scene, random_shape(&random, (hit_shape_kind)(i % 3)))->def;
        const float radius = bounding_radius(&def->shape), inside = side / 2 - radius;
        const float play = fmaxf(side / (float)across / 2 - radius, 0);
        const hit_vec3 jitter =
            random_in_box(&random, (hit_vec3){-play, -play, -play}, (hit_vec3){play, play, play});
        const uint64_t cell = cells[i];
        def->shape.position = (hit_vec3){
            clamped(cell_centre(cell % across, across, side) + jitter.x, inside),
            clamped(cell_centre(cell / across % across, across, side) + jitter.y, inside),
            clamped(cell_centre(cell / across / across, across, side) + jitter.z, inside)};
        def->velocity = random_in_ball(&random, 5);
    }
    free(cells);
    add_walls(scene, (hit_vec3){0, 0, 0}, (hit_vec3){side / 2, side / 2, side / 2},
              WALLS_OF_A_ROOM);
}

static void generate_pile(size_t size, uint64_t seed, body_scene *scene) {
    const double settled_spacing = 1.3, depth = 8;
    const float spacing = 1.9F, layer_height = 1.7F;
    const float side = fmaxf(root_of((double)size / depth, 2) * (float)settled_spacing, 3.5F);
    const uint64_t across = (uint64_t)(side / spacing + 0.5F);
    const uint64_t layers = (size + across * across - 1) / (across * across);
    uint32_t *cells = shuffled(layers * across * across, seed);
    scene->warm_steps = 360;
    for (size_t i = 0; i < size; i++) {
        random_stream random = random_start(seed, BODIES, i);
        hit_body_def *def = &add_body(scene, random_shape(&random, (hit_shape_kind)(i % 3)))->def;
        const float inside = side / 2 - bounding_radius(&def->shape);
        const hit_vec3 jitter =
            random_in_box(&random, (hit_vec3){-0.3F, 0, -0.3F}, (hit_vec3){0.3F, 0.2F, 0.3F});
        const uint64_t cell = cells[i], layer = cell / across / across;
        def->shape.position = (hit_vec3){
            clamped(cell_centre(cell % across, across, side) + jitter.x, inside),
            1.5F + (float)layer * layer_height + jitter.y,
            clamped(cell_centre(cell / across % across, across, side) + jitter.z, inside)};
    }
    free(cells);
    const float height = (float)layers * layer_height + 4;
    add_walls(scene, (hit_vec3){0, height / 2, 0}, (hit_vec3){side / 2, height / 2, side / 2},
              WALLS_OF_A_ROOM - 1);
}

// The town is a grid of plots, one for each body.
#define PLOT 4.0F
#define LARGEST_BOX 200.0F

// From 0.2 to 200 m, each doubling half as common as the last.
static float box_length(random_stream *random) {
    return 0.2F / random_between(random, 0.2F / LARGEST_BOX, 1);
}

// A box that fits stands in its plot. A longer one is a wall between plots, or a bridge overhead.
static void add_town_box(body_scene *scene, random_stream *random, hit_vec3 plot, float side) {
    const float half = fminf(box_length(random), side) / 2;
    if (half <= 1.4F) {
        const float width = fmaxf(half * random_between(random, 0.5F, 1), 0.1F);
        const float height = fmaxf(half * random_between(random, 0.3F, 1), 0.1F);
        const float turn = random_between(random, -1, 1);
        add_fixed_box(scene, (hit_vec3){plot.x, height, plot.z}, (hit_vec3){half, height, width});
        scene->bodies[scene->count - 1].def.shape.rotation = (hit_quat){0, turn, 0, 1};
        return;
    }
    const bool along_x = random_below(random, 2), is_bridge = random_below(random, 4) == 0;
    const float height = is_bridge ? 0.2F : random_between(random, 0.2F, 1.5F);
    const float y = is_bridge ? random_between(random, 3, 8) : height;
    const float width = is_bridge ? fminf(half / 4, 8) : 0.1F, inside = side / 2 - half;
    if (along_x) {
        add_fixed_box(scene, (hit_vec3){clamped(plot.x, inside), y, plot.z + PLOT / 2},
                      (hit_vec3){half, height, width});
    } else {
        add_fixed_box(scene, (hit_vec3){plot.x + PLOT / 2, y, clamped(plot.z, inside)},
                      (hit_vec3){width, height, half});
    }
}

static void add_walker(body_scene *scene, random_stream *random, hit_vec3 plot, size_t number) {
    const float radius = random_between(random, 0.25F, 0.45F);
    const hit_vec3 at = {plot.x, 1, plot.z};
    scene_body *walker =
        add_body(scene, number % 3 == 0   ? hit_sphere(at, radius)
                        : number % 3 == 1 ? hit_capsule(at, radius, 0.5F)
                                          : hit_obb(at, (hit_vec3){radius, 0.8F, radius}));
    walker->walk_speed = random_between(random, 1, 5);
    walker->jump_speed = random_below(random, 2) ? 4.5F : 0;
    walker->def.velocity = random_heading(random, walker->walk_speed);
}

static void generate_town(size_t size, uint64_t seed, body_scene *scene) {
    const uint64_t across = (uint64_t)ceilf(root_of((double)size, 2));
    const float side = (float)across * PLOT, height = 12;
    const uint64_t tiles = (uint64_t)ceilf(side / LARGEST_BOX);
    const float half_tile = LARGEST_BOX / 2;
    for (uint64_t i = 0; i < tiles * tiles; i++) {
        const float corner = half_tile * (float)(tiles - 1);
        const uint64_t column = i % tiles, row = i / tiles;
        add_fixed_box(scene,
                      (hit_vec3){(float)column * LARGEST_BOX - corner, -HALF_WALL,
                                 (float)row * LARGEST_BOX - corner},
                      (hit_vec3){half_tile, HALF_WALL, half_tile});
    }
    if (size >= 8) {
        add_walls(scene, (hit_vec3){0, height / 2, 0}, (hit_vec3){side / 2, height / 2, side / 2},
                  4);
    }
    scene->warm_steps = 60;
    uint32_t *plots = shuffled(across * across, seed);
    for (size_t i = 0; scene->count < size; i++) {
        random_stream random = random_start(seed, BODIES, i);
        const uint64_t cell = plots[i];
        const hit_vec3 plot = {cell_centre(cell % across, across, side), 0,
                               cell_centre(cell / across, across, side)};
        if (random_below(&random, 2)) {
            add_walker(scene, &random, plot, i);
        } else {
            add_town_box(scene, &random, plot, side);
        }
    }
    free(plots);
}

static const struct generator {
    const char *name;
    void (*generate)(size_t size, uint64_t seed, body_scene *scene);
} generators[] = {{"gas", generate_gas}, {"pile", generate_pile}, {"town", generate_town}, {0}};

const char *body_scene_builtin_name(size_t index) {
    return index < sizeof generators / sizeof *generators ? generators[index].name : NULL;
}

static const struct generator *generator_named(const char *name) {
    const struct generator *each = generators;
    while (each->name && strcmp(each->name, name) != 0) {
        each++;
    }
    return each;
}

bool body_scene_is_builtin(const char *name) { return generator_named(name)->name; }

bool body_scene_generate(const char *name, size_t size, uint64_t seed, body_scene *scene,
                         failure *why) {
    *scene = (body_scene){0};
    if (!body_scene_is_builtin(name)) {
        return fail(why, "there is no built-in scene \"%s\"; there are gas, pile and town", name);
    }
    if (size < 1 || size > LARGEST_BUILTIN_SCENE) {
        return fail(why, "%s: the size is %zu; it must be from 1 to %d", name, size,
                    LARGEST_BUILTIN_SCENE);
    }
    *scene = (body_scene){.dt = DEFAULT_SCENE_DT,
                          .gravity = DEFAULT_SCENE_GRAVITY,
                          .bodies = allocate(size + WALLS_OF_A_ROOM, sizeof(scene_body))};
    generator_named(name)->generate(size, seed, scene);
    return true;
}
