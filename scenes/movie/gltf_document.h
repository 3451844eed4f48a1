// A glTF document being put together: its JSON, its one buffer, and the two ways to save them.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

// As with `allocate`, nothing here returns when there is no memory.
typedef struct gltf_document {
    json_t *root;
    FILE *buffer;
    char *bytes;
    size_t byte_count;
} gltf_document;

typedef enum gltf_use { GLTF_OTHER, GLTF_VERTICES = 34962, GLTF_CORNERS = 34963 } gltf_use;

typedef struct gltf_array {
    const void *values;
    size_t count, width; // elements, and the numbers in each: 1, 3, 4 or 16
    enum { GLTF_UINT16 = 5123, GLTF_UINT32 = 5125, GLTF_FLOAT = 5126 } component;
    gltf_use use;
    bool bounded; // positions and times must state their range
} gltf_array;

void gltf_start(gltf_document *document);
void gltf_free(gltf_document *document);

// These take over `item`. The list under `key` is made on first use, since none may be empty.
void gltf_set(json_t *object, const char *key, json_t *item);
int gltf_append(json_t *object, const char *key, json_t *item);

json_t *gltf_numbers(const float *values, size_t count);
int gltf_add_accessor(gltf_document *document, gltf_array array);

void gltf_save(gltf_document *document, bool binary, FILE *to);
