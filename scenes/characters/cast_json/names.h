// The names of one kind of part, each standing for its index.
#pragma once

#include "scenes/characters/cast.h"
#include "scenes/files/fields.h"

typedef struct name_index {
    const char *kind; // such as "tag", for messages
    json_t *indices;
} name_index;

name_index names_start(const char *kind);
void names_free(name_index *names);

// Gives `name`, which was found at `at`, the next index. A duplicate is an error.
bool names_add(name_index *names, field at, const char *name, failure *why);

// Reads a part's "name" into the cast and adds it. The default is the list's key and the part's
// place in it, as in "chains[2]".
bool read_own_name(field part, name_index *names, cast *owner, const char **name, failure *why);

bool read_required_reference(field at, const name_index *names, size_t *index, failure *why);

// An absent or null field leaves `index` alone.
bool read_reference(field at, const name_index *names, size_t *index, failure *why);

bool read_references(field at, const name_index *names, cast *owner, index_list *list,
                     failure *why);

// Searches a list that ends with NULL. A failure suggests the nearest name.
bool find_name(const char *name, const char *const *known, const char *kind, size_t *index,
               failure *why);
