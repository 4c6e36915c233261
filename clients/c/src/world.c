#include "world.h"

#include <string.h>

/* Multiplying by 2^64 over the golden ratio spreads
 * IDs, of which the top half of the product is used. */
static uint32_t *bucket_of(const struct world *w, uint64_t id) {
    uint64_t hash = id * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    return &w->buckets.items[hash * w->buckets.count >> 32];
}

static struct slot *linked_slot(const struct world *w, uint32_t link) {
    return link == 0 ? NULL : &w->slots.items[link - 1];
}

struct slot *mlrc_world_find(const struct world *w, uint64_t id) {
    if (w->buckets.count == 0) {
        return NULL;
    }
    struct slot *slot = linked_slot(w, *bucket_of(w, id));
    while (slot != NULL && slot->id != id) {
        slot = linked_slot(w, slot->next_in_bucket);
    }
    return slot;
}

void mlrc_world_name(struct world *w, struct slot *slot, uint64_t id) {
    uint32_t *bucket = bucket_of(w, id);
    slot->id = id;
    slot->has_id = true;
    slot->next_in_bucket = *bucket;
    *bucket = (uint32_t)(slot - w->slots.items) + 1;
}

void mlrc_world_vacate(struct world *w, struct slot *slot) {
    mlrc_track_forget_entity(&slot->track);
    if (!slot->has_id) {
        return;
    }
    uint32_t *link = bucket_of(w, slot->id);
    while (&w->slots.items[*link - 1] != slot) {
        link = &w->slots.items[*link - 1].next_in_bucket;
    }
    *link = slot->next_in_bucket;
    slot->has_id = false;
}

bool mlrc_world_reserve(struct world *w, struct heap *heap, size_t slots) {
    if (!LIST_RESERVE(heap, w->slots, slots) || !LIST_RESERVE(heap, w->buckets, slots)) {
        return false;
    }
    if (w->buckets.count == w->buckets.capacity) {
        return true;
    }
    w->buckets.count = w->buckets.capacity;
    memset(w->buckets.items, 0, w->buckets.count * sizeof *w->buckets.items);
    for (size_t i = 0; i < w->slots.count; i++) {
        struct slot *slot = &w->slots.items[i];
        if (slot->has_id) {
            mlrc_world_name(w, slot, slot->id);
        }
    }
    return true;
}

void mlrc_world_release(struct world *w, struct heap *heap) {
    /* A slot past the count has rows if memory ran out before its packet was stored. */
    for (size_t i = 0; i < w->slots.capacity; i++) {
        mlrc_track_release(&w->slots.items[i].track, heap);
    }
    LIST_RELEASE(heap, w->slots);
    LIST_RELEASE(heap, w->buckets);
}

void mlrc_world_advance(struct world *w, uint32_t tick, int ahead) {
    for (size_t i = 0; i < w->slots.count; i++) {
        struct slot *slot = &w->slots.items[i];
        mlrc_track_advance(&slot->track, &w->line, ahead);
        slot->told.unread = shift_up(slot->told.unread, ahead);
    }
    w->covered_all = shift_up(w->covered_all, ahead);
    w->line.known = shift_up(w->line.known, ahead);
    w->line.tick = tick;
}

void mlrc_world_cover(struct world *w, size_t from, size_t to, int age) {
    while (w->slots.count < to) {
        w->slots.items[w->slots.count++].track.held = w->covered_all;
    }
    for (size_t i = from; i < to; i++) {
        w->slots.items[i].track.held |= age_bit(age);
    }
}
