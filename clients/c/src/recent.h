/* A set of the last packets, and its description as runs. */
#ifndef MLRC_RECENT_H
#define MLRC_RECENT_H

#include "bits.h"

/* A packet's place in its connection. Unlike the 16-bit number on the wire, it never wraps. */
typedef int64_t sequence;

/* How many packets behind the newest another may be and still count. */
#define PACKET_WINDOW 1024

/* It is empty when zeroed. */
struct recent {
    sequence newest;
    uint64_t words[PACKET_WINDOW / 64];
};

bool mlrc_recent_has(const struct recent *set, sequence seq);

/* Does nothing with a packet that is behind the window. */
void mlrc_recent_add(struct recent *set, sequence seq);

/* Describes the set from its newest backwards: so many that are in it, then so many that are
 * not, and so on. It goes back to the oldest packet of interest, and further until it has named
 * the least number that are in the set. It stops early to keep the writer within some bits. */
void mlrc_recent_write_runs(const struct recent *set, struct bit_writer *w, sequence oldest,
                            int64_t least, size_t most_bits);

/* Describes as much of the set as fits in 64 bits. */
uint64_t mlrc_recent_pack(const struct recent *set);

#endif
