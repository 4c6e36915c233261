/* A schema says what a sender's snapshots carry. It arrives
 * as a small file, so a client is configured with nothing. */
#ifndef MLRC_SCHEMA_H
#define MLRC_SCHEMA_H

#include "axes.h"
#include "bytes.h"
#include "heap.h"
#include "layout.h"

struct declared_class {
    struct layout layout;
    mlrc_field fields[MAX_FIELDS];
    char field_names[MAX_FIELDS][MAX_NAME + 1];
    char name[MAX_NAME + 1];
};

/* It has no classes when zeroed. */
struct schema {
    struct declared_class *declared;
    size_t class_count;
    mlrc_class classes[MAX_CLASSES]; /* as the game sees them */
    size_t stride;                   /* the widest class's numbers, the owner's included */
    int64_t period_ns;               /* the usual time between snapshots */
    mlrc_time timeout;               /* how long a receiver that hears nothing goes on drawing */
    enum axes axes;
    int class_bits;
    uint16_t depth; /* how many packets a header lists as bases, unless it says otherwise */
};

/* Reads a file into a zeroed schema, which stays so if there is an error. */
mlrc_status mlrc_schema_parse(struct schema *s, struct heap *heap, struct bytes file);

/* Releases the schema's memory, and zeroes it. */
void mlrc_schema_reset(struct schema *s, struct heap *heap);

static inline const struct layout *schema_layout(const struct schema *s, size_t class_index) {
    return &s->declared[class_index].layout;
}

/* Returns how long some periods are. */
static inline mlrc_time schema_ticks(const struct schema *s, int64_t ticks) {
    return (ticks * s->period_ns + 500) / 1000;
}

#endif
