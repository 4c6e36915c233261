/* A layout places a class's fields in a row of whole numbers. */
#ifndef MLRC_LAYOUT_H
#define MLRC_LAYOUT_H

#include "mlrc.h"

/* Limits of what a game may declare. */
#define MAX_CLASSES 64
#define MAX_FIELDS 64 /* in a class */
#define MAX_NAME 64   /* bytes */
#define MAX_FIELD_WIDTH 4
#define MAX_WIDTH (MAX_FIELD_WIDTH * MAX_FIELDS)

/* The part of an entity that holds a field. */
enum member { IN_POS, IN_VEL, IN_FACING, IN_ROTATION, IN_VALUES };

/* One field's part of a row. */
struct span {
    double unit;       /* what a whole number of 1 stands for, as an entity holds it */
    size_t first, end; /* its numbers */
    size_t value;      /* where it starts in an entity's values */
    int32_t turn;
    mlrc_field_kind kind;
    enum member member;
};

/* Some spans that follow each other in a row. */
struct part {
    const struct span *begin, *end;
};

/* It points into itself, so it cannot be moved. */
struct layout {
    struct part
        shared; /* the fields that every client is sent, which are all that a model knows of */
    struct part owner_only; /* they follow the others in the row */
    size_t shared_width, owned_width;
    size_t value_count;
    bool coasts; /* the shared fields include a position and a velocity */
    struct span spans[MAX_FIELDS];
    int32_t turns[MAX_WIDTH]; /* for each number */
};

/* Checks a class's fields, lays them out, and gives each
 * its first value. In a planar world vectors have no z. */
bool mlrc_layout_build(struct layout *layout, mlrc_field *fields, size_t count, bool planar);

static inline size_t kind_value_count(mlrc_field_kind kind) {
    if (kind == MLRC_VECTOR) {
        return 3;
    }
    return kind == MLRC_ROTATION ? 4 : 1;
}

static inline bool layout_has_owner_only(const struct layout *layout) {
    return layout->owned_width > layout->shared_width;
}

#endif
