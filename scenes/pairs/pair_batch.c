#include "scenes/pairs/pair_batch.h"

#include <stdlib.h>

static size_t column_count_of(hit_shape_kind kind) {
    static const size_t counts[] = {
        [HIT_SPHERE] = 3 + 1, [HIT_CAPSULE] = 3 + 4 + 2, [HIT_OBB] = 3 + 4 + 3};
    return counts[kind];
}

static shape_columns take_shape_columns(columns *memory, hit_shape_kind kind) {
    shape_columns shapes = {.position = take_vec3_columns(memory)};
    if (kind != HIT_SPHERE) {
        shapes.rotation_xyz = take_vec3_columns(memory);
        shapes.rotation_w = take_column(memory);
    }
    if (kind == HIT_OBB) {
        shapes.half_extents = take_vec3_columns(memory);
    } else {
        shapes.radius = take_column(memory);
    }
    if (kind == HIT_CAPSULE) {
        shapes.half_length = take_column(memory);
    }
    return shapes;
}

static hit_shapes as_input(const shape_columns *shapes, hit_shape_kind kind) {
    const hit_vec3_out axis = shapes->rotation_xyz;
    return (hit_shapes){.kind = kind,
                        .position = vec3s_as_input(shapes->position),
                        .rotation = {axis.x, axis.y, axis.z, shapes->rotation_w},
                        .radius = shapes->radius,
                        .half_length = shapes->half_length,
                        .half_extents = vec3s_as_input(shapes->half_extents)};
}

pair_batch pair_batch_create(pair_kind kind, size_t capacity) {
    const size_t inputs = column_count_of(kind.a) + column_count_of(kind.b) + (kind.swept ? 3 : 0);
    pair_batch self = {.memory = columns_create(PAIR_ANSWER_COLUMNS + inputs, capacity)};
    self.value = take_column(&self.memory);
    self.overlap = (uint8_t *)self.value;
    self.normal = take_vec3_columns(&self.memory);
    self.a = take_shape_columns(&self.memory, kind.a);
    self.b = take_shape_columns(&self.memory, kind.b);
    if (kind.swept) {
        self.motion = take_vec3_columns(&self.memory);
    }
    self.pairs = (hit_pairs){capacity, as_input(&self.a, kind.a), as_input(&self.b, kind.b),
                             vec3s_as_input(self.motion)};
    return self;
}

void pair_batch_free(pair_batch *self) {
    free(self->memory.block);
    *self = (pair_batch){0};
}

static void set_shape(const shape_columns *shapes, size_t index, const hit_shape *shape) {
    vec3s_set(shapes->position, index, shape->position);
    if (shapes->rotation_w) {
        const hit_quat q = shape->rotation;
        vec3s_set(shapes->rotation_xyz, index, (hit_vec3){q.x, q.y, q.z});
        shapes->rotation_w[index] = q.w;
    }
    if (shapes->radius) {
        shapes->radius[index] = shape->radius;
    } else {
        vec3s_set(shapes->half_extents, index, shape->half_extents);
    }
    if (shapes->half_length) {
        shapes->half_length[index] = shape->half_length;
    }
}

void pair_batch_set(const pair_batch *self, size_t index, const shape_pair *pair) {
    set_shape(&self->a, index, &pair->a);
    set_shape(&self->b, index, &pair->b);
    if (self->motion.x) {
        vec3s_set(self->motion, index, pair->motion);
    }
}

hit_status pair_batch_run(const pair_batch *self, hit_family query, const hit_tuning *tuning) {
    switch (query) {
    case HIT_FAMILY_OVERLAP:
        return hit_overlap_batch(tuning, &self->pairs, self->overlap);
    case HIT_FAMILY_CONTACT:
        return hit_contact_batch(tuning, &self->pairs, self->value, self->normal);
    default:
        return hit_sweep_batch(tuning, &self->pairs, self->value, self->normal);
    }
}
