/* A tiny sender, whose packets a test can shape. Its one
 * class has a position in a plane, in steps of 0.5. */
#ifndef MLRC_TEST_SENDER_H
#define MLRC_TEST_SENDER_H

#include "../src/bits.h"
#include "mlrc.h"

#define PERIOD (50 * MILLISECOND)
#define TIMEOUT (5 * SECOND)

struct packet {
    uint8_t bytes[MLRC_MAX_PACKET];
    size_t size;
};

/* Packet n is of tick n. Each has its body's time, of n periods. */
struct snapshot {
    uint32_t tick;
    /* So many entities come whole, at x = 0.5, with IDs from first_id on. With none, the
     * packet builds on the one before, and says that its entities, up to 64, are still. */
    uint32_t whole;
    uint64_t first_id;
};

struct schema_file {
    uint8_t bytes[64];
    size_t size;
};

/* Returns the schema, with its one field under some name and of some kind. */
struct schema_file schema_with(const char *name, int kind);

/* Writes a hello, with a schema. It says that the other packets have no checksum. */
void write_hello(struct packet *p, uint16_t id, struct bytes schema, struct snapshot snapshot);

/* Writes a protected packet with empty parity, and with
 * some bytes of the message stream if there are any. */
void write_packet(struct packet *p, struct snapshot snapshot, uint32_t message_offset,
                  struct bytes messages);

/* Writes a packet in which the entity with the next ID spawns in a
 * slot, at an origin. It builds on the one before last, or else on none. */
void write_spawn(struct packet *p, uint32_t tick, bool has_base, uint32_t slot, uint32_t origin);

/* Sets the last 2 or 4 bytes of a packet to the checksum of the rest. */
void set_checksum(uint8_t *packet, size_t size, size_t checksum_size, uint16_t id);

#endif
