#include "delta.h"

#include "turn.h"

#define LONGEST_CODE 6

/* A bucket is a range of zigzagged numbers that share a prefix code. */
static const struct bucket {
    uint32_t first;
    uint8_t code_bits, offset_bits;
} buckets[] = {{0, 2, 0},       {1, 3, 0},        {2, 3, 1},         {4, 3, 2},
               {8, 4, 3},       {16, 4, 4},       {32, 4, 6},        {96, 5, 8},
               {352, 5, 10},    {1376, 5, 12},    {5472, 6, 15},     {38240, 6, 18},
               {300384, 6, 21}, {2397536, 6, 24}, {19174752, 6, 27}, {153392480, 6, 32}};

/* Finds a bucket from the next bits. The codes are canonical:
 * they count up, and gain zeros as they lengthen. */
static const uint8_t bucket_by_code[1 << LONGEST_CODE] = {
    0, 3,  1, 6,  0, 4, 2, 9, 0, 3,  1, 7,  0, 5, 2, 12, 0, 3, 1, 6, 0, 4,
    2, 10, 0, 3,  1, 8, 0, 5, 2, 14, 0, 3,  1, 6, 0, 4,  2, 9, 0, 3, 1, 7,
    0, 5,  2, 13, 0, 3, 1, 6, 0, 4,  2, 11, 0, 3, 1, 8,  0, 5, 2, 15};

static inline int32_t read_number(struct bit_reader *r) {
    uint64_t next = bits_peek(r);
    const struct bucket *b = &buckets[bucket_by_code[next % (1 << LONGEST_CODE)]];
    uint32_t offset = (uint32_t)(next >> b->code_bits & low_mask(b->offset_bits));
    r->at += (size_t)b->code_bits + b->offset_bits;
    return (int32_t)unzigzag(b->first + offset);
}

/* The three newest known rows, newest first, and the ticks before and between them. */
struct baselines {
    const int32_t *rows[3];
    int64_t lag, gaps[2];
};

static struct baselines find_baselines(const struct history *h) {
    uint64_t second = without_lowest_bit(h->known);
    uint64_t third = without_lowest_bit(second);
    int ages[3] = {trailing_zeros(h->known) + 1, trailing_zeros(second) + 1,
                   trailing_zeros(third) + 1};
    const int32_t *base = history_row(h, ages[0]);
    if (third == 0) {
        struct baselines still = {{base, base, base}, 1, {1, 1}};
        return still;
    }
    struct baselines b = {{base, history_row(h, ages[1]), history_row(h, ages[2])},
                          ages[0],
                          {ages[1] - ages[0], ages[2] - ages[1]}};
    return b;
}

/* Returns the change expected of a number since the base: steady motion if
 * that would have beaten standing still last time, and otherwise none. */
static int32_t guess_change(const struct baselines *b, size_t number, int32_t turn) {
    int64_t step = turn_difference(turn, b->rows[0][number], b->rows[1][number]);
    int64_t step_before = turn_difference(turn, b->rows[1][number], b->rows[2][number]);
    int64_t last = step * b->gaps[1];
    int64_t miss = last - step_before * b->gaps[0];
    int64_t change = step * b->lag;
    if (b->gaps[0] > 1) { /* which spares a slow division */
        change /= b->gaps[0];
    }
    return abs64(miss) < abs64(last) ? (int32_t)change : 0;
}

void mlrc_delta_read(struct bit_reader *r, struct part part, const struct history *h,
                     int32_t *row) {
    struct baselines b = find_baselines(h);
    for (const struct span *span = part.begin; span < part.end; span++) {
        bool missed = bits_flag(r);
        for (size_t i = span->first; i < span->end; i++) {
            int32_t change = missed ? read_number(r) : 0;
            if (span->kind != MLRC_DISCRETE) {
                change = add32(change, guess_change(&b, i, span->turn));
            }
            row[i] = turn_add(span->turn, b.rows[0][i], change);
        }
    }
}

void mlrc_delta_read_whole(struct bit_reader *r, struct part part, int32_t *row) {
    for (const struct span *span = part.begin; span < part.end; span++) {
        for (size_t i = span->first; i < span->end; i++) {
            if (span->turn == 0) {
                row[i] = read_number(r);
                continue;
            }
            row[i] = (int32_t)bits_read(r, bit_length((uint64_t)span->turn));
            if (row[i] > span->turn) {
                r->malformed = true;
            }
        }
    }
}

void mlrc_delta_read_near(struct bit_reader *r, struct part part, const struct history *other,
                          int32_t *row) {
    struct part first = {part.begin, part.begin + 1};
    struct part rest = {first.end, part.end};
    mlrc_delta_read(r, first, other, row);
    mlrc_delta_read_whole(r, rest, row);
}
