#include "counted.h"

#define MAX_NUMBERS (1 << 22) /* in a model */
#define MAX_DIGITS 32
#define COUNTED_DIGITS 8 /* the rest are raw */

/* Reads a bit, counts it, and moves on to the context
 * of the next. The list must have room for that. */
static uint32_t read_bit(struct counted_reader *r, number_context **context) {
    if (**context == 0) {
        **context = (number_context)++r->counts.count;
    }
    struct bit_counts *counts = &r->counts.items[**context - 1];
    uint64_t zeros = counts->seen[0];
    uint64_t all = zeros + counts->seen[1];
    uint32_t zero_size = (uint32_t)(1 + (RANGE_TOTAL - 2) * (2 * zeros + 1) / (2 * all + 2));
    uint32_t bit = range_peek(&r->ranges) >= zero_size;
    if (bit == 0) {
        range_take(&r->ranges, 0, zero_size);
    } else {
        range_take(&r->ranges, zero_size, RANGE_TOTAL - zero_size);
    }
    counts->seen[bit]++;
    *context = &counts->next[bit];
    return bit;
}

mlrc_status mlrc_counted_read(struct counted_reader *r, struct heap *heap, number_context *context,
                              uint32_t *value) {
    r->numbers++;
    if (r->numbers > MAX_NUMBERS) {
        return MLRC_ERR_BAD_MODEL;
    }
    if (!LIST_RESERVE(heap, r->counts, r->counts.count + MAX_DIGITS + 1 + COUNTED_DIGITS)) {
        return MLRC_ERR_MEMORY;
    }
    int digits = 0;
    while (read_bit(r, &context) == 1) {
        digits++;
        if (digits > MAX_DIGITS) {
            return MLRC_ERR_BAD_MODEL;
        }
    }
    int raw = digits > 1 + COUNTED_DIGITS ? digits - 1 - COUNTED_DIGITS : 0;
    uint32_t v = digits > 0;
    for (int i = 1; i < digits - raw; i++) {
        v = 2 * v + read_bit(r, &context);
    }
    *value = v << raw | range_bits(&r->ranges, raw);
    return r->ranges.broken ? MLRC_ERR_BAD_MODEL : MLRC_OK;
}
