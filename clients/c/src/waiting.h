/* The waiting room holds the bodies whose bases, or whose schema, have yet to come. */
#ifndef MLRC_WAITING_H
#define MLRC_WAITING_H

#include "heap.h"
#include "recent.h"

/* A packet's body, and how it came. */
struct body {
    sequence seq;
    struct bytes bytes;
    size_t lead; /* bits that are not its own */

    mlrc_time arrived;
    sequence after; /* the newest packet before it arrived */
    bool newest;    /* it arrived, and followed all others that had; not so if it was rebuilt */

    bool blocked; /* by the lack of a base */
    sequence needs;
};

/* It is empty when zeroed. */
struct waiting_room {
    LIST(struct body) bodies; /* by rising seq */
    LIST(uint8_t) bytes;      /* of each in turn */
};

/* Keeps a copy of a body, which is not empty. Returns false if there is no memory. */
bool mlrc_waiting_add(struct waiting_room *w, struct heap *heap, const struct body *body);

/* Asks of each body in turn whether it still waits, and drops those that do not. */
void mlrc_waiting_sift(struct waiting_room *w, bool (*still_waits)(void *user, struct body *body),
                       void *user);

void mlrc_waiting_release(struct waiting_room *w, struct heap *heap);

#endif
