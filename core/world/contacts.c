// The last step's contacts. The lists that hold them are in an order that depends on the threads,
// so what a caller gets is sorted.
#include "world/world.h"

static hit_body handle_at(const hit_world *world, int32_t index) {
    const uint32_t slot = tag_slot(world->bodies.tag[index]);
    return (hit_body){slot, world->slots[slot].generation - !slot_is_live(&world->slots[slot])};
}

static bool is_before(const hit_body_contact *a, const hit_body_contact *b) {
    return a->time < b->time || (a->time == b->time && a->b.slot < b->b.slot);
}

// The earliest contacts seen so far, as a heap with the latest on top. It sorts them in the
// caller's array, however short, and needs no memory of its own.
typedef struct earliest {
    hit_body_contact *heap;
    size_t count, capacity;
} earliest;

static void sink(earliest *kept, hit_body_contact contact) {
    hit_body_contact *heap = kept->heap;
    size_t at = 0;
    for (size_t child = 1; child < kept->count; at = child, child = 2 * at + 1) {
        child += child + 1 < kept->count && is_before(&heap[child], &heap[child + 1]);
        if (!is_before(&contact, &heap[child])) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = contact;
}

static void offer(earliest *kept, hit_body_contact contact) {
    if (kept->count < kept->capacity) {
        size_t at = kept->count++;
        for (; at > 0 && is_before(&kept->heap[(at - 1) / 2], &contact); at = (at - 1) / 2) {
            kept->heap[at] = kept->heap[(at - 1) / 2];
        }
        kept->heap[at] = contact;
    } else if (kept->capacity > 0 && is_before(&contact, &kept->heap[0])) {
        sink(kept, contact);
    }
}

static void sort(earliest *kept) {
    while (kept->count > 1) {
        const hit_body_contact last = kept->heap[--kept->count];
        kept->heap[kept->count] = kept->heap[0];
        sink(kept, last);
    }
}

// Writes a body's contacts with the bodies from `first_slot` on, and returns how many it has.
static size_t read_contacts(const hit_world *world, int32_t index, uint32_t first_slot,
                            hit_body_contact *contacts, size_t capacity) {
    earliest kept = {contacts, 0, capacity};
    size_t count = 0;
    for (int32_t pair = world->bodies.first_met[index]; pair != END_OF_LIST;) {
        const pair_ends *ends = &world->contacts.ends[pair];
        const quad meeting = world->contacts.meeting[pair];
        const int side = side_of(ends, index);
        pair = ends->next[side];
        if (meeting.w == NOT_MET || tag_slot(world->bodies.tag[ends->body[!side]]) < first_slot) {
            continue;
        }
        count++;
        if (capacity > 0) {
            const hit_vec3 normal = vec3_of(meeting);
            offer(&kept,
                  (hit_body_contact){handle_at(world, index), handle_at(world, ends->body[!side]),
                                     meeting.w,
                                     side ? (hit_vec3){-normal.x, -normal.y, -normal.z} : normal});
        }
    }
    sort(&kept);
    return count;
}

hit_status hit_body_contacts(const hit_world *world, hit_body body, hit_body_contact *contacts,
                             size_t capacity, size_t *count) {
    const hit_status status =
        count && (contacts || capacity == 0) ? check_body(world, body) : HIT_ERROR_NULL;
    if (status == HIT_OK) {
        *count = read_contacts(world, world->slots[body.slot].index, 0, contacts, capacity);
    }
    return status;
}

static size_t count_contacts(const pair_log *log) {
    size_t count = 0;
    for (size_t chunk = 0; chunk < log->chunk_count; chunk++) {
        const quad *meetings = log->meeting + chunk * PAIR_CHUNK;
        for (int32_t i = 0; i < log->chunk_size[chunk]; i++) {
            count += meetings[i].w != NOT_MET;
        }
    }
    return count;
}

hit_status hit_world_contacts(const hit_world *world, hit_body_contact *contacts, size_t capacity,
                              size_t *count) {
    if (!world || !count || (!contacts && capacity > 0)) {
        return HIT_ERROR_NULL;
    }
    *count = count_contacts(&world->contacts);
    const size_t wanted = *count < capacity ? *count : capacity;
    size_t written = 0;
    for (uint32_t slot = 0; written < wanted; slot++) {
        // An unused slot's place may have gone to another body.
        const int32_t index = world->slots[slot].index;
        if (index < world->census.stored && tag_slot(world->bodies.tag[index]) == slot) {
            written += read_contacts(world, index, slot, contacts + written, wanted - written);
        }
    }
    return HIT_OK;
}
