#include "scenes/files/shape_json.h"

#include <float.h>
#include <math.h>

#include "scenes/base/decimal.h"
#include "scenes/base/vector.h"

static bool read_triple(field at, float low, hit_vec3 *vector, failure *why) {
    float parts[3];
    if (!at.value || !read_floats(at, 3, low, HIT_MAX_COORDINATE, parts, why)) {
        return !at.value;
    }
    *vector = (hit_vec3){parts[0], parts[1], parts[2]};
    return true;
}

bool read_vec3(field at, hit_vec3 *vector, failure *why) {
    return read_triple(at, -HIT_MAX_COORDINATE, vector, why);
}

static hit_quat rounded(const double parts[4]) {
    return (hit_quat){(float)parts[0], (float)parts[1], (float)parts[2], (float)parts[3]};
}

bool read_rotation(field at, hit_quat *rotation, failure *why) {
    if (json_array_size(at.value) != 4) {
        return !at.value || must_be(at, why, "a quaternion, [x, y, z, w]");
    }
    double parts[4] = {0}, largest = 0;
    for (size_t i = 0; i < 4; i++) {
        if (!read_double(element(&at, i), -DBL_MAX, DBL_MAX, &parts[i], why)) {
            return false;
        }
        largest = fmax(largest, fabs(parts[i]));
    }
    if (largest == 0) {
        return fail_field(at, why, "is a zero quaternion; for no rotation, write [0, 0, 0, 1]");
    }
    if (hit_rotation_check(rounded(parts)) != HIT_OK) {
        // A power of two changes the length and not one bit of the direction.
        for (size_t i = 0; i < 4; i++) {
            parts[i] = scalbn(parts[i], -ilogb(largest));
        }
    }
    *rotation = rounded(parts);
    return true;
}

bool read_direction(field at, hit_vec3 *direction, failure *why) {
    const float shortest = 1e-5F;
    return read_vec3(at, direction, why) &&
           (vec_length(*direction) >= shortest ||
            fail_field(at, why, "is zero; it must point somewhere"));
}

bool read_size(field at, float *size, failure *why) {
    return require(at, why) && read_float(at, 0, HIT_MAX_COORDINATE, size, why);
}

bool read_half_extents(field at, hit_vec3 *half_extents, failure *why) {
    return require(at, why) && read_triple(at, 0, half_extents, why);
}

static bool read_sizes(const field *at, hit_shape *shape, failure *why) {
    if (shape->kind == HIT_OBB) {
        return read_half_extents(member(at, "half_extents"), &shape->half_extents, why);
    }
    if (shape->kind == HIT_CAPSULE &&
        !read_size(member(at, "half_length"), &shape->half_length, why)) {
        return false;
    }
    return shape->kind == HIT_NO_SHAPE || read_size(member(at, "radius"), &shape->radius, why);
}

static bool read_up_to_kind(field at, hit_shape_kind last, hit_shape *shape, failure *why) {
    const char *names[HIT_NO_SHAPE + 2] = {0};
    for (hit_shape_kind kind = HIT_SPHERE; kind <= last; kind++) {
        names[kind] = hit_shape_kind_name(kind);
    }
    const field name = member(&at, "shape");
    int kind = 0;
    if (!require(at, why) || !read_object(at, NULL, why) || !require(name, why) ||
        !read_choice(name, names, &kind, why)) {
        return false;
    }
    *shape = (hit_shape){.kind = (hit_shape_kind)kind, .rotation = {0, 0, 0, 1}};
    return read_vec3(member(&at, "position"), &shape->position, why) &&
           read_rotation(member(&at, "rotation"), &shape->rotation, why) &&
           read_sizes(&at, shape, why);
}

bool read_shape(field at, hit_shape *shape, failure *why) {
    return read_up_to_kind(at, HIT_OBB, shape, why);
}

bool read_shape_or_none(field at, hit_shape *shape, failure *why) {
    return read_up_to_kind(at, HIT_NO_SHAPE, shape, why);
}

void print_vec3(FILE *to, hit_vec3 vector) {
    fprintf(to, "[%s, %s, %s]", text_of_float(vector.x).text, text_of_float(vector.y).text,
            text_of_float(vector.z).text);
}

void print_rotation(FILE *to, hit_quat rotation) {
    fprintf(to, "[%s, %s, %s, %s]", text_of_float(rotation.x).text, text_of_float(rotation.y).text,
            text_of_float(rotation.z).text, text_of_float(rotation.w).text);
}

void print_shape_members(FILE *to, const hit_shape *shape) {
    fprintf(to, "\"shape\": \"%s\", \"position\": ", hit_shape_kind_name(shape->kind));
    print_vec3(to, shape->position);
    if (shape->kind != HIT_SPHERE) {
        fputs(", \"rotation\": ", to);
        print_rotation(to, shape->rotation);
    }
    if (shape->kind == HIT_SPHERE || shape->kind == HIT_CAPSULE) {
        fprintf(to, ", \"radius\": %s", text_of_float(shape->radius).text);
    }
    if (shape->kind == HIT_CAPSULE) {
        fprintf(to, ", \"half_length\": %s", text_of_float(shape->half_length).text);
    }
    if (shape->kind == HIT_OBB) {
        fputs(", \"half_extents\": ", to);
        print_vec3(to, shape->half_extents);
    }
}
