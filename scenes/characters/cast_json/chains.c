// The "chains" of a scene file.
#include <stdlib.h>

#include "scenes/base/text.h"
#include "scenes/base/vector.h"
#include "scenes/characters/cast_json/reader.h"
#include "scenes/files/shape_json.h"

size_t count_chain_points(field chains) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(chains.value); i++) {
        const field chain = element(&chains, i);
        count += json_array_size(member(&chain, "points").value);
    }
    return count;
}

// Makes an object of each point, as the child of the one before.
static bool read_points(cast_reader *reader, const field *at, cast_chain *chain, failure *why) {
    const field points = member(at, "points");
    size_t parent = chain->object;
    if (!read_reference(member(at, "joint"), &reader->objects, &parent, why) ||
        !read_array(points, MAX_CAST_PARTS, &chain->joints.count, why)) {
        return false;
    }
    chain->joints.items = cast_allocate(reader->out, chain->joints.count, sizeof(size_t));
    hit_vec3 previous = {0}, point = {0};
    for (size_t i = 0; i < chain->joints.count; i++) {
        if (!read_vec3(element(&points, i), &point, why)) {
            return false;
        }
        char *name = format_text("%s.%zu", excerpt_of(chain->name).text, i);
        parent = cast_add_point(reader->out, name, parent, vec_sub(point, previous));
        free(name);
        chain->joints.items[i] = parent;
        previous = point;
    }
    return true;
}

static bool read_joints(cast_reader *reader, const field *at, cast_chain *chain, failure *why) {
    const field joints = member(at, "joints"), points = member(at, "points");
    if (!joints.value == !points.value) {
        return fail_field(*at, why, "needs either \"joints\" or \"points\"");
    }
    if (joints.value && member(at, "joint").value) {
        return fail_field(member(at, "joint"), why, "applies only to a chain of \"points\"");
    }
    if (joints.value ? !read_references(joints, &reader->objects, reader->out, &chain->joints, why)
                     : !read_points(reader, at, chain, why)) {
        return false;
    }
    return chain->joints.count >= 2 ||
           must_be(joints.value ? joints : points, why, "an array of at least 2");
}

// One number for every bone, or an array with one for each.
static bool read_setting(field at, size_t bone, size_t bones, float most, float *value,
                         failure *why) {
    if (!json_is_array(at.value)) {
        return read_float(at, 0, most, value, why);
    }
    if (json_array_size(at.value) != bones) {
        return must_be(at, why, "a number, or an array with one for each of the %zu bones", bones);
    }
    return read_float(element(&at, bone), 0, most, value, why);
}

static bool read_springs(cast *out, const field *at, cast_chain *chain, failure *why) {
    const size_t bones = chain->joints.count - 1;
    const float most = HIT_MAX_COORDINATE;
    chain->springs = cast_allocate(out, bones, sizeof *chain->springs);
    for (size_t i = 0; i < bones; i++) {
        hit_spring *spring = &chain->springs[i];
        *spring = hit_spring_defaults();
        if (!read_setting(member(at, "radius"), i, bones, most, &spring->radius, why) ||
            !read_setting(member(at, "stiffness"), i, bones, most, &spring->stiffness, why) ||
            !read_setting(member(at, "drag"), i, bones, 1, &spring->drag, why) ||
            !read_vec3(member(at, "gravity"), &spring->gravity, why)) {
            return false;
        }
    }
    return true;
}

static bool read_chain(cast_reader *reader, field at, cast_chain *chain, failure *why) {
    chain->object = chain->centre = chain->link = CAST_NONE;
    chain->link_stiffness = 1;
    if (!read_reference(member(&at, "object"), &reader->objects, &chain->object, why) ||
        !read_references(member(&at, "groups"), &reader->groups, reader->out, &chain->groups,
                         why)) {
        return false;
    }
    if (chain->groups.count > 0 && chain->object == CAST_NONE) {
        return fail_field(at, why, "has groups, so it needs an \"object\" to gather them");
    }
    return read_joints(reader, &at, chain, why) && read_springs(reader->out, &at, chain, why) &&
           read_reference(member(&at, "centre"), &reader->objects, &chain->centre, why) &&
           read_reference(member(&at, "link"), &reader->chains, &chain->link, why) &&
           read_float(member(&at, "link_stiffness"), 0, 1, &chain->link_stiffness, why);
}

bool read_chains(cast_reader *reader, field list, failure *why) {
    static const char *const keys[] = {"name",   "object", "groups",         "joints",    "points",
                                       "joint",  "radius", "drag",           "stiffness", "gravity",
                                       "centre", "link",   "link_stiffness", NULL};
    cast *out = reader->out;
    if (!read_array(list, MAX_CAST_PARTS, &out->chain_count, why)) {
        return false;
    }
    out->chains = cast_allocate(out, out->chain_count, sizeof *out->chains);
    for (size_t i = 0; i < out->chain_count; i++) {
        const field at = element(&list, i);
        if (!read_object(at, keys, why) ||
            !read_own_name(at, &reader->chains, out, &out->chains[i].name, why)) {
            return false;
        }
    }
    for (size_t i = 0; i < out->chain_count; i++) {
        if (!read_chain(reader, element(&list, i), &out->chains[i], why)) {
            return false;
        }
    }
    return true;
}
