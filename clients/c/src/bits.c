#include "bits.h"

#define RICE_LIMIT 3 /* the first quotient that is an Exp-Golomb code */

uint64_t mlrc_bits_wide(struct bit_reader *r, int count) {
    if (count <= 32) {
        return bits_read(r, count);
    }
    uint64_t low = bits_read(r, 32);
    return low | (uint64_t)bits_read(r, count - 32) << 32;
}

/* Counts zeros up to a one. More than the limit break the reader. */
static int read_unary(struct bit_reader *r, int limit) {
    int zeros = 0;
    uint32_t word = (uint32_t)bits_peek(r);
    while (word == 0 && zeros <= limit) {
        zeros += 32;
        r->at += 32;
        word = (uint32_t)bits_peek(r);
    }
    int last = trailing_zeros(word);
    if (zeros + last > limit) {
        r->malformed = true;
        return 0;
    }
    r->at += (size_t)last + 1;
    return zeros + last;
}

uint64_t mlrc_bits_number(struct bit_reader *r, int order, uint64_t limit) {
    int zeros = read_unary(r, RICE_LIMIT + 63 - order);
    uint64_t quotient = (uint64_t)zeros;
    if (zeros >= RICE_LIMIT) {
        int width = zeros - RICE_LIMIT;
        quotient = (shift_up(1, width) | mlrc_bits_wide(r, width)) + RICE_LIMIT - 1;
    }
    uint64_t v = quotient << order | bits_read(r, order);
    if (v > limit) {
        r->malformed = true;
        return 0;
    }
    return v;
}

int mlrc_bits_form(struct bit_reader *r, int last) {
    int form = 0;
    while (form < last && !bits_flag(r)) {
        form++;
    }
    return form;
}

void mlrc_bits_write(struct bit_writer *w, uint32_t v, int count) {
    uint64_t pending = (v & low_mask(count)) << w->at % 8;
    for (uint8_t *byte = w->bytes + w->at / 8; pending != 0; byte++) {
        *byte |= (uint8_t)pending;
        pending >>= 8;
    }
    w->at += (size_t)count;
}

/* Returns the bits of a large quotient after its top one. */
static int golomb_width(uint32_t quotient) { return bit_length(quotient - RICE_LIMIT + 1) - 1; }

void mlrc_bits_write_number(struct bit_writer *w, uint32_t v, int order) {
    uint32_t quotient = v >> order;
    if (quotient < RICE_LIMIT) {
        w->at += quotient;
        mlrc_bits_write(w, 1, 1);
    } else {
        int width = golomb_width(quotient);
        w->at += RICE_LIMIT + (size_t)width;
        mlrc_bits_write(w, 1, 1);
        mlrc_bits_write(w, quotient - RICE_LIMIT + 1, width);
    }
    mlrc_bits_write(w, v, order);
}

size_t mlrc_bits_number_length(uint32_t v, int order) {
    uint32_t quotient = v >> order;
    size_t before_one =
        quotient < RICE_LIMIT ? quotient : RICE_LIMIT + 2 * (size_t)golomb_width(quotient);
    return before_one + 1 + (size_t)order;
}
