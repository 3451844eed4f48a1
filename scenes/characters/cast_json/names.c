#include "scenes/characters/cast_json/names.h"

#include <stdlib.h>
#include <string.h>

#include "scenes/base/allocate.h"
#include "scenes/base/text.h"
#include "scenes/characters/cast_reading.h"

name_index names_start(const char *kind) { return (name_index){kind, allocated(json_object())}; }

void names_free(name_index *names) { json_decref(names->indices); }

bool names_add(name_index *names, field at, const char *name, failure *why) {
    if (json_object_get(names->indices, name)) {
        return fail_field(at, why, "has the duplicate name \"%s\"; each %s needs its own",
                          excerpt_of(name).text, names->kind);
    }
    json_t *index = json_integer((json_int_t)json_object_size(names->indices));
    return json_object_set_new(names->indices, name, index) == 0 || fail(why, "out of memory");
}

bool read_own_name(field part, name_index *names, cast *owner, const char **name, failure *why) {
    char *place = format_text("%s[%zu]", excerpt_of(part.parent->key).text, part.index);
    const char *text = place;
    const bool valid =
        read_string(member(&part, "name"), &text, why) && names_add(names, part, text, why);
    *name = cast_copy_text(owner, text);
    free(place);
    return valid;
}

bool find_name(const char *name, const char *const *known, const char *kind, size_t *index,
               failure *why) {
    for (*index = 0; known[*index]; ++*index) {
        if (strcmp(name, known[*index]) == 0) {
            return true;
        }
    }
    if (!known[0]) {
        return fail(why, "unknown %s \"%s\"; the scene has no %ss", kind, excerpt_of(name).text,
                    kind);
    }
    return fail(why, "unknown %s \"%s\"; did you mean \"%s\"?", kind, excerpt_of(name).text,
                excerpt_of(nearest_name(name, known, NULL)).text);
}

static bool refuse_unknown(field at, const name_index *names, const char *name, failure *why) {
    const char **known = (const char **)allocate(json_object_size(names->indices) + 1, sizeof name);
    size_t count = 0;
    for (void *entry = json_object_iter(names->indices); entry;
         entry = json_object_iter_next(names->indices, entry)) {
        known[count++] = json_object_iter_key(entry);
    }
    failure cause;
    find_name(name, known, names->kind, &count, &cause);
    fail_field(at, why, "names an %s", cause.message);
    free((void *)known);
    return false;
}

bool read_required_reference(field at, const name_index *names, size_t *index, failure *why) {
    const char *name = json_string_value(at.value);
    if (!name) {
        return must_be(at, why, "the name of one of the scene's %ss", names->kind);
    }
    const json_t *found = json_object_get(names->indices, name);
    *index = (size_t)json_integer_value(found);
    return found || refuse_unknown(at, names, name, why);
}

bool read_reference(field at, const name_index *names, size_t *index, failure *why) {
    return !at.value || json_is_null(at.value) || read_required_reference(at, names, index, why);
}

bool read_references(field at, const name_index *names, cast *owner, index_list *list,
                     failure *why) {
    if (!read_array(at, MAX_CAST_PARTS, &list->count, why)) {
        return false;
    }
    list->items = cast_allocate(owner, list->count, sizeof *list->items);
    for (size_t i = 0; i < list->count; i++) {
        if (!read_required_reference(element(&at, i), names, &list->items[i], why)) {
            return false;
        }
    }
    return true;
}
