// The "cloths" of a scene file.
#include "scenes/base/vector.h"
#include "scenes/characters/cast_json/reader.h"
#include "scenes/files/shape_json.h"

enum { DEFAULT_SIDE = 16, CORNER_COUNT = 4 };

static bool read_side(field at, size_t *side, failure *why) {
    int64_t number = DEFAULT_SIDE;
    const bool valid = read_integer(at, 1, HIT_MAX_SHEET_SIDE, &number, why);
    *side = (size_t)number;
    return valid;
}

static bool read_points(field list, size_t count, hit_vec3 *points, failure *why) {
    if (json_array_size(list.value) != count) {
        return must_be(list, why, "an array of %zu points", count);
    }
    for (size_t i = 0; i < count; i++) {
        if (!read_vec3(element(&list, i), &points[i], why)) {
            return false;
        }
    }
    return true;
}

static float share_of(size_t index, size_t count) {
    return count > 1 ? (float)index / (float)(count - 1) : 0;
}

static bool read_grid(cast_reader *reader, const field *at, hit_sheet_def *sheet, failure *why) {
    const field corners = member(at, "corners"), points = member(at, "points");
    if (!corners.value == !points.value) {
        return fail_field(*at, why, "needs either \"corners\" or \"points\"");
    }
    const size_t count = sheet->columns * sheet->rows;
    reader->particle_count += count;
    if (reader->particle_count > MAX_CAST_PARTICLES) {
        return fail_field(*at, why, "takes the scene past the limit of %d particles",
                          MAX_CAST_PARTICLES);
    }
    hit_vec3 *positions = cast_allocate(reader->out, count, sizeof *positions);
    sheet->positions = positions;
    if (points.value) {
        return read_points(points, count, positions, why);
    }
    hit_vec3 corner[CORNER_COUNT] = {0};
    if (!read_points(corners, CORNER_COUNT, corner, why)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const float across = share_of(i % sheet->columns, sheet->columns);
        positions[i] = vec_blend(vec_blend(corner[0], corner[1], across),
                                 vec_blend(corner[2], corner[3], across),
                                 share_of(i / sheet->columns, sheet->rows));
    }
    return true;
}

static bool read_pins(cast *out, field list, hit_sheet_def *sheet, failure *why) {
    size_t count = 0;
    if (!list.value || !read_array(list, MAX_CAST_PARTICLES, &count, why)) {
        return !list.value;
    }
    bool *pinned = cast_allocate(out, sheet->columns * sheet->rows, sizeof *pinned);
    sheet->pinned = pinned;
    for (size_t i = 0; i < count; i++) {
        const field pin = element(&list, i);
        int64_t column = 0, row = 0;
        if (json_array_size(pin.value) != 2) {
            return must_be(pin, why, "[column, row]");
        }
        if (!read_integer(element(&pin, 0), 0, (int64_t)sheet->columns - 1, &column, why) ||
            !read_integer(element(&pin, 1), 0, (int64_t)sheet->rows - 1, &row, why)) {
            return false;
        }
        pinned[(size_t)row * sheet->columns + (size_t)column] = true;
    }
    return true;
}

static bool read_material(const field *at, hit_sheet_def *sheet, failure *why) {
    int64_t iterations = sheet->iterations;
    const bool valid =
        read_float(member(at, "radius"), 0, HIT_MAX_COORDINATE, &sheet->radius, why) &&
        read_float(member(at, "stretch"), 0, 1, &sheet->stretch, why) &&
        read_float(member(at, "bend"), 0, 1, &sheet->bend, why) &&
        read_float(member(at, "damping"), 0, 1, &sheet->damping, why) &&
        read_vec3(member(at, "gravity"), &sheet->gravity, why) &&
        read_integer(member(at, "iterations"), 1, HIT_MAX_CLOTH_ITERATIONS, &iterations, why);
    sheet->iterations = (int)iterations;
    return valid;
}

static bool read_cloth(cast_reader *reader, field at, cast_cloth *cloth, failure *why) {
    static const char *const keys[] = {
        "name",   "object", "groups",  "joint", "columns", "rows",       "corners", "points",
        "pinned", "radius", "stretch", "bend",  "damping", "iterations", "gravity", NULL};
    if (!read_object(at, keys, why) ||
        !read_own_name(at, &reader->cloths, reader->out, &cloth->name, why) ||
        !read_required_reference(member(&at, "object"), &reader->objects, &cloth->object, why)) {
        return false;
    }
    cloth->joint = cloth->object;
    hit_sheet_def *sheet = &cloth->sheet;
    *sheet = hit_sheet_defaults();
    sheet->gravity = reader->gravity;
    return read_reference(member(&at, "joint"), &reader->objects, &cloth->joint, why) &&
           read_references(member(&at, "groups"), &reader->groups, reader->out, &cloth->groups,
                           why) &&
           read_side(member(&at, "columns"), &sheet->columns, why) &&
           read_side(member(&at, "rows"), &sheet->rows, why) &&
           read_grid(reader, &at, sheet, why) &&
           read_pins(reader->out, member(&at, "pinned"), sheet, why) &&
           read_material(&at, sheet, why);
}

bool read_cloths(cast_reader *reader, field list, failure *why) {
    cast *out = reader->out;
    if (!read_array(list, MAX_CAST_PARTS, &out->cloth_count, why)) {
        return false;
    }
    out->cloths = cast_allocate(out, out->cloth_count, sizeof *out->cloths);
    for (size_t i = 0; i < out->cloth_count; i++) {
        if (!read_cloth(reader, element(&list, i), &out->cloths[i], why)) {
            return false;
        }
    }
    return true;
}
