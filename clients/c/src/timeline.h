/* The recent past is described with masks of 64 bits, in which bit i stands
 * for the tick that is i before the newest. That i is the tick's age. */
#ifndef MLRC_TIMELINE_H
#define MLRC_TIMELINE_H

#include "arithmetic.h"
#include "history.h"
#include "mlrc.h"

/* Returns TICK_WINDOW for an empty mask. */
static inline int newest_age(uint64_t mask) { return trailing_zeros(mask); }

/* Returns -1 for an empty mask. */
static inline int oldest_age(uint64_t mask) { return bit_length(mask) - 1; }

static inline uint64_t age_bit(int age) { return shift_up(1, age); }
static inline uint64_t newer_than(int age) { return low_mask(age); }
static inline bool has_age(uint64_t mask, int age) { return (mask & age_bit(age)) != 0; }

/* The times of the last ticks. Ticks in a pause share one time. */
struct timeline {
    mlrc_time times[TICK_WINDOW];
    uint64_t known;
    uint32_t tick; /* the newest */
};

/* Returns where the tick of an age lies in a ring. */
static inline size_t timeline_place(const struct timeline *line, int age) {
    return (line->tick - (uint32_t)age) % TICK_WINDOW;
}

static inline mlrc_time timeline_time(const struct timeline *line, int age) {
    return line->times[timeline_place(line, age)];
}

/* Returns the mask of the ticks at or before a time. */
uint64_t mlrc_timeline_reached(const struct timeline *line, mlrc_time at);

/* Reports whether the two newest known ticks have the same time. */
bool mlrc_timeline_paused(const struct timeline *line);

/* Reports whether a view time has passed the newest tick, while the sender's clock runs. */
static inline bool timeline_stalled(const struct timeline *line, mlrc_time at) {
    return at > timeline_time(line, 0) && !mlrc_timeline_paused(line);
}

/* Reports whether a time keeps the timeline in order, for a tick that is some
 * way ahead of the newest. That may be negative, but is within the window. */
bool mlrc_timeline_fits(const struct timeline *line, int ahead, mlrc_time at);

#endif
