/* A receiver's end of a connection: which packets have arrived, and what is owed for them. */
#ifndef MLRC_INBOUND_H
#define MLRC_INBOUND_H

#include "envelope.h"
#include "recent.h"

/* How a packet relates to those before it. */
enum standing {
    STANDING_FIRST,    /* it starts the connection: forget all that came before */
    STANDING_NEWEST,   /* it follows all others */
    STANDING_LATE,     /* it was overtaken */
    STANDING_REPEATED, /* acknowledge it again, and do not apply it */
    STANDING_STALE,    /* it is too old: drop it */
    STANDING_FOREIGN   /* it is a hello of another connection */
};

struct placement {
    sequence seq;
    enum standing standing;
};

/* Counts of packets, which fade with time. */
struct loss_rate {
    double expected, arrived;
    mlrc_time updated;
};

/* It has no connection when zeroed. */
struct inbound {
    struct recent arrived;
    mlrc_time newest_arrival;
    struct loss_rate loss;

    sequence acked[2];    /* the newest packet at the last two acks, the older first */
    sequence oldest_owed; /* the oldest packet since the last ack */
    bool owed;

    bool started;
    uint16_t id;

    /* The first hello that was turned away since the last packet that was not. */
    bool refusing;
    uint16_t refused_number;
    mlrc_time refused_at;
};

/* What an ack must say. */
struct receipt {
    const struct recent *arrived;
    sequence
        oldest; /* that this ack or the one before is for, so that one lost ack costs nothing */
    uint32_t held_ms; /* how long ago the newest packet arrived, up to 255 */
};

/* Says where a packet stands. Until the connection has started, that must be a hello. */
struct placement mlrc_inbound_place(struct inbound *c, mlrc_time now, const struct envelope *e);

/* Records a packet that is not stale, so that it is acknowledged. */
void mlrc_inbound_arrive(struct inbound *c, mlrc_time now, uint16_t id, struct placement place);

/* Returns false if no packet has arrived since the last call. */
bool mlrc_inbound_take_receipt(struct inbound *c, mlrc_time now, struct receipt *receipt);

/* Returns the share of recent packets that did not arrive. */
double mlrc_inbound_loss(const struct inbound *c);

#endif
