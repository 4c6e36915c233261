/* Numbers as bits, lowest bit first. A number of some order is a Rice
 * code: a quotient in unary, and then that many low bits. A large
 * quotient goes on as an Exp-Golomb code, so that it stays short. */
#ifndef MLRC_BITS_H
#define MLRC_BITS_H

#include "arithmetic.h"
#include "bytes.h"

/* Past the end, a reader gives zeros and is broken. */
struct bit_reader {
    struct bytes bytes;
    size_t at; /* in bits */
    bool malformed;
};

static inline struct bit_reader bits_start(struct bytes bytes, size_t at) {
    struct bit_reader reader = {bytes, at, false};
    return reader;
}

static inline bool bits_broken(const struct bit_reader *r) {
    return r->malformed || r->at > 8 * r->bytes.size;
}

/* Returns the next 57 bits or more. */
static inline uint64_t bits_peek(const struct bit_reader *r) {
    size_t first = r->at / 8;
    if (first >= r->bytes.size) {
        return 0;
    }
    const uint8_t *p = r->bytes.data + first;
    size_t left = r->bytes.size - first;
    if (left < 8) {
        return little_endian(bytes_of(p, left)) >> r->at % 8;
    }
    /* Compilers make one load of this, but not of a loop. */
    uint64_t word = (uint64_t)p[0] | (uint64_t)p[1] << 8 | (uint64_t)p[2] << 16 |
                    (uint64_t)p[3] << 24 | (uint64_t)p[4] << 32 | (uint64_t)p[5] << 40 |
                    (uint64_t)p[6] << 48 | (uint64_t)p[7] << 56;
    return word >> r->at % 8;
}

/* Reads up to 32 bits. */
static inline uint32_t bits_read(struct bit_reader *r, int count) {
    uint64_t v = bits_peek(r) & low_mask(count);
    r->at += (size_t)count;
    return (uint32_t)v;
}

static inline bool bits_flag(struct bit_reader *r) { return bits_read(r, 1) == 1; }

/* Reads up to 64 bits. */
uint64_t mlrc_bits_wide(struct bit_reader *r, int count);

/* Reads a number. One that is over the limit breaks the reader, and gives 0. */
uint64_t mlrc_bits_number(struct bit_reader *r, int order, uint64_t limit);

/* Reads one of some forms, each of which is so many
 * zeros and then a one. The last lacks the one. */
int mlrc_bits_form(struct bit_reader *r, int last);

/* The caller sees to it that the bits fit. */
struct bit_writer {
    uint8_t *bytes; /* zeroed */
    size_t at;      /* in bits */
};

void mlrc_bits_write(struct bit_writer *w, uint32_t v, int count);
void mlrc_bits_write_number(struct bit_writer *w, uint32_t v, int order);

/* Returns how many bits a number takes. */
size_t mlrc_bits_number_length(uint32_t v, int order);

#endif
