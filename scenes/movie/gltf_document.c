#include "scenes/movie/gltf_document.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"
#include "scenes/files/glb.h"

#define DUMP_FLAGS (JSON_COMPACT | JSON_REAL_PRECISION(9))

enum { GLTF_WIDEST = 16 };

static void check_memory(bool sufficed) {
    if (!sufficed) {
        allocated(NULL);
    }
}

void gltf_start(gltf_document *document) {
    *document = (gltf_document){0};
    document->root =
        allocated(json_pack("{s{ssss}}", "asset", "version", "2.0", "generator", "hitbench"));
    document->buffer = allocated(open_memstream(&document->bytes, &document->byte_count));
}

void gltf_free(gltf_document *document) {
    fclose(document->buffer);
    free(document->bytes);
    json_decref(document->root);
}

void gltf_set(json_t *object, const char *key, json_t *item) {
    check_memory(json_object_set_new(object, key, item) == 0);
}

int gltf_append(json_t *object, const char *key, json_t *item) {
    if (!json_object_get(object, key)) {
        gltf_set(object, key, json_array());
    }
    json_t *list = json_object_get(object, key);
    check_memory(json_array_append_new(list, item) == 0);
    return (int)json_array_size(list) - 1;
}

json_t *gltf_numbers(const float *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        check_memory(json_array_append_new(list, json_real(values[i])) == 0);
    }
    return list;
}

static void state_range(json_t *accessor, gltf_array array) {
    float least[GLTF_WIDEST] = {0};
    float most[GLTF_WIDEST] = {0};
    const float *values = array.values;
    for (size_t axis = 0; axis < array.width; axis++) {
        least[axis] = most[axis] = values[axis];
        for (size_t i = 1; i < array.count; i++) {
            least[axis] = fminf(least[axis], values[i * array.width + axis]);
            most[axis] = fmaxf(most[axis], values[i * array.width + axis]);
        }
    }
    gltf_set(accessor, "min", gltf_numbers(least, array.width));
    gltf_set(accessor, "max", gltf_numbers(most, array.width));
}

int gltf_add_accessor(gltf_document *document, gltf_array array) {
    static const char *const types[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    size_t size = array.count * array.width * (array.component == GLTF_UINT16 ? 2 : 4);
    json_t *view = json_pack("{sisIsI}", "buffer", 0, "byteOffset",
                             (json_int_t)ftell(document->buffer), "byteLength", (json_int_t)size);
    if (array.use != GLTF_OTHER) {
        gltf_set(view, "target", json_integer(array.use));
    }
    check_memory(fwrite(array.values, 1, size, document->buffer) == size);

    json_t *accessor =
        json_pack("{sisisIss}", "bufferView", gltf_append(document->root, "bufferViews", view),
                  "componentType", (int)array.component, "count", (json_int_t)array.count, "type",
                  types[array.width]);
    if (array.bounded) {
        state_range(accessor, array);
    }
    return gltf_append(document->root, "accessors", accessor);
}

static json_t *data_uri(const unsigned char *bytes, size_t count) {
    static const char prefix[] = "data:application/octet-stream;base64,";
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = allocate(sizeof prefix + (count + 2) / 3 * 4, 1);
    char *end = stpcpy(text, prefix);
    for (size_t at = 0; at < count; at += 3) {
        size_t taken = count - at < 3 ? count - at : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < taken; i++) {
            bits |= (uint32_t)bytes[at + i] << (16 - 8 * i);
        }
        for (size_t i = 0; i < 4; i++) {
            *end++ = (char)(i <= taken ? digits[(bits >> (18 - 6 * i)) & 63U] : '=');
        }
    }
    json_t *uri = json_stringn_nocheck(text, (size_t)(end - text));
    free(text);
    return uri;
}

void gltf_save(gltf_document *document, bool binary, FILE *to) {
    check_memory(fflush(document->buffer) == 0);
    if (document->byte_count > 0) {
        json_t *buffer = json_pack("{sI}", "byteLength", (json_int_t)document->byte_count);
        if (!binary) {
            gltf_set(buffer, "uri",
                     data_uri((const unsigned char *)document->bytes, document->byte_count));
        }
        gltf_append(document->root, "buffers", buffer);
    }
    char *text = allocated(json_dumps(document->root, DUMP_FLAGS));
    if (binary) {
        glb_write(to, text, document->bytes, document->byte_count);
    } else {
        fputs(text, to);
    }
    free(text);
}
