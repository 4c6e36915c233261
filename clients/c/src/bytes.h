/* Bytes that lie in someone else's memory, and the numbers in them. */
#ifndef MLRC_BYTES_H
#define MLRC_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bytes {
    const uint8_t *data;
    size_t size;
};

static inline struct bytes bytes_of(const void *data, size_t size) {
    struct bytes bytes = {(const uint8_t *)data, size};
    return bytes;
}

/* Removes and returns the first bytes, which must be there. */
static inline struct bytes cut_bytes(struct bytes *from, size_t size) {
    struct bytes first = {from->data, size};
    from->data += size;
    from->size -= size;
    return first;
}

/* Reads up to 8 bytes, lowest first. */
static inline uint64_t little_endian(struct bytes bytes) {
    uint64_t v = 0;
    for (size_t i = 0; i < bytes.size; i++) {
        v |= (uint64_t)bytes.data[i] << 8 * i;
    }
    return v;
}

/* The most bytes in the varint of a size, of 32 bits and of 64 bits. */
#define SIZE_VARINT 3
#define VARINT_32 5
#define VARINT_64 10

/* Removes a varint. It returns false if that is cut
 * short, has too many bytes or is over the limit. */
bool mlrc_cut_varint(struct bytes *from, size_t most_bytes, uint64_t limit, uint64_t *value);

/* Returns the CRC-32 of IEEE 802.3. */
uint32_t mlrc_crc32(struct bytes bytes);

#endif
