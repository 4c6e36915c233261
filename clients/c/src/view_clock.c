#include "view_clock.h"

#include "track.h"

/* Over the sender's pace. */
#define SLOWEST_RATE 0.5
#define FASTEST_RATE 1.15

mlrc_time mlrc_view_clock_time(const struct view_clock *c, mlrc_time now) {
    return c->view + min64(scale_time(max64(now - c->from, 0), c->rate), c->end - c->view);
}

void mlrc_view_clock_skip_to(struct view_clock *c, mlrc_time now, mlrc_time to) {
    c->view = max64(mlrc_view_clock_time(c, now), to);
    c->end = c->view;
    c->waiting = true;
}

void mlrc_view_clock_run_to(struct view_clock *c, mlrc_time now, mlrc_time to) {
    c->view = mlrc_view_clock_time(c, now);
    c->end = max64(to, c->view);
    c->from = now;
    c->rate = 1;
}

void mlrc_view_clock_steer(struct view_clock *c, mlrc_time now, const struct sender_clock *sender,
                           mlrc_time newest, const struct schema *s, const mlrc_options *options) {
    mlrc_time period = schema_ticks(s, 1);
    if (!c->started) {
        mlrc_view_delay_start(&c->delay, now, period);
    }
    mlrc_time target =
        mlrc_sender_clock_arriving(sender, now) - mlrc_view_delay_within(&c->delay, options);
    mlrc_time horizon =
        max64(4 * period, 500 * MILLISECOND); /* over which a difference is made up */
    c->view = mlrc_view_clock_time(c, now);
    if (!c->started || target - c->view > horizon / 2) {
        c->view = target;
    }
    c->started = true;
    c->end = max64(newest + extrapolation_limit(s), c->view);
    c->waiting = c->waiting && c->view > target;
    if (c->waiting) {
        c->from = now + scale_time(c->view - target, 1 / sender->pace);
        c->rate = sender->pace;
        return;
    }
    double catching_up = 1 + time_ratio(target - c->view, horizon);
    c->from = now;
    c->rate = exact_mul(sender->pace, min_real(max_real(catching_up, SLOWEST_RATE), FASTEST_RATE));
}
