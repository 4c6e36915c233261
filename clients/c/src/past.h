/* The steps that an entity's numbers have taken, as a program sees them. */
#ifndef MLRC_PAST_H
#define MLRC_PAST_H

#include <stdbool.h>

#include "history.h"

/* How many ticks before the base a program can see. */
#define PAST_DEPTH 6

/* The values of a number's past. A step is the change over one tick, multiplied by the lag. */
#define PAST_VALUE 0                       /* in the base */
#define PAST_STEP 1                        /* the newest of PAST_DEPTH steps */
#define PAST_BEND (PAST_STEP + PAST_DEPTH) /* the newest step less the one before */
#define PAST_STEP_SIZE (PAST_BEND + 1)
#define PAST_BEND_SIZE (PAST_BEND + 2)
#define PAST_ROUGHNESS (PAST_BEND + 3) /* the sum of the sizes of the older bends */
#define PAST_VALUES (PAST_BEND + 4)

struct past {
    const int32_t *rows[PAST_DEPTH + 1]; /* newest first, so the first is the base */
    int32_t ages[PAST_DEPTH + 1];        /* their ticks before the base */
    int32_t row_count;
    int32_t lag; /* ticks since the base */
    bool dense;  /* there is a row for every tick */
};

/* Finds the base, the rows of the PAST_DEPTH - 1 ticks before it, and the next known one. */
void mlrc_past_find(struct past *p, const struct history *h);

/* Counts the rows before the base that equal it, up to the first that does not. */
int32_t mlrc_past_quiet(const struct past *p, size_t width);

/* Gives at least the wanted values of a number's past, with a sign. */
void mlrc_past_load(const struct past *p, size_t number, int32_t turn, int32_t sign, int wanted,
                    int32_t values[PAST_VALUES]);

#endif
