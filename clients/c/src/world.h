/* The world is the recent ticks of every slot. */
#ifndef MLRC_WORLD_H
#define MLRC_WORLD_H

#include "track.h"

/* What the game has been told of a slot. */
struct announcement {
    uint64_t unread; /* the ticks with the entity that no search for events has reached */
    uint32_t went_tick;
    uint8_t class_index; /* while it is shown */
    bool shown;
    bool went; /* the entity has been shown, and has gone */
};

struct slot {
    struct track track;
    struct announcement told;
    uint64_t id;
    uint32_t next_in_bucket; /* one over a slot's index, or 0 at the end */
    bool has_id;
};

/* It is empty when zeroed. */
struct world {
    struct timeline line;
    LIST(struct slot) slots;
    /* A hash table that finds slots by ID. Each bucket
     * is one over the index of its first slot, or 0. */
    LIST(uint32_t) buckets;
    /* The ticks at which a packet covered every slot,
     * and so also those that are not yet in the list. */
    uint64_t covered_all;
};

/* Makes room for so many slots, but not for their rows. */
bool mlrc_world_reserve(struct world *w, struct heap *heap, size_t slots);
void mlrc_world_release(struct world *w, struct heap *heap);

/* Makes a later tick the newest. It is some ticks ahead, or a window if further. */
void mlrc_world_advance(struct world *w, uint32_t tick, int ahead);

/* Notes that a packet of some age covered the slots
 * from one up to another, for which there is room. */
void mlrc_world_cover(struct world *w, size_t from, size_t to, int age);

/* Returns the slot of an ID, or NULL. */
struct slot *mlrc_world_find(const struct world *w, uint64_t id);

/* Gives a slot that has no ID one that no slot has. */
void mlrc_world_name(struct world *w, struct slot *slot, uint64_t id);

/* Leaves a slot without an entity or an ID. */
void mlrc_world_vacate(struct world *w, struct slot *slot);

#endif
