#include "scenes/characters/cast.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"

struct cast_block {
    cast_block *next;
    void *items;
};

void *cast_allocate(cast *owner, size_t count, size_t item_bytes) {
    cast_block *block = allocate(1, sizeof *block);
    block->items = allocate(count, item_bytes);
    block->next = owner->blocks;
    owner->blocks = block;
    return block->items;
}

const char *cast_copy_text(cast *owner, const char *text) {
    const size_t bytes = strlen(text) + 1;
    return memcpy(cast_allocate(owner, bytes, 1), text, bytes);
}

void cast_free(cast *owner) {
    for (cast_block *block = owner->blocks; block;) {
        cast_block *next = block->next;
        free(block->items);
        free(block);
        block = next;
    }
    *owner = (cast){0};
}

// sin(2π turns) to within 1e-9, by its series, as libm's differs between platforms.
static double sine_of_turns(double turns) {
    const double no_fraction = 0x1.8p52; // adding it rounds to a whole number, with no call
    const double from_crest = turns - 0.25 - (turns - 0.25 + no_fraction - no_fraction);
    const double x = (0.25 - fabs(from_crest)) * (2 * M_PI), xx = x * x;
    const double high = 1.0 / 362880 - xx * (1.0 / 39916800 - xx * (1.0 / 6227020800));
    return x * (1 - xx * (1.0 / 6 - xx * (1.0 / 120 - xx * (1.0 / 5040 - xx * high))));
}

static hit_quat turned(hit_quat q, hit_vec3 axis, double angle) {
    const double length =
        sqrt((double)axis.x * axis.x + (double)axis.y * axis.y + (double)axis.z * axis.z);
    if (length == 0 || angle == 0) {
        return q;
    }
    const double half_turns = angle * (1 / (4 * M_PI));
    const double sine = sine_of_turns(half_turns) / length, w = sine_of_turns(half_turns + 0.25);
    const double x = axis.x * sine, y = axis.y * sine, z = axis.z * sine;
    return (hit_quat){(float)(q.w * x + q.x * w + q.y * z - q.z * y),
                      (float)(q.w * y + q.y * w + q.z * x - q.x * z),
                      (float)(q.w * z + q.z * w + q.x * y - q.y * x),
                      (float)(q.w * w - q.x * x - q.y * y - q.z * z)};
}

hit_transform cast_pose(const cast_object *object, double time, double lead) {
    const cast_animation *motion = &object->animation;
    const double swing =
        motion->period > 0 ? sine_of_turns(time / motion->period + (motion->phase + lead)) : 0;
    const hit_vec3 rest = object->local.position;
    return (hit_transform){{rest.x + (float)(swing * motion->shift.x + time * motion->velocity.x),
                            rest.y + (float)(swing * motion->shift.y + time * motion->velocity.y),
                            rest.z + (float)(swing * motion->shift.z + time * motion->velocity.z)},
                           turned(object->local.rotation, motion->axis, swing * motion->angle),
                           object->local.scale};
}
