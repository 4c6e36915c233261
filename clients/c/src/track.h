/* A track is what a receiver holds of one slot, and decides what is drawn of it. */
#ifndef MLRC_TRACK_H
#define MLRC_TRACK_H

#include "schema.h"
#include "timeline.h"

/* Says what a row of a track is. */
struct row_label {
    uint32_t tick;
    uint32_t low_seq; /* of the packet that brought it */
    uint8_t class_index;
    bool owned; /* it has the fields for the owner only */
};

/* A budget or an outage may leave a slot unsent for longer than the window.
 * Its last row then lingers in a place of its own, and is drawn. */
#define LINGERING TICK_WINDOW

/* It has nothing when zeroed. */
struct track {
    uint64_t held;    /* the ticks at which a packet covered the slot */
    uint64_t present; /* and it had its entity */
    uint64_t
        starts; /* the entity came into view or teleported, so nothing carries over from before */

    /* These have a place for each tick of the window, and are NULL until there has been an
     * entity. A place keeps its row until another is stored there, however old it gets. */
    struct row_label *labels;
    int32_t *numbers;
    size_t stride;

    mlrc_time lingering_time;
    bool lingers;
};

/* Makes room for rows, all of which have the same length. */
bool mlrc_track_reserve(struct track *t, struct heap *heap, size_t stride);
void mlrc_track_release(struct track *t, struct heap *heap);

/* Moves the masks on by up to a window of ticks. Call it before the timeline moves on. */
void mlrc_track_advance(struct track *t, const struct timeline *line, int ticks);

void mlrc_track_store(struct track *t, int age, struct row_label label, const int32_t *row);

/* Leaves the slot empty at every tick. */
void mlrc_track_forget_entity(struct track *t);

/* Returns the label of the row that is drawn in a view which has
 * reached some ticks, or NULL if the slot is empty there. */
const struct row_label *mlrc_track_shown(const struct track *t, const struct timeline *line,
                                         uint64_t reached);

/* A time, and the ticks that it has reached. */
struct moment {
    mlrc_time time;
    uint64_t reached;
};

/* Sets all of an entity but its ID, and returns false if the slot is empty at that moment. */
bool mlrc_track_draw(const struct track *t, const struct schema *s, const struct timeline *line,
                     struct moment at, mlrc_entity *entity);

/* Likewise for the newest tick that covered the slot, exactly as it was sent. */
bool mlrc_track_draw_newest(const struct track *t, const struct schema *s,
                            const struct timeline *line, mlrc_entity *entity, mlrc_time *sent);

static inline int32_t *track_row(const struct track *t, size_t place) {
    return t->numbers + place * t->stride;
}

/* Returns the label of what was last stored in the place of a tick. */
static inline const struct row_label *track_label(const struct track *t, uint32_t tick) {
    return &t->labels[tick % TICK_WINDOW];
}

/* Returns how far past its newest snapshot a position is carried on. */
static inline mlrc_time extrapolation_limit(const struct schema *s) {
    return max64(schema_ticks(s, 1), 100 * MILLISECOND);
}

#endif
