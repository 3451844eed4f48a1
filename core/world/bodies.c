// Adding, removing, reading and changing single bodies.
#include <math.h>

#include "backend/shapes.h"
#include "lanes/float_mode.h"
#include "world/world.h"

static quad quad_of(hit_vec3 vector, float w) { return (quad){{vector.x, vector.y, vector.z}, w}; }
static quad quad_of_rotation(hit_quat q) { return (quad){{q.x, q.y, q.z}, q.w}; }
static hit_quat rotation_of(quad q) { return (hit_quat){q.xyz[0], q.xyz[1], q.xyz[2], q.w}; }

// As the columns hold them: half extents, or radius and half length.
static hit_vec3 sizes_of(const hit_shape *shape) {
    if (shape->kind == HIT_OBB) {
        return shape->half_extents;
    }
    return (hit_vec3){shape->kind == HIT_NO_SHAPE ? 0 : shape->radius,
                      shape->kind == HIT_CAPSULE ? shape->half_length : 0, 0};
}

static hit_status check_scale(hit_vec3 sizes, float scale) {
    const hit_status status = hit_vec3_check((hit_vec3){scale, 0, 0});
    if (status != HIT_OK || scale < 0) {
        return first_error(status, HIT_ERROR_NEGATIVE_SIZE);
    }
    // In double the product is exact, whatever the rounding mode.
    const double largest = fmaxf(fmaxf(sizes.x, sizes.y), sizes.z);
    return largest * scale <= HIT_MAX_COORDINATE ? HIT_OK : HIT_ERROR_OUT_OF_RANGE;
}

static bool is_zero_rotation(hit_quat q) { return q.x == 0 && q.y == 0 && q.z == 0 && q.w == 0; }

hit_body_def hit_body_defaults(hit_shape shape) {
    if (is_zero_rotation(shape.rotation)) {
        shape.rotation.w = 1;
    }
    return (hit_body_def){.shape = shape, .scale = 1, .mass = 1, .gravity = {0, -9.8F, 0}};
}

hit_status hit_body_check(const hit_body_def *def) {
    if (!def) {
        return HIT_ERROR_NULL;
    }
    const hit_status shape =
        first_error(hit_shape_check(&def->shape), hit_rotation_check(def->shape.rotation));
    if (shape != HIT_OK) {
        return shape;
    }
    const bool has_mass = def->mass >= HIT_MIN_MASS && def->mass <= HIT_MAX_MASS;
    return first_error(first_error(check_scale(sizes_of(&def->shape), def->scale),
                                   has_mass ? HIT_OK : HIT_ERROR_MASS),
                       first_error(hit_vec3_check(def->velocity), hit_vec3_check(def->gravity)));
}

// Half the size of the box around a turned shape, and a little more for rounding.
static quad extent_of(hit_shape_kind kind, quad size, quad rotation) {
    if (kind == HIT_NO_SHAPE) {
        return NO_EXTENT;
    }
    const double x = rotation.xyz[0], y = rotation.xyz[1], z = rotation.xyz[2], w = rotation.w;
    const double s = 2 / (x * x + y * y + z * z + w * w);
    const double turn[3][3] = {{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
                               {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
                               {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)}};
    const double rounding = 1e-6 * (size.xyz[0] + size.xyz[1] + size.xyz[2]);
    quad extent = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double *row = turn[axis];
        const double first = kind == HIT_OBB ? fabs(row[0]) : 1;
        extent.xyz[axis] = (float)(first * size.xyz[0] + fabs(row[1]) * size.xyz[1] +
                                   fabs(row[2]) * size.xyz[2] + rounding);
        extent.w = extent.xyz[axis] > extent.w ? extent.xyz[axis] : extent.w;
    }
    return extent;
}

static void wake(hit_world *world, int32_t index) { world->bodies.resting[index / LEAF] = false; }

// Works out what follows from a body's sizes, scale, rotation and mass.
static void derive_shape(hit_world *world, const body_slot *slot) {
    const body_columns *bodies = &world->bodies;
    const int32_t i = slot->index;
    const float_mode host = enter_float_mode();
    for (int axis = 0; axis < 3; axis++) {
        bodies->size[i].xyz[axis] = slot->sizes[axis] * slot->scale;
    }
    bodies->size[i].w = bodies->tag[i] & TAG_FIXED ? 0 : 1 / bodies->gravity[i].w;
    bodies->extent[i] = extent_of(tag_kind(bodies->tag[i]), bodies->size[i], bodies->rotation[i]);
    leave_float_mode(host);
    wake(world, i);
}

// The place that this slot's last body left among the newcomers, or else a new one. Negative if
// there is no memory.
static int32_t place_for_newcomer(hit_world *world, uint32_t slot) {
    world_census *census = &world->census;
    const int32_t last = slot < census->slot_count ? world->slots[slot].index : -1;
    if (last >= census->first_newcomer && last < census->stored &&
        world->bodies.tag[last] == TAG_VACANT) {
        return last;
    }
    if (census->stored % LEAF == 0) {
        if (!hit_world_reserve_leaves(world, (size_t)census->stored / LEAF + 1)) {
            return -1;
        }
        for (int32_t i = 0; i < LEAF; i++) {
            hit_world_vacate(world, census->stored + i);
        }
    }
    return census->stored++;
}

hit_status hit_world_add(hit_world *world, const hit_body_def *def, hit_body *body) {
    const hit_status status = world ? hit_body_check(def) : HIT_ERROR_NULL;
    if (status != HIT_OK) {
        return status;
    }
    world_census *census = &world->census;
    const bool reuses = census->first_unused != NO_SLOT;
    const uint32_t number = reuses ? census->first_unused : census->slot_count;
    if (number == HIT_MAX_BODIES) {
        return HIT_ERROR_TOO_MANY;
    }
    const int32_t i =
        hit_world_reserve_slots(world, number + 1) ? place_for_newcomer(world, number) : -1;
    if (i < 0) {
        return HIT_ERROR_OUT_OF_MEMORY;
    }
    body_slot *slot = &world->slots[number];
    census->first_unused = reuses ? slot->next_unused : NO_SLOT;
    census->slot_count += !reuses;
    census->body_count++;
    const hit_vec3 sizes = sizes_of(&def->shape);
    *slot = (body_slot){.generation = reuses ? slot->generation + 1 : 1,
                        .index = i,
                        .sizes = {sizes.x, sizes.y, sizes.z},
                        .scale = def->scale,
                        .previous_kept_in = census->steps - 1,
                        .owner = def->owner};

    const body_columns *bodies = &world->bodies;
    bodies->tag[i] = (int32_t)def->shape.kind << TAG_KIND_SHIFT |
                     (int32_t)number << TAG_SLOT_SHIFT | (def->fixed ? TAG_FIXED : 0);
    bodies->place[i] = bodies->previous[i] = quad_of(def->shape.position, 0);
    bodies->rotation[i] = quad_of_rotation(def->shape.rotation);
    bodies->velocity[i] = quad_of(def->velocity, 0);
    bodies->gravity[i] = quad_of(def->gravity, def->mass);
    derive_shape(world, slot);
    if (body) {
        *body = (hit_body){number, slot->generation};
    }
    return HIT_OK;
}

static void release_slot(hit_world *world, uint32_t number) {
    body_slot *slot = &world->slots[number];
    hit_world_vacate(world, slot->index);
    // A slot whose generations have run out would give an old handle a new meaning.
    if (slot->generation != 0) {
        slot->next_unused = world->census.first_unused;
        world->census.first_unused = number;
    }
}

hit_status hit_world_remove(hit_world *world, hit_body body) {
    const hit_status status = check_body(world, body);
    if (status != HIT_OK) {
        return status;
    }
    body_slot *slot = &world->slots[body.slot];
    const body_columns *bodies = &world->bodies;
    const int32_t i = slot->index, first_met = bodies->first_met[i];
    slot->generation++;
    world->census.body_count--;
    wake(world, i);
    if (first_met == END_OF_LIST) {
        release_slot(world, body.slot);
        return HIT_OK;
    }
    hit_world_vacate(world, i);
    bodies->tag[i] =
        HIT_NO_SHAPE << TAG_KIND_SHIFT | (int32_t)body.slot << TAG_SLOT_SHIFT | TAG_FIXED;
    bodies->first_met[i] = first_met;
    slot->next_unused = world->census.first_retired;
    world->census.first_retired = body.slot;
    return HIT_OK;
}

void hit_world_release_retired(hit_world *world) {
    while (world->census.first_retired != NO_SLOT) {
        const uint32_t number = world->census.first_retired;
        world->census.first_retired = world->slots[number].next_unused;
        release_slot(world, number);
    }
}

size_t hit_world_body_count(const hit_world *world) { return world ? world->census.body_count : 0; }

static hit_shape shape_of(const hit_world *world, const body_slot *slot) {
    const body_columns *bodies = &world->bodies;
    hit_shape shape = {tag_kind(bodies->tag[slot->index]), vec3_of(bodies->place[slot->index]),
                       .rotation = rotation_of(bodies->rotation[slot->index])};
    if (shape.kind == HIT_OBB) {
        shape.half_extents = (hit_vec3){slot->sizes[0], slot->sizes[1], slot->sizes[2]};
    } else {
        shape.radius = slot->sizes[0];
        shape.half_length = slot->sizes[1];
    }
    return shape;
}

hit_status hit_body_get(const hit_world *world, hit_body body, hit_body_state *state) {
    const hit_status status = state ? check_body(world, body) : HIT_ERROR_NULL;
    if (status != HIT_OK) {
        return status;
    }
    const body_slot *slot = &world->slots[body.slot];
    const body_columns *bodies = &world->bodies;
    const int32_t i = slot->index;
    const hit_shape shape = shape_of(world, slot);
    const bool kept = slot->previous_kept_in == world->census.steps;
    *state = (hit_body_state){.now = {.shape = shape,
                                      .scale = slot->scale,
                                      .mass = bodies->gravity[i].w,
                                      .velocity = vec3_of(bodies->velocity[i]),
                                      .gravity = vec3_of(bodies->gravity[i]),
                                      .fixed = bodies->tag[i] & TAG_FIXED,
                                      .owner = slot->owner},
                              .force = vec3_of(bodies->force[i]),
                              .previous_position = vec3_of(bodies->previous[i]),
                              .previous_rotation = kept ? slot->previous_rotation : shape.rotation,
                              .previous_scale = kept ? slot->previous_scale : slot->scale};
    return HIT_OK;
}

hit_status hit_body_position(const hit_world *world, hit_body body, hit_vec3 *position) {
    const hit_status status = position ? check_body(world, body) : HIT_ERROR_NULL;
    if (status == HIT_OK) {
        *position = vec3_of(world->bodies.place[world->slots[body.slot].index]);
    }
    return status;
}

hit_status hit_body_velocity(const hit_world *world, hit_body body, hit_vec3 *velocity) {
    const hit_status status = velocity ? check_body(world, body) : HIT_ERROR_NULL;
    if (status == HIT_OK) {
        *velocity = vec3_of(world->bodies.velocity[world->slots[body.slot].index]);
    }
    return status;
}

// Checks a change to one of a body's vectors, and finds the body.
static hit_status check_change(hit_world *world, hit_body body, hit_vec3 vector, int32_t *index) {
    const hit_status status = first_error(check_body(world, body), hit_vec3_check(vector));
    if (status == HIT_OK) {
        *index = world->slots[body.slot].index;
        wake(world, *index);
    }
    return status;
}

static void set_xyz(quad *to, hit_vec3 vector) { *to = quad_of(vector, to->w); }

hit_status hit_body_add_force(hit_world *world, hit_body body, hit_vec3 force) {
    int32_t i = 0;
    const hit_status status = check_change(world, body, force, &i);
    if (status == HIT_OK) {
        // Through memory, so that the sums stay between the changes of mode.
        const volatile float added[] = {force.x, force.y, force.z};
        const float_mode host = enter_float_mode();
        for (int axis = 0; axis < 3; axis++) {
            world->bodies.force[i].xyz[axis] += added[axis];
        }
        leave_float_mode(host);
    }
    return status;
}

hit_status hit_body_set_velocity(hit_world *world, hit_body body, hit_vec3 velocity) {
    int32_t i = 0;
    const hit_status status = check_change(world, body, velocity, &i);
    if (status == HIT_OK) {
        set_xyz(&world->bodies.velocity[i], velocity);
    }
    return status;
}

hit_status hit_body_set_gravity(hit_world *world, hit_body body, hit_vec3 gravity) {
    int32_t i = 0;
    const hit_status status = check_change(world, body, gravity, &i);
    if (status == HIT_OK) {
        set_xyz(&world->bodies.gravity[i], gravity);
    }
    return status;
}

// A body that leaps far from its leaf makes that leaf overlap a good part of all the others. Saying
// so now can spare the next step from finding out.
static void note_leap(hit_world *world, int32_t index, hit_vec3 to) {
    const hit_vec3 from = vec3_of(world->bodies.place[index]);
    const float leap = fabsf(to.x - from.x) + fabsf(to.y - from.y) + fabsf(to.z - from.z);
    if (leap > 32 * world->bodies.extent[index].w) {
        world->census.wasted_box_tests += (size_t)world->census.stored / LEAF;
    }
}

hit_status hit_body_set_position(hit_world *world, hit_body body, hit_vec3 position) {
    int32_t i = 0;
    const hit_status status = check_change(world, body, position, &i);
    if (status == HIT_OK) {
        note_leap(world, i, position);
        set_xyz(&world->bodies.place[i], position);
    }
    return status;
}

// Rotation and scale change only between steps, so the first change after one saves them.
static body_slot *slot_to_reshape(hit_world *world, hit_body body) {
    body_slot *slot = &world->slots[body.slot];
    if (slot->previous_kept_in != world->census.steps) {
        slot->previous_kept_in = world->census.steps;
        slot->previous_rotation = rotation_of(world->bodies.rotation[slot->index]);
        slot->previous_scale = slot->scale;
    }
    return slot;
}

hit_status hit_body_set_rotation(hit_world *world, hit_body body, hit_quat rotation) {
    const hit_status status = first_error(check_body(world, body), hit_rotation_check(rotation));
    if (status == HIT_OK) {
        const body_slot *slot = slot_to_reshape(world, body);
        world->bodies.rotation[slot->index] = quad_of_rotation(rotation);
        derive_shape(world, slot);
    }
    return status;
}

hit_status hit_body_set_scale(hit_world *world, hit_body body, float scale) {
    hit_status status = check_body(world, body);
    if (status == HIT_OK) {
        const float *sizes = world->slots[body.slot].sizes;
        status = check_scale((hit_vec3){sizes[0], sizes[1], sizes[2]}, scale);
    }
    if (status == HIT_OK) {
        body_slot *slot = slot_to_reshape(world, body);
        slot->scale = scale;
        derive_shape(world, slot);
    }
    return status;
}
