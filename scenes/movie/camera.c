#include "scenes/movie/camera.h"

#include <jansson.h>
#include <stdlib.h>

#include "scenes/base/allocate.h"
#include "scenes/base/vector.h"
#include "scenes/characters/gathering.h"
#include "scenes/movie/gltf_document.h"

#define BONE_RADIUS 0.006F
#define LARGEST_OPAQUE_RADIUS 0.4F

struct camera {
    const scene_run *run;
    movie *film;
    uint32_t *actors, *next_actor; // of what every frame draws, in the order drawn
    json_t *collider_actors;       // by copy, object, asset and shape
    bool *has_bone;                // by object: whether a bone is drawn to it from its parent
    float wall_size; // fixed boxes this long are drawn clear, as they may enclose the rest
    gathering found;
};

static size_t parts_of_cast(const cast *characters) {
    size_t count = characters->object_count;
    for (size_t i = 0; i < characters->chain_count; i++) {
        count += characters->chains[i].joints.count;
    }
    for (size_t i = 0; i < characters->cloth_count; i++) {
        const hit_sheet_def *sheet = &characters->cloths[i].sheet;
        count += sheet->columns + sheet->rows;
    }
    return count;
}

static float width_of_free_bodies(const body_scene *bodies) {
    float least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < bodies->count; i++) {
        const hit_body_def *body = &bodies->bodies[i].def;
        least = body->fixed ? least : fminf(least, body->shape.position.x);
        most = body->fixed ? most : fmaxf(most, body->shape.position.x);
    }
    return most - least;
}

// A root is a place to stand, not a joint, and chains are drawn in their own colour.
static bool *find_bones(const cast *characters) {
    const cast_object *objects = characters->objects;
    bool *has_bone = allocate(characters->object_count, sizeof *has_bone);
    for (size_t i = 0; i < characters->object_count; i++) {
        const size_t parent = objects[i].parent;
        has_bone[i] = parent != CAST_NONE && objects[parent].parent != CAST_NONE &&
                      vec_length(objects[i].local.position) > 0;
    }
    for (size_t i = 0; i < characters->chain_count; i++) {
        const index_list joints = characters->chains[i].joints;
        for (size_t j = 1; j < joints.count; j++) {
            has_bone[joints.items[j]] = false;
        }
    }
    return has_bone;
}

camera *camera_create(const scene_run *run, movie *film) {
    const scene *played = run->scene;
    camera *self = allocate(1, sizeof *self);
    *self = (camera){.run = run, .film = film, .collider_actors = allocated(json_object())};
    self->wall_size = width_of_free_bodies(&played->bodies);
    self->has_bone = find_bones(&played->characters);
    self->actors =
        allocate(played->bodies.count + played->copies * parts_of_cast(&played->characters),
                 sizeof *self->actors);
    return self;
}

void camera_destroy(camera *self) {
    if (self) {
        free(self->actors);
        free(self->has_bone);
        free(self->found.candidates);
        json_decref(self->collider_actors);
        free(self);
    }
}

static movie_part next_part(camera *self, const char *name, movie_paint paint) {
    return (movie_part){.actor = self->next_actor++, .name = name, .paint = paint};
}

static void draw_bodies(camera *self) {
    static const movie_paint paints[HIT_NO_SHAPE + 1] = {
        [HIT_SPHERE] = PAINT_SPHERE, [HIT_CAPSULE] = PAINT_CAPSULE, [HIT_OBB] = PAINT_BOX};
    const body_scene *bodies = &self->run->scene->bodies;
    for (size_t i = 0; i < bodies->count; i++) {
        const scene_body *body = &bodies->bodies[i];
        hit_shape shape = body->def.shape;
        shape.position = self->run->positions[i];
        shape.radius *= body->def.scale;
        shape.half_length *= body->def.scale;
        shape.half_extents = vec_scale(shape.half_extents, body->def.scale);
        const char *name = body->name ? body->name : hit_shape_kind_name(shape.kind);
        const bool is_wall =
            shape.kind == HIT_OBB && 2 * vec_length(shape.half_extents) >= self->wall_size;
        const movie_paint fixed = is_wall ? PAINT_GLASS : PAINT_COLLIDER;
        movie_draw_shape(self->film,
                         next_part(self, name, body->def.fixed ? fixed : paints[shape.kind]),
                         &shape);
    }
}

static void draw_link(camera *self, movie_part part, hit_vec3 from, hit_vec3 to, float radius) {
    movie_draw_rod(self->film, part, (movie_ball){from, radius}, (movie_ball){to, radius});
}

static void draw_skeleton(camera *self, const cast *characters, const hit_vec3 *places) {
    for (size_t i = 0; i < characters->object_count; i++) {
        const cast_object *object = &characters->objects[i];
        if (self->has_bone[i]) {
            draw_link(self, next_part(self, object->name, PAINT_BONE), places[object->parent],
                      places[i], BONE_RADIUS);
        }
    }
    for (size_t i = 0; i < characters->chain_count; i++) {
        const cast_chain *chain = &characters->chains[i];
        const size_t *joints = chain->joints.items;
        for (size_t j = 0; j + 1 < chain->joints.count; j++) {
            draw_link(self, next_part(self, chain->name, PAINT_CHAIN), places[joints[j]],
                      places[joints[j + 1]], fmaxf(chain->springs[j].radius, 1.5F * BONE_RADIUS));
        }
    }
}

static void draw_cloth(camera *self, const cast_cloth *cloth, const hit_vec3 *particles) {
    const movie_sheet sheet = {particles, cloth->sheet.columns, cloth->sheet.rows};
    if (sheet.columns > 1 && sheet.rows > 1) {
        movie_draw_sheet(self->film, next_part(self, cloth->name, PAINT_CLOTH), &sheet);
        return;
    }
    for (size_t i = 0; i + 1 < cloth_particles(cloth); i++) {
        draw_link(self, next_part(self, cloth->name, PAINT_CLOTH), particles[i], particles[i + 1],
                  cloth->sheet.radius);
    }
}

static void draw_collider(movie *film, movie_part part, const hit_collider *placed) {
    const hit_collider_kind kind = placed->kind;
    const bool hides_things = kind == HIT_COLLIDER_PLANE || kind == HIT_COLLIDER_INSIDE_SPHERE ||
                              kind == HIT_COLLIDER_INSIDE_CAPSULE ||
                              (kind != HIT_COLLIDER_OBB && placed->radius > LARGEST_OPAQUE_RADIUS);
    part.paint = hides_things ? PAINT_GLASS : PAINT_COLLIDER;
    const movie_ball start = {placed->position, placed->radius};
    if (kind == HIT_COLLIDER_PLANE) {
        movie_draw_plane(film, part, placed->position, placed->normal);
    } else if (kind == HIT_COLLIDER_OBB) {
        hit_shape box = hit_obb(placed->position, placed->half_extents);
        box.rotation = placed->rotation;
        movie_draw_shape(film, part, &box);
    } else if (kind == HIT_COLLIDER_SPHERE || kind == HIT_COLLIDER_INSIDE_SPHERE) {
        movie_draw_rod(film, part, start, start);
    } else {
        const float radius =
            kind == HIT_COLLIDER_TAPERED_CAPSULE ? placed->end_radius : start.radius;
        movie_draw_rod(film, part, start, (movie_ball){placed->end, radius});
    }
}

static void draw_candidate(camera *self, const hit_candidate *candidate) {
    const troupe *players = self->run->characters;
    const cast *characters = &self->run->scene->characters;
    char key[40];
    snprintf(key, sizeof key, "%u %u %u", candidate->object.index, candidate->asset.index,
             candidate->shape);
    const json_t *known = json_object_get(self->collider_actors, key);
    uint32_t actor = (uint32_t)json_integer_value(known);
    const movie_part part = {
        .actor = &actor,
        .owner = characters->objects[troupe_object_index(players, candidate->object)].name,
        .name = candidate_shape(players, characters, candidate)->name};
    draw_collider(self->film, part, &candidate->placed);
    if (!known) {
        gltf_set(self->collider_actors, key, json_integer(actor));
    }
}

static bool has_component(const troupe *players, hit_object object) {
    hit_collision collision;
    return hit_object_collision(troupe_crowd(players), object, &collision) == HIT_OK;
}

// Each connected set is gathered once, from its topmost object.
static bool draw_colliders(camera *self, const cast *characters, size_t copy, failure *why) {
    const troupe *players = self->run->characters;
    const hit_object *objects = troupe_objects(players, copy);
    for (size_t i = 0; i < characters->object_count; i++) {
        const size_t parent = characters->objects[i].parent;
        if (!has_component(players, objects[i]) ||
            (parent != CAST_NONE && has_component(players, objects[parent]))) {
            continue;
        }
        if (!gather_for(players, objects[i], NULL, 0, &self->found, why)) {
            return false;
        }
        for (size_t j = 0; j < self->found.count; j++) {
            if (self->found.candidates[j].fate == HIT_GATHERED) {
                draw_candidate(self, &self->found.candidates[j]);
            }
        }
    }
    return true;
}

bool camera_shoot(camera *self, failure *why) {
    const scene_run *run = self->run;
    const cast *characters = &run->scene->characters;
    const hit_vec3 *particles = run->particles;
    self->next_actor = self->actors;
    draw_bodies(self);
    for (size_t copy = 0; copy < run->scene->copies; copy++) {
        draw_skeleton(self, characters, run->objects + copy * characters->object_count);
        for (size_t i = 0; i < characters->cloth_count; i++) {
            draw_cloth(self, &characters->cloths[i], particles);
            particles += cloth_particles(&characters->cloths[i]);
        }
        if (!draw_colliders(self, characters, copy, why)) {
            return false;
        }
    }
    return movie_end_frame(self->film, why);
}
