#include "scenes/files/glb.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "scenes/files/json_text.h"

enum { GLB_MAGIC = 0x46546C67, GLB_VERSION = 2, GLB_JSON = 0x4E4F534A, GLB_DATA = 0x004E4942 };

// The format is little-endian, as are the processors that hitbench runs on.
typedef struct glb_chunk {
    uint32_t length, type;
} glb_chunk;

typedef struct glb_start {
    uint32_t magic, version, file_length;
    glb_chunk json;
} glb_start;

bool is_glb(const char *bytes, size_t size) {
    const uint32_t magic = GLB_MAGIC;
    return size > 0 && memcmp(bytes, &magic, size < sizeof magic ? size : sizeof magic) == 0;
}

static bool check_chunks(const char *bytes, size_t size, failure *why) {
    for (size_t at = offsetof(glb_start, json); at + sizeof(glb_chunk) <= size;) {
        glb_chunk chunk;
        memcpy(&chunk, bytes + at, sizeof chunk);
        if (chunk.length > size - at - sizeof chunk) {
            return fail(why, "truncated: the chunk at byte %zu needs %u bytes, and %zu are left",
                        at, chunk.length, size - at - sizeof chunk);
        }
        at += sizeof chunk + chunk.length;
    }
    return true;
}

static bool read_start(const char *bytes, size_t size, glb_start *start, failure *why) {
    if (size < sizeof *start) {
        return fail(why, "truncated: it ends after %zu bytes, inside the glTF header", size);
    }
    memcpy(start, bytes, sizeof *start);
    if (start->version != GLB_VERSION) {
        return fail(why, "this is binary glTF %u; an avatar must be glTF 2", start->version);
    }
    if (start->file_length > size) {
        return fail(why, "truncated: it has %zu bytes, and its header promises %u", size,
                    start->file_length);
    }
    if (start->file_length < sizeof *start || start->json.type != GLB_JSON) {
        return fail(why, "damaged: binary glTF must start with a chunk of JSON");
    }
    return check_chunks(bytes, start->file_length, why);
}

// glTF lets a repeated key override the earlier one, and exporters do repeat them.
static json_t *parse_text(const char *name, const char *text, size_t size, failure *why) {
    return parse_json_with(JSON_DECODE_INT_AS_REAL, name, text, size, why);
}

json_t *gltf_parse(const char *name, const char *bytes, size_t size, failure *why) {
    if (!is_glb(bytes, size)) {
        return parse_text(name, bytes, size, why);
    }
    glb_start start = {0};
    if (!read_start(bytes, size, &start, why)) {
        fail_at(why, "%s", name);
        return NULL;
    }
    // Some exporters pad the text with zeros, not spaces.
    const char *text = bytes + sizeof start;
    return parse_text(name, text, strnlen(text, start.json.length), why);
}

void glb_write(FILE *to, const char *json, const char *data, size_t data_size) {
    const size_t length = strlen(json), padding = -length % 4;
    const glb_chunk data_chunk = {(uint32_t)data_size, GLB_DATA};
    const size_t rest = data_size > 0 ? sizeof data_chunk + data_size : 0;
    const glb_start start = {GLB_MAGIC,
                             GLB_VERSION,
                             (uint32_t)(sizeof start + length + padding + rest),
                             {(uint32_t)(length + padding), GLB_JSON}};
    fwrite(&start, sizeof start, 1, to);
    fprintf(to, "%s%*s", json, (int)padding, "");
    if (data_size > 0) {
        fwrite(&data_chunk, sizeof data_chunk, 1, to);
        fwrite(data, 1, data_size, to);
    }
}
