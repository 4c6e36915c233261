#include "header.h"

#include "history.h"

/* The orders of the header's numbers. */
#define RUN_ORDER 2
#define NEAR_ORDER 1
#define JITTER_ORDER 10
#define TICK_ORDER 8
#define TIME_ORDER 16

enum bases_form { LAST_PACKETS, AFTER_SKIPPED, LISTED_RUNS };

enum time_form {
    ON_TIME,
    JITTERED,
    NEARLY_ON_TIME, /* as rounding to microseconds leaves it */
    UNUSUAL         /* the tick and the extras come first */
};

#define MAX_TIME (INT64_C(1) << 52) /* so that no sum of two overflows */
#define MOST_ZIGZAGGED ((uint64_t)(2 * MAX_TIME))
#define MOST_NEARLY 16 /* zigzagged microseconds */
#define DELAY_UNIT 100 /* microseconds */

static uint16_t read_run_length(struct bit_reader *r) {
    return (uint16_t)mlrc_bits_number(r, RUN_ORDER, MAX_REACH);
}

void mlrc_header_read_bases(struct header *h, struct bit_reader *r, const struct schema *s) {
    int form = mlrc_bits_form(r, LISTED_RUNS);
    if (form != LISTED_RUNS) {
        h->run_count = 1;
        h->runs[0].skipped = (uint16_t)(form == AFTER_SKIPPED ? 1 + read_run_length(r) : 0);
        h->runs[0].used = s->depth;
        return;
    }
    int32_t reach = 0;
    h->run_count = (size_t)mlrc_bits_number(r, 0, MAX_BASE_RUNS);
    for (size_t i = 0; i < h->run_count; i++) {
        h->runs[i].skipped = read_run_length(r);
        h->runs[i].used = (uint16_t)(1 + read_run_length(r));
        reach += h->runs[i].skipped + h->runs[i].used;
    }
    if (reach > MAX_REACH) {
        r->malformed = true;
    }
}

static void read_extras(struct header *h, struct bit_reader *r) {
    if (bits_flag(r)) {
        h->delay = (mlrc_time)bits_read(r, 16) * DELAY_UNIT;
    }
    if (bits_flag(r)) {
        h->over_delta = (uint8_t)bits_read(r, 8);
    }
    if (bits_flag(r)) {
        h->stamp.model = bits_read(r, 32);
    }
    h->has_digest = bits_flag(r);
    if (h->has_digest) {
        h->digest = (uint8_t)bits_read(r, 8);
    }
}

/* Returns how far a time is from the one that its tick suggests. */
static mlrc_time read_jitter(struct bit_reader *r, int form) {
    switch (form) {
    case ON_TIME:
        return 0;
    case JITTERED:
        return unzigzag(mlrc_bits_number(r, JITTER_ORDER, MOST_ZIGZAGGED));
    case NEARLY_ON_TIME:
        return unzigzag(1 + mlrc_bits_number(r, NEAR_ORDER, MOST_NEARLY - 1));
    default:
        r->malformed = true;
        return 0;
    }
}

void mlrc_header_read_rest(struct header *h, struct bit_reader *r, const struct schema *s,
                           const struct stamp *reference) {
    h->delay = -1;
    h->over_delta = 0;
    h->has_digest = false;
    if (reference == NULL) {
        h->stamp.tick = (uint32_t)mlrc_bits_number(r, TICK_ORDER, UINT32_MAX);
        h->stamp.time = unzigzag(mlrc_bits_number(r, TIME_ORDER, MOST_ZIGZAGGED));
        h->stamp.model = 0;
        h->stamp.last_id = 0;
        read_extras(h, r);
        return;
    }
    h->stamp = *reference;
    uint32_t ticks = h->runs[0].skipped + 1U; /* if each has one packet */
    int form = mlrc_bits_form(r, UNUSUAL);
    if (form == UNUSUAL) {
        uint32_t given = (uint32_t)mlrc_bits_number(r, 0, MAX_AGE);
        if (given > 0) {
            ticks = given;
        }
        read_extras(h, r);
        form = mlrc_bits_form(r, UNUSUAL);
    }
    h->stamp.tick += ticks;
    h->stamp.time += schema_ticks(s, ticks) + read_jitter(r, form);
    if (ticks > MAX_AGE || h->stamp.time < reference->time || h->stamp.time > MAX_TIME) {
        r->malformed = true;
    }
}
