/* Adapts how far the view runs behind the packets that are arriving.
 *
 * Each new tick needs some delay, if the view is not to pass the tick before while it waits.
 * Needs are sorted into levels of whole periods: level 1 is no loss, level 2 one lost packet,
 * and so on. A level is covered for as long as it keeps coming about as often as it has. So
 * rare losses stay covered, while the delay comes down within seconds of a bad spell's end. */
#ifndef MLRC_VIEW_DELAY_H
#define MLRC_VIEW_DELAY_H

#include "mlrc.h"

#define MAX_LEVEL 40

struct delay_level {
    mlrc_time need;     /* about the most that it has needed lately */
    mlrc_time measured; /* when that was last updated */
    mlrc_time seen;     /* when it, or a higher one, last came */
    mlrc_time gap;      /* the usual time between those; 0 if there has been none */
};

struct view_delay {
    mlrc_time value;
    mlrc_time updated;
    mlrc_time raised; /* when the top last was */
    struct delay_level levels[MAX_LEVEL + 1];
    int64_t top; /* the highest that is covered */
};

void mlrc_view_delay_start(struct view_delay *d, mlrc_time now, mlrc_time period);

/* Takes in the delay that would just have covered the wait for a packet that arrived at `now`. */
void mlrc_view_delay_observe(struct view_delay *d, mlrc_time now, mlrc_time need, mlrc_time period);

/* Returns the delay to use, given the game's settings. */
mlrc_time mlrc_view_delay_within(const struct view_delay *d, const mlrc_options *options);

#endif
