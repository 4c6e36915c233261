/* Reads a body's header, and finds the ticks of the packets that it builds on. */
#include "decoder.h"

/* Returns false if a base is missing. */
static bool find_bases(const struct decoder *d, struct body *body) {
    sequence seq = body->seq;
    for (size_t i = 0; i < d->header.run_count; i++) {
        seq -= d->header.runs[i].skipped;
        for (int left = d->header.runs[i].used; left > 0; left--) {
            seq--;
            if (log_find(d->log, seq) == NULL) {
                body->blocked = true;
                body->needs = seq;
                return false;
            }
        }
    }
    return true;
}

/* Notes the ticks of the bases, and reports whether all are in range. */
static bool mark_bases(struct decoder *d) {
    sequence seq = d->seq;
    d->listed = 0;
    d->listed_whole = 0;
    for (size_t i = 0; i < d->header.run_count; i++) {
        seq -= d->header.runs[i].skipped;
        for (int left = d->header.runs[i].used; left > 0; left--) {
            seq--;
            struct logged *base = log_place(d->log, (uint32_t)seq);
            uint32_t age = d->header.stamp.tick - base->stamp.tick;
            if (age < 1 || age > MAX_AGE) {
                return false;
            }
            base->listed_by = d->seq;
            d->listed |= age_bit((int)age);
            d->listed_whole |= base->all ? age_bit((int)age) : 0;
        }
    }
    return true;
}

static const struct stamp *find_reference(const struct decoder *d) {
    if (d->header.run_count == 0) {
        return NULL;
    }
    return &log_place(d->log, (uint32_t)(d->seq - d->header.runs[0].skipped - 1))->stamp;
}

enum prospect mlrc_decoder_start(struct decoder *d, struct body *body) {
    const struct timeline *line = &d->world->line;
    d->seq = body->seq;
    d->bits = bits_start(body->bytes, body->lead);
    mlrc_header_read_bases(&d->header, &d->bits, d->schema);
    if (bits_broken(&d->bits)) {
        return BODY_MALFORMED;
    }
    if (!find_bases(d, body)) {
        return BODY_WAITS;
    }
    mlrc_header_read_rest(&d->header, &d->bits, d->schema, find_reference(d));
    if (bits_broken(&d->bits) || !mark_bases(d)) {
        return BODY_MALFORMED;
    }
    int32_t ahead = (int32_t)(d->header.stamp.tick - line->tick);
    d->ahead = line->known == 0 ? TICK_WINDOW : (int)clamp64(ahead, -TICK_WINDOW, TICK_WINDOW);
    int oldest_needed = d->listed == 0 ? 0 : oldest_age(d->listed);
    if (oldest_needed - d->ahead >= TICK_WINDOW) {
        return BODY_TOO_LATE;
    }
    return mlrc_timeline_fits(line, d->ahead, d->header.stamp.time) ? BODY_READY : BODY_MALFORMED;
}
