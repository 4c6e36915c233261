/* The decoder reads a body's entities into scratch space, so
 * that it is checked whole before any of it is applied. */
#ifndef MLRC_DECODER_H
#define MLRC_DECODER_H

#include "packet_log.h"
#include "payload.h"
#include "shelf.h"
#include "waiting.h"
#include "world.h"

/* An entity of the body. */
struct entry {
    uint64_t id;
    struct history history; /* unless it is whole */
    uint32_t slot;
    uint32_t start_age; /* if it is whole */
    uint8_t class_index;
    bool owned, whole, modelled;
};

/* To start, zero it and point it at its receiver's parts. */
struct decoder {
    struct heap *heap;
    const struct schema *schema;
    const struct world *world;
    const struct packet_log *log;
    struct shelf *shelf;

    sequence seq;
    struct bit_reader bits;
    int ahead; /* ticks from the world's newest to the body's; at most a window */
    /* The ticks of the bases, by their age from the body's,
     * and those at which one base covered every slot. */
    uint64_t listed, listed_whole;

    struct outline outline; /* once the body is decoded, its runs are set even if it covers all */
    struct model *model;
    uint64_t modelled_classes;
    LIST(struct change) changes;
    LIST(struct entry) entries;
    LIST(int32_t) numbers; /* a row for each entry; its count is not used */

    struct header header;
};

/* What a body's header allows. */
enum prospect { BODY_READY, BODY_WAITS, BODY_TOO_LATE, BODY_MALFORMED };

/* Reads a body's header and finds its bases. If one
 * is missing, the body is marked as blocked by it. */
enum prospect mlrc_decoder_start(struct decoder *d, struct body *body);

/* Reads the rest of a body that is ready. */
mlrc_status mlrc_decoder_finish(struct decoder *d);

void mlrc_decoder_release(struct decoder *d);

static inline int32_t *decoder_row(const struct decoder *d, size_t entry) {
    return d->numbers.items + entry * d->schema->stride;
}

/* Returns how many of an entry's numbers the body gave. */
static inline size_t decoder_sent_width(const struct decoder *d, const struct entry *entry) {
    const struct layout *layout = schema_layout(d->schema, entry->class_index);
    return entry->owned ? layout->owned_width : layout->shared_width;
}

#endif
