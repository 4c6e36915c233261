/* A number in a model of version 2 is its count of binary digits, in
 * unary, and then the digits after the first. The chance of each bit comes
 * from the bits that have followed the same start in the same context. */
#ifndef MLRC_COUNTED_H
#define MLRC_COUNTED_H

#include "heap.h"
#include "range.h"

/* One over the index of some bit counts, or 0 if there are none yet. */
typedef uint32_t number_context;

/* The bits that have come at one point of a number, and the points that they led to. */
struct bit_counts {
    uint32_t seen[2];
    number_context next[2];
};

/* To start, zero it and give it its ranges. To end, release its counts. */
struct counted_reader {
    struct range_decoder ranges;
    LIST(struct bit_counts) counts;
    uint32_t numbers; /* so far */
};

mlrc_status mlrc_counted_read(struct counted_reader *r, struct heap *heap, number_context *context,
                              uint32_t *value);

#endif
