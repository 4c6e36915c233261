/* An ack tells a sender which packets have arrived, and which models the receiver holds. */
#ifndef MLRC_ACK_H
#define MLRC_ACK_H

#include "inbound.h"

/* How many of the models that a receiver was given an ack can name. */
#define MAX_SHIPPED 8

struct held_models {
    uint32_t shipped[MAX_SHIPPED]; /* the hashes of those that the game gave */
    uint32_t shipped_count;
    bool downloaded; /* it holds one that came in the stream */
};

/* Returns the size. Only some acks name the models, so those may be NULL. */
size_t mlrc_ack_write(uint8_t ack[MLRC_MAX_ACK], const struct receipt *receipt,
                      const struct held_models *models);

#endif
