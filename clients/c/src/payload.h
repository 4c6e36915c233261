/* What follows a header. A slot is the small number that stands for an entity on one connection. A
 * packet covers some slots: it says of each whether it has an entity, and that entity's numbers. */
#ifndef MLRC_PAYLOAD_H
#define MLRC_PAYLOAD_H

#include "bits.h"
#include "schema.h"

#define MAX_SLOTS ((1 << 19) - 1)

struct slot_run {
    uint32_t from, to;
};

/* Says how the payload is laid out. */
struct outline {
    LIST(struct slot_run) runs; /* the slots that it covers, rising, unless that is all */
    bool all;
    bool has_changes;
    bool modelled; /* the header's model codes the records of the classes that it has */
};

/* Why a slot is not simply coded against the header's bases. */
enum change_kind {
    CHANGE_WHOLE,   /* the entity's numbers follow the change, with no base */
    CHANGE_REMOVAL, /* the slot is empty */
    CHANGE_OLD_BASE /* its record builds on one row that is older than the header's bases */
};

/* An entry in the list that follows the outline, by rising slot. */
struct change {
    uint32_t slot;
    enum change_kind kind;
    /* In ticks. For an old base it is that row's. For a whole entity it is the time since it
     * came into view or teleported, up to TICK_WINDOW, which stands for anything longer. */
    uint32_t age;

    /* Of a whole entity: */
    uint8_t class_index;
    bool owned;
    bool has_origin; /* its first field, a vector, is coded against the history of that slot */
    uint32_t origin;
    uint64_t id;
};

/* Returns false if there is no memory. */
bool mlrc_outline_read(struct outline *o, struct heap *heap, struct bit_reader *r, bool has_model);

/* Reads a change whose slot is at least `next`, given the ID of the last whole entity. */
struct change mlrc_change_read(struct bit_reader *r, const struct schema *s, uint32_t next,
                               uint64_t last_id);

#endif
