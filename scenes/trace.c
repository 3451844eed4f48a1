#include "scenes/trace.h"

#include <math.h>
#include <string.h>

#include "scenes/base/decimal.h"

// JSON cannot spell what absurd scales overflow to.
static char *write_number(char *to, float value) {
    return isfinite(value) ? write_float(to, value) : stpcpy(to, "null");
}

static void write_vector(FILE *to, const char *before, hit_vec3 vector) {
    char text[4 * sizeof(float_text)];
    char *end = stpcpy(stpcpy(text, before), "[");
    end = stpcpy(write_number(end, vector.x), ", ");
    end = stpcpy(write_number(end, vector.y), ", ");
    end = stpcpy(write_number(end, vector.z), "]");
    fwrite(text, 1, (size_t)(end - text), to);
}

static void write_vectors(FILE *to, const char *before, const hit_vec3 *vectors, size_t count) {
    fprintf(to, "%s[", before);
    for (size_t i = 0; i < count; i++) {
        write_vector(to, i > 0 ? ", " : "", vectors[i]);
    }
    fputc(']', to);
}

static void write_contacts(FILE *to, const scene_run *run) {
    fputs(", \"contacts\": [", to);
    for (size_t i = 0; i < run->contact_count; i++) {
        const hit_body_contact *contact = &run->contacts[i];
        fprintf(to, "%s{\"a\": %u, \"b\": %u, \"time\": %s", i > 0 ? ", " : "", contact->a.slot,
                contact->b.slot, text_of_float(contact->time).text);
        write_vector(to, ", \"normal\": ", contact->normal);
        fputc('}', to);
    }
    fputc(']', to);
}

static void write_characters(FILE *to, const scene_run *run) {
    const cast *characters = &run->scene->characters;
    write_vectors(to, ", \"objects\": ", run->objects, run->object_count);
    fputs(", \"cloths\": [", to);
    const hit_vec3 *particles = run->particles;
    for (size_t i = 0; i < run->scene->copies * characters->cloth_count; i++) {
        const size_t count = cloth_particles(&characters->cloths[i % characters->cloth_count]);
        write_vectors(to, i > 0 ? ", " : "", particles, count);
        particles += count;
    }
    fputc(']', to);
}

void write_trace_line(FILE *to, const scene_run *run) {
    fprintf(to, "{\"step\": %zu", run->steps);
    write_vectors(to, ", \"positions\": ", run->positions, run->scene->bodies.count);
    write_vectors(to, ", \"velocities\": ", run->velocities, run->scene->bodies.count);
    write_contacts(to, run);
    if (run->characters) {
        write_characters(to, run);
    }
    fputs("}\n", to);
}
