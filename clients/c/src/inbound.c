#include "inbound.h"

#include <string.h>

/* How long hellos are turned away before the connection starts again from one. By then our own
 * state is at fault: a damaged packet, or one left over from another connection, has misled it. */
#define GIVE_UP_AFTER SECOND

/* The loss is that of about this long, or of this many packets if they take longer. */
#define LOSS_MEMORY (2500 * MILLISECOND)
#define LOSS_MEMORY_PACKETS 8

#define LONGEST_HELD_MS 255

/* Notes a hello that does not fit, and reports whether later
 * and later ones have been all that came for too long. */
static bool gives_up(struct inbound *c, mlrc_time now, uint16_t number) {
    if (!c->refusing || unwrap(number, c->refused_number, 16) < c->refused_number) {
        c->refusing = true;
        c->refused_at = now;
        c->refused_number = number;
    }
    return number != c->refused_number && now - c->refused_at >= GIVE_UP_AFTER;
}

struct placement mlrc_inbound_place(struct inbound *c, mlrc_time now, const struct envelope *e) {
    struct placement first = {e->number, STANDING_FIRST};
    if (!c->started) {
        return first;
    }
    sequence newest = c->arrived.newest;
    struct placement place = {unwrap(e->number, newest, 16), STANDING_LATE};
    bool foreign = e->hello && e->id != c->id;
    bool stale = place.seq <= newest - PACKET_WINDOW;
    if (e->hello && (foreign || stale) && gives_up(c, now, e->number)) {
        return first;
    }
    if (foreign) {
        place.standing = STANDING_FOREIGN;
    } else if (stale) {
        place.standing = STANDING_STALE;
    } else if (place.seq > newest) {
        place.standing = STANDING_NEWEST;
    } else if (mlrc_recent_has(&c->arrived, place.seq)) {
        place.standing = STANDING_REPEATED;
    }
    return place;
}

static void expect_packets(struct loss_rate *loss, int64_t packets, mlrc_time now) {
    mlrc_time elapsed = max64(now - loss->updated, 0);
    double keep = max_real(time_ratio(LOSS_MEMORY, LOSS_MEMORY + elapsed),
                           1 - (double)packets / LOSS_MEMORY_PACKETS);
    loss->updated = now;
    loss->expected = loss->expected * keep + (double)min64(packets, PACKET_WINDOW);
    loss->arrived *= keep;
}

void mlrc_inbound_arrive(struct inbound *c, mlrc_time now, uint16_t id, struct placement place) {
    if (place.standing == STANDING_FIRST) {
        memset(c, 0, sizeof *c);
        c->started = true;
        c->id = id;
        c->arrived.newest = place.seq - 1;
        c->acked[0] = place.seq - 1;
        c->acked[1] = place.seq - 1;
    }
    c->refusing = false;
    if (place.seq > c->arrived.newest) {
        expect_packets(&c->loss, place.seq - c->arrived.newest, now);
        c->newest_arrival = now;
    }
    if (place.standing != STANDING_REPEATED) {
        c->loss.arrived++;
    }
    mlrc_recent_add(&c->arrived, place.seq);
    if (!c->owed || place.seq < c->oldest_owed) {
        c->oldest_owed = place.seq;
    }
    c->owed = true;
}

bool mlrc_inbound_take_receipt(struct inbound *c, mlrc_time now, struct receipt *receipt) {
    if (!c->owed) {
        return false;
    }
    int64_t held_ms = (now - c->newest_arrival + MILLISECOND / 2) / MILLISECOND;
    receipt->arrived = &c->arrived;
    receipt->oldest = min64(c->acked[0], c->oldest_owed);
    receipt->held_ms = (uint32_t)clamp64(held_ms, 0, LONGEST_HELD_MS);
    c->owed = false;
    c->acked[0] = c->acked[1];
    c->acked[1] = c->arrived.newest;
    return true;
}

double mlrc_inbound_loss(const struct inbound *c) {
    return max_real(c->loss.expected - c->loss.arrived, 0) / max_real(c->loss.expected, 1);
}
