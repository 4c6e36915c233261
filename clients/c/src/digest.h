/* A digest sums up what a body decodes to. A short checksum lets one damaged packet
 * in 65,536 through, and later packets build on it. The next digest shows that. */
#ifndef MLRC_DIGEST_H
#define MLRC_DIGEST_H

#include "header.h"

static inline uint32_t digest_scramble(uint32_t v) {
    v *= UINT32_C(0x9e3779b1);
    return v ^ v >> 15;
}

/* Returns what one entity adds to the sum. */
static inline uint32_t digest_entity(uint64_t id, const int32_t *numbers, size_t count) {
    uint32_t hash = digest_scramble((uint32_t)(id ^ id >> 32));
    for (size_t i = 0; i < count; i++) {
        hash = digest_scramble(hash + (uint32_t)numbers[i]);
    }
    return hash;
}

/* Returns what the header of a packet with this stamp carries. */
static inline uint8_t digest_byte(uint32_t sum, const struct stamp *stamp) {
    return (uint8_t)(digest_scramble(digest_scramble(sum + stamp->tick) + (uint32_t)stamp->time) >>
                     24);
}

#endif
