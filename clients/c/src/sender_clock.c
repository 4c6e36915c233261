#include "sender_clock.h"

#include <string.h>

#include "arithmetic.h"

#define SHORTEST_SPAN (500 * MILLISECOND)
/* A span is off if it differs from the pace by this share. The pace changes once
 * two or more in a row have drifted further than jitter or a late frame would. */
#define PACE_TOLERANCE 0.04
#define DRIFT_LIMIT (150 * MILLISECOND)

#define SLOWEST_PACE (1.0 / 64)
#define FASTEST_PACE 8

static mlrc_time paced_time(const struct sender_clock *c, mlrc_time now) {
    return c->paced.other + scale_time(now - c->paced.now, c->pace);
}

mlrc_time mlrc_sender_clock_arriving(const struct sender_clock *c, mlrc_time now) {
    return paced_time(c, now) - c->lag.value;
}

static void forget_drift(struct sender_clock *c) {
    c->off_spans = 0;
    c->drift = 0;
}

/* Sets the pace to what it has been since it last changed. */
static void refine_pace(struct sender_clock *c, struct instant here) {
    c->paced.other = paced_time(c, here.now);
    c->paced.now = here.now;
    double measured = time_ratio(here.other - c->changed.other, here.now - c->changed.now);
    measured = min_real(max_real(measured, SLOWEST_PACE), FASTEST_PACE);
    c->off_pace = fabs(measured - 1) > PACE_TOLERANCE;
    c->pace = c->off_pace ? measured : 1;
}

/* Ends a span, and reports whether the pace has changed. */
static bool measure_pace(struct sender_clock *c, struct instant here) {
    mlrc_time expected = scale_time(here.now - c->checkpoint.now, c->pace);
    mlrc_time off = here.other - c->checkpoint.other - expected;
    if (abs64(off) <= scale_time(expected, PACE_TOLERANCE)) {
        forget_drift(c);
        if (c->off_pace) {
            refine_pace(c, here);
        }
        return false;
    }
    if ((off < 0) != (c->drift < 0)) {
        forget_drift(c);
    }
    c->off_spans++;
    c->drift += off;
    if (c->off_spans < 2 || abs64(c->drift) <= DRIFT_LIMIT) {
        return false;
    }
    forget_drift(c);
    c->changed = c->checkpoint;
    refine_pace(c, here);
    return true;
}

bool mlrc_sender_clock_observe(struct sender_clock *c, mlrc_time sent, mlrc_time now,
                               mlrc_time period) {
    struct instant here = {now, sent};
    if (!c->started) {
        c->started = true;
        c->pace = 1;
        c->paced.now = now;
        c->paced.other = now;
        c->checkpoint = here;
    }
    bool afresh = c->paused;
    if (c->paused) {
        c->paused = false;
        c->checkpoint = here;
        c->changed = here;
        forget_drift(c);
    } else if (now - c->checkpoint.now >= max64(SHORTEST_SPAN, 4 * period)) {
        afresh = measure_pace(c, here);
        c->checkpoint = here;
    }
    if (afresh) {
        memset(&c->lag, 0, sizeof c->lag);
    }
    mlrc_lag_observe(&c->lag, sent, paced_time(c, now));
    return afresh;
}
