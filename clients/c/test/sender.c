#include "sender.h"

#include <string.h>

#include "../src/envelope.h"

/* The third byte of a protected packet with no parity and no lanes. */
#define PROTECTED_ALONE 0x05

static void write_wide(struct bit_writer *w, uint64_t v, int count) {
    mlrc_bits_write(w, (uint32_t)v, 32);
    mlrc_bits_write(w, (uint32_t)(v >> 32), count - 32);
}

static void write_bytes(struct bit_writer *w, struct bytes bytes) {
    for (size_t i = 0; i < bytes.size; i++) {
        mlrc_bits_write(w, bytes.data[i], 8);
    }
}

/* Writes a varint of three bytes, however small it is. */
static void write_size(struct bit_writer *w, size_t size) {
    mlrc_bits_write(w, (uint32_t)size | 0x80, 8);
    mlrc_bits_write(w, (uint32_t)size >> 7 | 0x80, 8);
    mlrc_bits_write(w, (uint32_t)size >> 14, 8);
}

static void start_last_segment(struct bit_writer *w, uint32_t stream, uint32_t offset,
                               size_t size) {
    mlrc_bits_write(w, stream, 2);
    mlrc_bits_write(w, 1, 1);
    mlrc_bits_write(w, offset, 21);
    write_size(w, size);
}

struct schema_file schema_with(const char *name, int kind) {
    const uint64_t one_half = UINT64_C(0x3fe0000000000000);
    struct schema_file file = {{0}, 0};
    struct bit_writer w = {file.bytes, 0};
    write_wide(&w, 1000 * PERIOD, 56);
    write_wide(&w, TIMEOUT, 40);
    mlrc_bits_write(&w, 1, 4); /* the depth */
    mlrc_bits_write(&w, 0, 4); /* the axes */
    mlrc_bits_write(&w, 1, 1); /* planar */
    mlrc_bits_write(&w, 1, 7); /* classes */
    mlrc_bits_write(&w, 0, 8); /* the length of its name */
    mlrc_bits_write(&w, 1, 8); /* fields */
    mlrc_bits_write(&w, (uint32_t)strlen(name), 8);
    write_bytes(&w, bytes_of(name, strlen(name)));
    mlrc_bits_write(&w, (uint32_t)kind, 8);
    write_wide(&w, one_half, 64);
    file.size = (w.at + 7) / 8;
    return file;
}

static void write_header_with_no_base(struct bit_writer *w, uint32_t tick) {
    mlrc_bits_write(w, 0, 2);        /* a list of bases, */
    mlrc_bits_write_number(w, 0, 0); /* which is empty */
    mlrc_bits_write_number(w, tick, 8);
    mlrc_bits_write_number(w, (uint32_t)(2 * PERIOD * tick), 16);
    mlrc_bits_write(w, 0, 4); /* no extras */
}

static void write_whole(struct bit_writer *w, struct snapshot s) {
    write_header_with_no_base(w, s.tick);
    mlrc_bits_write(w, 2, 2); /* an unusual outline, which covers all */
    for (uint32_t i = 0; i < s.whole; i++) {
        mlrc_bits_write(w, 1, 1);                     /* a change follows */
        mlrc_bits_write_number(w, 0, i == 0 ? 5 : 4); /* of the next slot */
        mlrc_bits_write(w, 1, 2);                     /* whole, and its ID is no step */
        mlrc_bits_write_number(w, (uint32_t)s.first_id + i, 6);
        mlrc_bits_write_number(w, 0, 0); /* it starts now */
        mlrc_bits_write(w, 0, 1);        /* no origin */
        mlrc_bits_write(w, 6, 4);        /* x is 1 */
        mlrc_bits_write(w, 0, 2);        /* y is 0 */
    }
    mlrc_bits_write(w, 0, 1);
}

static void write_body(struct packet *p, struct bit_writer *w, struct snapshot s) {
    if (s.whole > 0) {
        write_whole(w, s);
    } else {
        mlrc_bits_write(w, 7, 3); /* the usual bases, time and outline */
        write_wide(w, 0, 64);     /* no entity is off its guess */
    }
    p->size = (w->at + 7) / 8;
}

static struct bit_writer start_packet(struct packet *p, struct snapshot s, uint32_t flags) {
    struct bit_writer w = {p->bytes, 0};
    memset(p, 0, sizeof *p);
    mlrc_bits_write(&w, s.tick, 16);
    mlrc_bits_write(&w, flags, 8);
    return w;
}

void write_hello(struct packet *p, uint16_t id, struct bytes schema, struct snapshot snapshot) {
    const uint32_t unchecked_hello_with_lanes = 0x1b;
    struct bit_writer w = start_packet(p, snapshot, unchecked_hello_with_lanes);
    mlrc_bits_write(&w, id, 16);
    start_last_segment(&w, SCHEMA_STREAM, 0, 4 + schema.size);
    mlrc_bits_write(&w, (uint32_t)schema.size, 32);
    write_bytes(&w, schema);
    write_body(p, &w, snapshot);
    p->size += 4;
    set_checksum(p->bytes, p->size, 4, id);
}

void write_packet(struct packet *p, struct snapshot snapshot, uint32_t message_offset,
                  struct bytes messages) {
    const uint32_t protected_with_lanes = 0x1f;
    struct bit_writer w =
        start_packet(p, snapshot, messages.size > 0 ? protected_with_lanes : PROTECTED_ALONE);
    if (messages.size > 0) {
        write_size(&w, 0); /* of the parity */
        start_last_segment(&w, MESSAGE_STREAM, message_offset, messages.size);
        write_bytes(&w, messages);
    }
    write_body(p, &w, snapshot);
}

void write_spawn(struct packet *p, uint32_t tick, bool has_base, uint32_t slot, uint32_t origin) {
    struct snapshot snapshot = {tick, 0, 0};
    struct bit_writer w = start_packet(p, snapshot, PROTECTED_ALONE);
    if (has_base) {
        mlrc_bits_write(&w, 2, 2);        /* the usual bases, after skipping */
        mlrc_bits_write_number(&w, 0, 2); /* one packet */
        mlrc_bits_write(&w, 1, 1);        /* on time */
    } else {
        write_header_with_no_base(&w, tick);
    }
    mlrc_bits_write(&w, 6, 3); /* it covers all, and has changes */
    mlrc_bits_write_number(&w, slot, 5);
    mlrc_bits_write(&w, 3, 2);        /* whole, and its ID is a step */
    mlrc_bits_write_number(&w, 0, 1); /* to the next one */
    mlrc_bits_write_number(&w, 0, 0); /* it starts now */
    mlrc_bits_write(&w, 1, 1);        /* an origin follows */
    mlrc_bits_write_number(&w, origin, 6);
    mlrc_bits_write(&w, 0, 2); /* it is right there, and no change follows */
    write_wide(&w, 0, 64);     /* no other entity is off its guess */
    p->size = (w.at + 7) / 8;
}

void set_checksum(uint8_t *packet, size_t size, size_t checksum_size, uint16_t id) {
    size_t end = size - checksum_size;
    uint32_t sum = mlrc_crc32(bytes_of(packet, end)) ^ id;
    for (size_t i = 0; i < checksum_size; i++) {
        packet[end + i] = (uint8_t)(sum >> 8 * i);
    }
}
