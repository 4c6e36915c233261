/* Estimates the sender's clock, which may pause or run in slow motion. */
#ifndef MLRC_SENDER_CLOCK_H
#define MLRC_SENDER_CLOCK_H

#include "lag.h"

/* A reading of the receiver's clock, and of another at the same moment. */
struct instant {
    mlrc_time now, other;
};

/* It has seen no packet when zeroed. */
struct sender_clock {
    struct lag_filter lag; /* in paced time */
    mlrc_time delay;       /* how long packets travel, as the sender last measured it */

    /* Paced time is the receiver's, run at the sender's pace. It was last set at an instant. */
    double pace;
    struct instant paced;

    /* The pace is measured from one checkpoint to the next, and refined since it last changed. */
    struct instant checkpoint, changed;
    /* How many spans in a row have been off to one side, and by how much in all. */
    int off_spans;
    mlrc_time drift;

    bool started, paused;
    bool off_pace; /* the pace is not 1 */
};

/* Returns the time that a packet which arrived at `now` would usually have. */
mlrc_time mlrc_sender_clock_arriving(const struct sender_clock *c, mlrc_time now);

/* Takes in the newest packet's time and when it arrived.
 * Reports whether the estimate has started afresh. */
bool mlrc_sender_clock_observe(struct sender_clock *c, mlrc_time sent, mlrc_time now,
                               mlrc_time period);

#endif
