/* Remembers the packets that were decoded within the window of ticks. */
#ifndef MLRC_PACKET_LOG_H
#define MLRC_PACKET_LOG_H

#include "header.h"
#include "recent.h"

struct logged {
    sequence seq;
    sequence listed_by; /* the last packet that named it as a base */
    struct stamp stamp;
    bool decoded;
    bool all; /* it covered every slot */
};

/* It is empty when zeroed. */
struct packet_log {
    struct logged *ring; /* by seq */
    size_t size;         /* a power of two */
};

/* The log must not be empty. */
static inline struct logged *log_place(const struct packet_log *log, uint32_t low_seq) {
    return &log->ring[low_seq & (log->size - 1)];
}

/* Returns a packet that was decoded, or NULL. It is valid until room is made for another. */
static inline struct logged *log_find(const struct packet_log *log, sequence seq) {
    if (log->size == 0) {
        return NULL;
    }
    struct logged *packet = log_place(log, (uint32_t)seq);
    return packet->decoded && packet->seq == seq ? packet : NULL;
}

/* Grows the log if a packet would otherwise take the place
 * of one that is within the window of the newest tick. */
bool mlrc_log_reserve(struct packet_log *log, struct heap *heap, sequence seq,
                      uint32_t newest_tick);

void mlrc_log_release(struct packet_log *log, struct heap *heap);

#endif
