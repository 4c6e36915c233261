/* Delta codes a row as its difference from a guess made
 * from the three newest known rows. It needs no model. */
#ifndef MLRC_DELTA_H
#define MLRC_DELTA_H

#include "bits.h"
#include "history.h"
#include "layout.h"

/* Reads one part of a row, which must not be in the history. */
void mlrc_delta_read(struct bit_reader *r, struct part part, const struct history *h, int32_t *row);

/* Reads one part of a row that has no history. An angle past its turn breaks the reader. */
void mlrc_delta_read_whole(struct bit_reader *r, struct part part, int32_t *row);

/* Reads the shared part of a row that has no history of its
 * own. Its first field is coded against another entity's. */
void mlrc_delta_read_near(struct bit_reader *r, struct part part, const struct history *other,
                          int32_t *row);

#endif
