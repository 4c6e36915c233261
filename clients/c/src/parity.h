/* Parity lets a receiver rebuild a lost packet from the next few, with no wait for an ack.
 *
 * A packet's body is dealt into parts, a byte to each in turn, and counts
 * as zeros past its end. Each packet carries one parity: a sum, in GF(256),
 * of the parts of the packets just before it, each with its own weight. */
#ifndef MLRC_PARITY_H
#define MLRC_PARITY_H

#include "galois.h"
#include "heap.h"
#include "recent.h"

#define PARITY_MAX_PARTS 4
#define PARITY_MAX_SPAN 14
#define PARITY_HORIZON 16 /* how many packets after a lost one may help to rebuild it */
#define PARITY_KEPT 256   /* far more than the horizon, as packets overtake each other */

/* What a packet's parity is made of. It is zeroed for a packet with none. */
struct parity_code {
    uint8_t parts;
    uint8_t span; /* the packets that it covers, counting back from the one before its own */
};

struct kept_packet {
    sequence seq;
    uint32_t parity_size, body_size;
    struct parity_code code;
    bool has;
};

/* The last packets. It has none when zeroed. */
struct parity {
    struct kept_packet packets[PARITY_KEPT];
    sequence newest;
    uint8_t *rows; /* one for each packet, with its parity and then its body, and one for scratch */
    size_t row_size;
};

/* Rebuilds one packet: for each part, the factor of each
 * later parity, once the known bodies are taken from it. */
struct recipe {
    size_t parts;
    uint8_t factors[PARITY_MAX_PARTS][PARITY_HORIZON];
};

/* Is given each body that is rebuilt, which may have zeros added at its end. */
struct rebuilt_listener {
    void (*rebuilt)(void *user, sequence seq, struct bytes body);
    void *user;
};

/* What parity needs of a packet. The body is empty unless it is protected. */
struct protection {
    struct parity_code code;
    struct bytes parity, body;
};

/* Makes room for a packet, and for any that it may help to rebuild. */
bool mlrc_parity_reserve(struct parity *p, struct heap *heap, const struct protection *packet);

/* Takes in a packet for which room was made, and rebuilds all that it can. */
void mlrc_parity_add(struct parity *p, sequence seq, const struct protection *packet,
                     struct rebuilt_listener listener);

void mlrc_parity_release(struct parity *p, struct heap *heap);

/* Reports whether a lost packet can be rebuilt, and how. */
bool mlrc_parity_solve(const struct parity *p, sequence lost, struct recipe *recipe);

static inline size_t parity_place(sequence seq) { return (size_t)((uint64_t)seq % PARITY_KEPT); }

/* Returns a packet that has arrived or been rebuilt, or NULL. */
static inline const struct kept_packet *parity_find(const struct parity *p, sequence seq) {
    const struct kept_packet *packet = &p->packets[parity_place(seq)];
    return packet->has && packet->seq == seq ? packet : NULL;
}

/* Returns the weight of one part of the packet that is some way before the parity's. The weights
 * of one packet form a Cauchy matrix, so any parities that cover a lone loss repair it. */
static inline uint8_t parity_weight(int back, size_t part) {
    return mlrc_galois_inverse((uint8_t)((size_t)back ^ (32 + part)));
}

#endif
