#include "scenes/bodies/body_json.h"

#include <math.h>

#include "scenes/base/allocate.h"
#include "scenes/files/plain_json.h"
#include "scenes/files/shape_json.h"

static scene_body default_body(void) {
    scene_body body = {.def = hit_body_defaults((hit_shape){.kind = HIT_NO_SHAPE})};
    body.def.gravity.x = NAN;
    return body;
}

bool body_lacks_gravity(const scene_body *body) { return isnan(body->def.gravity.x); }

static hit_status check_body(const scene_body *body) {
    hit_body_def def = body->def;
    def.gravity = (hit_vec3){0};
    return hit_body_check(&def);
}

static bool read_mass(field at, hit_body_def *def, failure *why) {
    // Many engines write a fixed body so.
    if (json_is_number(at.value) && json_number_value(at.value) == 0) {
        return def->fixed || must_be(at, why, "more than 0, unless the body has \"fixed\": true");
    }
    return read_float(at, HIT_MIN_MASS, HIT_MAX_MASS, &def->mass, why);
}

static bool read_scale(field at, scene_body *body, failure *why) {
    if (!read_float(at, 0, HIT_MAX_COORDINATE, &body->def.scale, why)) {
        return false;
    }
    const hit_status status = check_body(body);
    if (status == HIT_ERROR_OUT_OF_RANGE && body->def.scale > 1) {
        return must_be(at, why, "small enough to keep every size within %g",
                       (double)HIT_MAX_COORDINATE);
    }
    return status == HIT_OK ||
           fail_field(*at.parent, why, "is not valid: %s", hit_status_message(status));
}

bool read_body(field at, scene_body *body, failure *why) {
    static const char *const keys[] = {"name",  SHAPE_KEYS, "fixed", "mass", "velocity",
                                       "force", "gravity",  "scale", NULL};
    const char *name = NULL;
    *body = default_body();
    hit_body_def *def = &body->def;
    const bool valid = read_object(at, keys, why) && read_string(member(&at, "name"), &name, why) &&
                       read_shape_or_none(at, &def->shape, why) &&
                       read_bool(member(&at, "fixed"), &def->fixed, why) &&
                       read_mass(member(&at, "mass"), def, why) &&
                       read_vec3(member(&at, "velocity"), &def->velocity, why) &&
                       read_vec3(member(&at, "force"), &body->force, why) &&
                       read_vec3(member(&at, "gravity"), &def->gravity, why) &&
                       read_scale(member(&at, "scale"), body, why);
    body->name = valid && name ? allocated(strdup(name)) : NULL;
    return valid;
}

typedef struct plain_body {
    scene_body *body;
    plain_shape shape;
    text_span name;
} plain_body;

static bool take_body_member(const char **at, text_span key, void *context) {
    plain_body *self = context;
    hit_body_def *def = &self->body->def;
    float *number = span_is(key, "mass") ? &def->mass : span_is(key, "scale") ? &def->scale : NULL;
    hit_vec3 *vector = span_is(key, "velocity")  ? &def->velocity
                       : span_is(key, "force")   ? &self->body->force
                       : span_is(key, "gravity") ? &def->gravity
                                                 : NULL;
    if (number || vector) {
        return number ? take_float(at, number) : take_vec3(at, vector);
    }
    return span_is(key, "name")    ? take_string(at, &self->name)
           : span_is(key, "fixed") ? take_bool(at, &def->fixed)
                                   : take_shape_member(at, key, &self->shape);
}

bool take_body(const char **at, scene_body *body) {
    *body = default_body();
    plain_body plain = {.body = body, .shape = plain_shape_start()};
    const bool taken = take_object(at, take_body_member, &plain) &&
                       plain_shape_finish(&plain.shape, &body->def.shape) &&
                       body->def.scale <= HIT_MAX_COORDINATE && check_body(body) == HIT_OK;
    if (taken && plain.name.start) {
        body->name = text_of_string(plain.name);
    }
    return taken;
}
