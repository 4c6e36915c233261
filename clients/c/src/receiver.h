/* The receiver's parts. docs/snapshot-format.md describes what it reads.
 *
 * A packet goes through these steps (apply.c): its envelope is checked (envelope.c),
 * its lanes are taken (streams.c), its body waits for its bases (waiting.c) and is
 * decoded (decoder.c), and its rows are stored and set the clocks (commit.c). */
#ifndef MLRC_RECEIVER_H
#define MLRC_RECEIVER_H

#include "decoder.h"
#include "events.h"
#include "view_clock.h"

/* All that a receiver forgets when its connection starts again. */
struct snapshots {
    struct parity parity;
    struct waiting_room waiting;
    struct packet_log log;
    struct world world;
    struct recent decoded;

    struct sender_clock sender_clock;
    struct view_clock view_clock;
    mlrc_time heard; /* when a body was last decoded */
    uint8_t over_delta;

    /* Packets that came late or to nothing since a newest
     * one was last decoded, and when the first did. */
    int64_t idle;
    mlrc_time idle_since;
    /* Unless this is MLRC_OK, the two ends disagree on what the receiver
     * has. It is then the error of every packet but a hello, and nothing
     * is acknowledged, until the sender notices and starts again. */
    mlrc_status out_of_step;
};

struct mlrc_receiver {
    mlrc_options options;
    struct heap heap;
    struct inbound inbound;
    bool unchecked;    /* packets other than hellos have no checksum */
    bool greeted;      /* the newest packet is a hello */
    int announcements; /* acks that are still to name the models */
    int64_t packets, bytes, stalls;

    struct streams streams;
    struct shelf shelf;
    struct events events;
    struct snapshots snapshots;
    struct decoder decoder;

    /* Unless it is NULL, this is shown each body that is
     * stored. Tests check the whole numbers with it. */
    void (*on_decoded)(void *user, const struct decoder *decoder);
    void *on_decoded_user;
};

/* Stores the body that the decoder holds, and sets the
 * clocks by it. If there is no memory, nothing changes. */
mlrc_status mlrc_commit(mlrc_receiver *r, mlrc_time now, const struct body *body);

/* Makes ready for a hello to start the connection, or to start it again. */
void mlrc_restart(mlrc_receiver *r, struct greeting greeting);

#endif
