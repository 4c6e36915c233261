/* The range decoder. Each symbol has a share of the
 * range, in 65536ths. Past the end it reads zeros. */
#ifndef MLRC_RANGE_H
#define MLRC_RANGE_H

#include "bytes.h"

#define SYMBOL_BITS 16
#define RANGE_TOTAL (UINT32_C(1) << SYMBOL_BITS)
#define RANGE_BITS 48
#define LEAST_RANGE (UINT64_C(1) << (RANGE_BITS - SYMBOL_BITS))

struct range_decoder {
    struct bytes rest;
    uint64_t code, span; /* the code is under the span */
    bool broken;         /* it met bytes that no encoder writes; most damage does not show here */
};

static inline uint64_t range_next_byte(struct range_decoder *d) {
    return d->rest.size > 0 ? cut_bytes(&d->rest, 1).data[0] : 0U;
}

/* Starts in a byte whose lowest few bits are plain ones. The range is then as many bits smaller. */
static inline struct range_decoder range_start(struct bytes bytes, size_t plain_bits) {
    struct range_decoder d = {bytes, 0, UINT64_C(1) << (RANGE_BITS - plain_bits), false};
    d.code = range_next_byte(&d) >> plain_bits;
    for (int i = 1; i < RANGE_BITS / 8; i++) {
        d.code = d.code << 8 | range_next_byte(&d);
    }
    return d;
}

/* Returns a point within the next symbol's share. */
static inline uint32_t range_peek(struct range_decoder *d) {
    uint64_t point = d->code / (d->span >> SYMBOL_BITS);
    if (point >= RANGE_TOTAL) {
        d->code = 0;
        d->broken = true;
        return 0;
    }
    return (uint32_t)point;
}

static inline void range_take(struct range_decoder *d, uint32_t start, uint32_t size) {
    uint64_t unit = d->span >> SYMBOL_BITS;
    d->code -= unit * start;
    d->span = unit * size;
    if (d->span < LEAST_RANGE) {
        d->span <<= SYMBOL_BITS;
        d->code = d->code << 8 | range_next_byte(d);
        d->code = d->code << 8 | range_next_byte(d);
    }
}

/* Reads from 1 to 16 bits that are all equally likely. */
static inline uint32_t range_few_bits(struct range_decoder *d, int count) {
    int spare = SYMBOL_BITS - count;
    uint32_t v = range_peek(d) >> spare;
    range_take(d, v << spare, UINT32_C(1) << spare);
    return v;
}

/* Likewise for 0 to 32 bits. */
static inline uint32_t range_bits(struct range_decoder *d, int count) {
    if (count <= SYMBOL_BITS) {
        return count > 0 ? range_few_bits(d, count) : 0;
    }
    uint32_t low = range_few_bits(d, SYMBOL_BITS);
    return low | range_few_bits(d, count - SYMBOL_BITS) << SYMBOL_BITS;
}

#endif
