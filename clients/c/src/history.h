/* What both ends know of one entity's past, and so what a record is coded against. */
#ifndef MLRC_HISTORY_H
#define MLRC_HISTORY_H

#include <stddef.h>
#include <stdint.h>

/* How many ticks are kept. */
#define TICK_WINDOW 64

/* The oldest tick that a header may list. The rest of the window is for packets that come late. */
#define MAX_AGE 48

struct history {
    const int32_t *ring; /* a row for each tick of the window */
    size_t stride;
    uint64_t known; /* has bit i set if the row i + 1 ticks back may be read; it is never 0 */
    uint32_t tick;  /* that is being coded */
};

static inline const int32_t *history_row(const struct history *h, int age) {
    return h->ring + (h->tick - (uint32_t)age) % TICK_WINDOW * h->stride;
}

/* Returns the history of a record with an old base.
 * However old that is, the coders take it for MAX_AGE. */
static inline struct history history_of_old_row(const int32_t *row) {
    struct history h = {row, 0, UINT64_C(1) << (MAX_AGE - 1), MAX_AGE};
    return h;
}

#endif
