/* Gives the view time. Between packets it runs at a steady rate,
 * so reading it changes nothing, and it never goes back. */
#ifndef MLRC_VIEW_CLOCK_H
#define MLRC_VIEW_CLOCK_H

#include "schema.h"
#include "sender_clock.h"
#include "view_delay.h"

struct view_clock {
    struct view_delay delay;
    mlrc_time view, end; /* the view time when it was last set, and where it stops */
    mlrc_time from;      /* when it starts to run, on the receiver's clock */
    double rate;
    bool started;
    /* The view is ahead for a known reason, such as a pause.
     * It then stands still until its delay is made up. */
    bool waiting;
};

mlrc_time mlrc_view_clock_time(const struct view_clock *c, mlrc_time now);

/* Moves the view on to a time, if it is not yet there. */
void mlrc_view_clock_skip_to(struct view_clock *c, mlrc_time now, mlrc_time to);

/* Lets the view run on to the time of a pause, and stop there. */
void mlrc_view_clock_run_to(struct view_clock *c, mlrc_time now, mlrc_time to);

/* Heads for a delay behind the time of the packets that
 * are arriving, and stops a little past the newest. */
void mlrc_view_clock_steer(struct view_clock *c, mlrc_time now, const struct sender_clock *sender,
                           mlrc_time newest, const struct schema *s, const mlrc_options *options);

#endif
