#include "ack.h"

#include <string.h>

#define HELD_ORDER 4
/* How many arrived packets an ack names at least, so
 * that the loss of several acks costs nothing. */
#define LEAST_NAMED 12

size_t mlrc_ack_write(uint8_t ack[MLRC_MAX_ACK], const struct receipt *receipt,
                      const struct held_models *models) {
    struct bit_writer w = {ack, 0};
    memset(ack, 0, MLRC_MAX_ACK);
    mlrc_bits_write(&w, (uint16_t)receipt->arrived->newest, 16);
    mlrc_bits_write_number(&w, receipt->held_ms, HELD_ORDER);
    mlrc_bits_write(&w, models != NULL, 1);
    if (models != NULL) {
        mlrc_bits_write(&w, models->downloaded, 1);
        mlrc_bits_write_number(&w, models->shipped_count, 0);
        for (uint32_t i = 0; i < models->shipped_count; i++) {
            mlrc_bits_write(&w, models->shipped[i], 32);
        }
    }
    mlrc_recent_write_runs(receipt->arrived, &w, receipt->oldest, LEAST_NAMED,
                           (size_t)8 * MLRC_MAX_ACK);
    return (w.at + 7) / 8;
}
