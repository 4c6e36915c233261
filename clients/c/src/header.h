/* A header starts a body. It gives most things as they differ
 * from those of its reference, which is its newest base. */
#ifndef MLRC_HEADER_H
#define MLRC_HEADER_H

#include "bits.h"
#include "schema.h"

/* Limits of the runs of a header, and of the packets that they pass. */
#define MAX_BASE_RUNS 1024
#define MAX_REACH (1 << 15)

/* The value of over_delta that stands for 1. */
#define SAVING_UNIT 128

/* A run skips some packets, then names some as bases.
 * The runs go back from the packet before their own. */
struct base_run {
    uint16_t skipped, used;
};

/* What a packet hands on to those that have it as their reference. */
struct stamp {
    mlrc_time time;
    uint32_t tick;
    uint32_t model; /* the hash of the model that the body may use; 0 for none */
    /* Of the last entity that came whole: in this packet, or else as its reference
     * has it, or else 0. It is final only once the packet's changes have been read. */
    uint64_t last_id;
};

struct header {
    struct stamp stamp;
    mlrc_time delay;    /* one way, as the sender measures it; negative if left out */
    uint8_t over_delta; /* the recent size of snapshots over that in delta's codes; 0 if left out */
    bool has_digest;
    uint8_t digest;
    size_t run_count;
    struct base_run runs[MAX_BASE_RUNS];
};

/* Reads the start of a header, from which the reference can be found. */
void mlrc_header_read_bases(struct header *h, struct bit_reader *r, const struct schema *s);

/* Reads the rest. The reference is NULL if there are no bases. */
void mlrc_header_read_rest(struct header *h, struct bit_reader *r, const struct schema *s,
                           const struct stamp *reference);

#endif
