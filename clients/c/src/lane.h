/* A lane puts the bytes of a reliable stream back in order. */
#ifndef MLRC_LANE_H
#define MLRC_LANE_H

#include "bytes.h"
#include "heap.h"

/* It is at offset 0 when zeroed. */
struct lane {
    /* The consumed bytes, the ready ones, and then those that came early, with gaps. */
    LIST(uint8_t) data;
    LIST(bool) arrived; /* for each of those; its count is not used */
    size_t ready_from, ready_to;
    int64_t next; /* the offset of the first byte that has not arrived */
};

/* Takes in bytes at an offset, given by its lowest bits. They are
 * malformed if they lie past the window, where no sender goes. */
mlrc_status mlrc_lane_add(struct lane *lane, struct heap *heap, uint32_t low_offset,
                          struct bytes bytes);

/* Returns the bytes that have arrived in order and are
 * not consumed. They are valid until more are added. */
struct bytes mlrc_lane_ready(const struct lane *lane);

static inline void lane_consume(struct lane *lane, size_t size) { lane->ready_from += size; }

/* Releases the lane's memory, and leaves it at offset 0. */
void mlrc_lane_reset(struct lane *lane, struct heap *heap);

#endif
