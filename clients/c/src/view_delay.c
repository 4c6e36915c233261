#include "view_delay.h"

#include <string.h>

#include "arithmetic.h"

#define DELAY_MARGIN (5 * MILLISECOND)
#define NEED_MEMORY (5 * SECOND)
/* How fast the delay comes down. The view can run that much fast without a jump. */
#define FALL_RATE 0.12

/* A level is covered for some of its usual gaps, within limits. */
#define GAPS_COVERED 8
#define SHORTEST_COVER (2 * SECOND)
/* One that has not come for this many periods is taken to be new, with a first gap. */
#define FORGET_PERIODS 300
#define FIRST_GAP_PERIODS 16
#define SHORTEST_FIRST_GAP (700 * MILLISECOND)
#define GAP_WEIGHT 0.25

void mlrc_view_delay_start(struct view_delay *d, mlrc_time now, mlrc_time period) {
    memset(d, 0, sizeof *d);
    d->value = period + DELAY_MARGIN;
    d->updated = now;
    d->raised = now - period;
    d->top = 1;
    d->levels[1].need = d->value;
    d->levels[1].measured = now;
}

mlrc_time mlrc_view_delay_within(const struct view_delay *d, const mlrc_options *options) {
    if (options->view_delay > 0) {
        return options->view_delay;
    }
    return options->max_view_delay > 0 ? min64(d->value, options->max_view_delay) : d->value;
}

static void note_coming(struct delay_level *level, mlrc_time now, mlrc_time period) {
    mlrc_time since = max64(now - level->seen, 0);
    level->seen = now;
    if (level->gap == 0 || since > FORGET_PERIODS * period) {
        level->gap = max64(FIRST_GAP_PERIODS * period, SHORTEST_FIRST_GAP);
        return;
    }
    level->gap = max64(level->gap + scale_time(since - level->gap, GAP_WEIGHT), 1);
}

static void measure_need(struct delay_level *level, mlrc_time now, mlrc_time need, bool afresh) {
    mlrc_time since = max64(now - level->measured, 0);
    level->measured = now;
    if (afresh || need > level->need) {
        level->need = need;
        return;
    }
    level->need -= scale_time(level->need - need, time_ratio(since, since + NEED_MEMORY));
}

void mlrc_view_delay_observe(struct view_delay *d, mlrc_time now, mlrc_time need,
                             mlrc_time period) {
    /* The delay rises by at most a level in half a period, so that one outage does not set it. */
    int64_t highest = 2 * (now - d->raised) >= period ? min64(d->top + 1, MAX_LEVEL) : d->top;
    int64_t level = max64((need + period / 2) / period, 1);
    if (level > highest) {
        level = highest;
        need = min64(need, level * period);
    }
    for (int64_t i = 2; i <= level; i++) {
        note_coming(&d->levels[i], now, period);
    }
    measure_need(&d->levels[level], now, need + DELAY_MARGIN, level > d->top);
    if (level > d->top) {
        d->top = level;
        d->raised = now;
    }
    for (int64_t i = 2; i <= d->top; i++) {
        if (now - d->levels[i].seen > max64(GAPS_COVERED * d->levels[i].gap, SHORTEST_COVER)) {
            d->top = i - 1;
        }
    }
    mlrc_time fall = scale_time(max64(now - d->updated, 0), FALL_RATE);
    d->value = max64(d->levels[d->top].need, d->value - fall);
    d->updated = now;
}
