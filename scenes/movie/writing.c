// An actor becomes the node with its index. A sheet is a skin with a joint for each of its points.
#include <stdlib.h>

#include "scenes/base/allocate.h"
#include "scenes/movie/gltf_document.h"
#include "scenes/movie/meshes.h"

static const char *const track_paths[TRACK_COUNT] = {"translation", "rotation", "scale"};

static const struct {
    const char *name;
    float colour[4];
} paints[PAINT_COUNT] = {
    [PAINT_SPHERE] = {"sphere", {0.85F, 0.30F, 0.10F, 1.0F}},
    [PAINT_CAPSULE] = {"capsule", {0.10F, 0.55F, 0.25F, 1.0F}},
    [PAINT_BOX] = {"box", {0.10F, 0.30F, 0.80F, 1.0F}},
    [PAINT_GLASS] = {"glass", {0.45F, 0.50F, 0.55F, 0.25F}},
    [PAINT_COLLIDER] = {"collider", {0.45F, 0.50F, 0.60F, 1.0F}},
    [PAINT_BONE] = {"bone", {0.85F, 0.82F, 0.75F, 1.0F}},
    [PAINT_CHAIN] = {"chain", {0.90F, 0.55F, 0.05F, 1.0F}},
    [PAINT_CLOTH] = {"cloth", {0.70F, 0.08F, 0.12F, 1.0F}},
};

typedef struct writer {
    const movie *film;
    gltf_document document;
    json_t *scene, *animation;
    json_t *made;  // indices of the materials, meshes and accessors that actors share, by name
    json_t *names; // those that nodes have taken
    int times;     // an accessor, or -1 before the first animated track
} writer;

static int add(writer *out, const char *list, json_t *item) {
    return gltf_append(out->document.root, list, item);
}

static int recall(const writer *out, const char *name) {
    const json_t *index = json_object_get(out->made, name);
    return index ? (int)json_integer_value(index) : -1;
}

static int remember(writer *out, const char *name, int index) {
    gltf_set(out->made, name, json_integer(index));
    return index;
}

// Some viewers find an animation's nodes by name, so a repeated name gets the node's number.
static json_t *node_name(writer *out, const char *name, size_t index) {
    if (json_object_get(out->names, name)) {
        return json_sprintf("%s#%zu", name, index);
    }
    gltf_set(out->names, name, json_null());
    return json_string(name);
}

static int material_of(writer *out, movie_paint paint) {
    int known = recall(out, paints[paint].name);
    if (known >= 0) {
        return known;
    }
    json_t *material =
        json_pack("{sssssbs{sosfsf}}", "name", paints[paint].name, "alphaMode",
                  paint == PAINT_GLASS ? "BLEND" : "OPAQUE", "doubleSided", paint == PAINT_CLOTH,
                  "pbrMetallicRoughness", "baseColorFactor", gltf_numbers(paints[paint].colour, 4),
                  "metallicFactor", 0.0, "roughnessFactor", 0.7);
    return remember(out, paints[paint].name, add(out, "materials", material));
}

static int add_vectors(writer *out, const hit_vec3 *vectors, size_t count, bool bounded) {
    return gltf_add_accessor(&out->document,
                             (gltf_array){vectors, count, 3, GLTF_FLOAT, GLTF_VERTICES, bounded});
}

static int add_corners(writer *out, const uint32_t *corners, size_t count) {
    return gltf_add_accessor(&out->document,
                             (gltf_array){corners, count, 1, GLTF_UINT32, GLTF_CORNERS, false});
}

static int add_mesh(writer *out, json_t *attributes, int corners, movie_paint paint) {
    return add(out, "meshes",
               json_pack("{s[{sosisi}]}", "primitives", "attributes", attributes, "indices",
                         corners, "material", material_of(out, paint)));
}

static int solid_mesh_of(writer *out, const actor *who) {
    char name[96];
    snprintf(name, sizeof name, "%d %d %a %a %a", who->form, who->paint, who->rod.lower_radius,
             who->rod.upper_radius, who->rod.half_length);
    int known = recall(out, name);
    if (known >= 0) {
        return known;
    }

    solid_mesh mesh;
    if (who->form == FORM_BOX) {
        box_mesh(&mesh);
    } else {
        rod_mesh(who->rod, &mesh);
    }
    const char *corners_name = who->form == FORM_BOX ? "box corners" : "rod corners";
    int corners = recall(out, corners_name);
    if (corners < 0) {
        corners = remember(out, corners_name, add_corners(out, mesh.corners, mesh.corner_count));
    }
    int positions = add_vectors(out, mesh.positions, mesh.point_count, true);
    int normals = add_vectors(out, mesh.normals, mesh.point_count, false);
    json_t *attributes = json_pack("{sisi}", "POSITION", positions, "NORMAL", normals);
    return remember(out, name, add_mesh(out, attributes, corners, who->paint));
}

typedef struct skin_arrays {
    hit_vec3 *positions;
    uint16_t (*joints)[4];
    float (*weights)[4];
    float (*unbind)[16];
} skin_arrays;

static void fill_skin(const actor *sheet, const skin_arrays *skin) {
    for (size_t i = 0; i < sheet->point_count; i++) {
        const float *start = sheet[1 + i].tracks[TRACK_TRANSLATION].first;
        skin->positions[i] = (hit_vec3){start[0], start[1], start[2]};
        skin->joints[i][0] = (uint16_t)i;
        skin->weights[i][0] = 1.0F;
        for (size_t axis = 0; axis < 4; axis++) {
            skin->unbind[i][5 * axis] = 1.0F;
            skin->unbind[i][12 + axis] = axis < 3 ? -start[axis] : 1.0F;
        }
    }
}

// Viewers shade a mesh without normals flat, which stays right however the sheet folds.
static json_t *skinned_node(writer *out, const actor *sheet, const skin_arrays *skin,
                            json_t *joints) {
    gltf_document *document = &out->document;
    size_t count = sheet->point_count;
    int positions = add_vectors(out, skin->positions, count, true);
    int bones = gltf_add_accessor(
        document, (gltf_array){skin->joints, count, 4, GLTF_UINT16, GLTF_VERTICES, false});
    int weights = gltf_add_accessor(
        document, (gltf_array){skin->weights, count, 4, GLTF_FLOAT, GLTF_VERTICES, false});
    int unbind = gltf_add_accessor(
        document, (gltf_array){skin->unbind, count, 16, GLTF_FLOAT, GLTF_OTHER, false});
    int mesh = add_mesh(
        out, json_pack("{sisisi}", "POSITION", positions, "JOINTS_0", bones, "WEIGHTS_0", weights),
        add_corners(out, sheet->corners, 3 * sheet->triangle_count), sheet->paint);
    int index =
        add(out, "skins", json_pack("{sOsi}", "joints", joints, "inverseBindMatrices", unbind));
    return json_pack("{sosisi}", "name",
                     node_name(out, sheet->name, (size_t)(sheet - out->film->actors)), "mesh", mesh,
                     "skin", index);
}

static void add_skin(writer *out, size_t index) {
    const actor *sheet = &out->film->actors[index];
    size_t count = sheet->point_count;
    skin_arrays skin = {allocate(count, sizeof *skin.positions),
                        allocate(count, sizeof *skin.joints), allocate(count, sizeof *skin.weights),
                        allocate(count, sizeof *skin.unbind)};
    json_t *parent = json_array_get(json_object_get(out->document.root, "nodes"), index);
    for (size_t point = index + 1; point <= index + count; point++) {
        gltf_append(parent, "children", json_integer((json_int_t)point));
    }
    fill_skin(sheet, &skin);
    json_t *node = skinned_node(out, sheet, &skin, json_object_get(parent, "children"));
    gltf_append(out->scene, "nodes", json_integer(add(out, "nodes", node)));
    free(skin.positions);
    free(skin.joints);
    free(skin.weights);
    free(skin.unbind);
}

static int add_times(writer *out) {
    size_t count = out->film->frame_count;
    float *times = allocate(count, sizeof *times);
    for (size_t i = 0; i < count; i++) {
        times[i] = (float)i * out->film->dt;
    }
    int accessor = gltf_add_accessor(&out->document,
                                     (gltf_array){times, count, 1, GLTF_FLOAT, GLTF_OTHER, true});
    free(times);
    return accessor;
}

static void animate(writer *out, size_t node, track_kind kind, const float *frames) {
    gltf_document *document = &out->document;
    if (out->times < 0) {
        out->times = add_times(out);
    }
    int values =
        gltf_add_accessor(document, (gltf_array){frames, out->film->frame_count, track_width(kind),
                                                 GLTF_FLOAT, GLTF_OTHER, false});
    int sampler = gltf_append(out->animation, "samplers",
                              json_pack("{sisi}", "input", out->times, "output", values));
    gltf_append(out->animation, "channels",
                json_pack("{sis{sIss}}", "sampler", sampler, "target", "node", (json_int_t)node,
                          "path", track_paths[kind]));
}

static void add_node(writer *out, size_t index) {
    const actor *who = &out->film->actors[index];
    json_t *node = json_object();
    if (who->form == FORM_BOX || who->form == FORM_ROD) {
        gltf_set(node, "name", node_name(out, who->name, index));
        gltf_set(node, "mesh", json_integer(solid_mesh_of(out, who)));
    }
    for (track_kind kind = 0; kind < TRACK_COUNT; kind++) {
        const track *values = &who->tracks[kind];
        gltf_set(node, track_paths[kind], gltf_numbers(values->first, track_width(kind)));
        if (values->frames) {
            animate(out, index, kind, values->frames);
        }
    }
    add(out, "nodes", node);
    if (who->form != FORM_POINT) {
        gltf_append(out->scene, "nodes", json_integer((json_int_t)index));
    }
}

void movie_write(const movie *film, bool binary, FILE *to) {
    writer out = {.film = film,
                  .scene = json_object(),
                  .animation = json_pack("{ss}", "name", "run"),
                  .made = json_object(),
                  .names = json_object(),
                  .times = -1};
    gltf_start(&out.document);
    for (size_t i = 0; i < film->actor_count; i++) {
        add_node(&out, i);
    }
    for (size_t i = 0; i < film->actor_count; i++) {
        if (film->actors[i].form == FORM_SHEET) {
            add_skin(&out, i);
        }
    }
    gltf_set(out.document.root, "scene", json_integer(add(&out, "scenes", out.scene)));
    if (out.times >= 0) {
        add(&out, "animations", json_incref(out.animation));
    }

    gltf_save(&out.document, binary, to);
    json_decref(out.animation);
    json_decref(out.made);
    json_decref(out.names);
    gltf_free(&out.document);
}
