/* A packet is an envelope round a body. The envelope can be read as soon as
 * it arrives. The body may have to wait for the packets that it builds on. */
#ifndef MLRC_ENVELOPE_H
#define MLRC_ENVELOPE_H

#include "parity.h"

/* The reliable streams inside the packets. None waits for another. */
#define SCHEMA_STREAM 0
#define MODEL_STREAM 1
#define MESSAGE_STREAM 2

/* Some bytes of a stream. */
struct segment {
    struct bytes data;
    uint32_t low_offset;
    uint8_t stream;
    uint8_t transfer; /* counts the models that were started, and wraps; each starts at offset 0 */
    bool last;        /* of its packet */
};

/* The parts of a packet, which stay in its memory. */
struct envelope {
    struct bytes lanes; /* its segments */
    struct bytes body;
    struct protection protection;
    size_t lead; /* how many bits of the body's first byte are the envelope's */
    uint16_t number;
    uint16_t id;
    bool hello;     /* a receiver can start from it */
    bool unchecked; /* the transport checks integrity, so only hellos have a checksum */
};

/* What only a hello says of its connection. */
struct greeting {
    uint16_t id;
    bool unchecked;
};

/* Checks a packet and finds its parts. The greeting is
 * that of the connection, or NULL if none has started. */
mlrc_status mlrc_envelope_open(struct envelope *e, struct bytes packet,
                               const struct greeting *greeting);

/* Removes the first segment, and returns false if there is no whole one. */
bool mlrc_cut_segment(struct bytes *lanes, struct segment *segment);

#endif
