#include "program.h"

#include <string.h>

#include "past.h"
#include "turn.h"

/* Guesses and misses are fine: in 16ths of a whole number. */
#define FINE_BITS 4
#define FINE (1 << FINE_BITS)

/* Says which number of the row an op means, and with what sign. */
struct cell {
    uint8_t number;
    int8_t sign;
};

/* Chooses without a branch, which would be hard to foresee. */
static inline int32_t if_negative(int32_t v, int32_t then, int32_t otherwise) {
    int32_t negative_mask = v >> 31;
    return (then & negative_mask) | (otherwise & ~negative_mask);
}

/* Returns the index of a leaf's table or rules. Each step is arithmetic, for the same reason. */
static inline size_t find_leaf(const struct program *p, tree_link link) {
    const int32_t *r = p->registers.items;
    while (link >= 0) {
        const struct node *n = &p->nodes.items[link];
        unsigned left = r[n->inputs[0]] > n->thresholds[0];
        unsigned right = r[n->inputs[1]] > n->thresholds[1];
        unsigned upper = r[n->inputs[UPPER_QUESTION]] > n->thresholds[UPPER_QUESTION];
        unsigned lower = (left & ~upper) | (right & upper);
        link = n->links[2 * upper + lower];
    }
    return (uint32_t)~link;
}

static inline int32_t apply_rule(const struct program *p, const struct rule *rule) {
    int64_t sum = 0;
    for (uint32_t i = rule->first_term; i < rule->end_term; i++) {
        const struct term *term = &p->terms.items[i];
        sum += (int64_t)term->weight * p->registers.items[term->input];
    }
    return add32(rule->bias, (int32_t)(sum >> RULE_SHIFT));
}

static inline void guess(const struct program *p, const struct op *op, int32_t out[3]) {
    const struct rule *rules = &p->rules.items[find_leaf(p, op->root)];
    int32_t fine = apply_rule(p, &rules[0]);
    out[1] = apply_rule(p, &rules[1]);
    out[0] = fine;
    out[2] = add32(fine, FINE / 2) & (FINE - 1);
}

static inline int32_t on_curve(const int32_t points[CURVE_POINTS], int32_t x) {
    const int32_t end = CURVE_POINTS / 2 << CURVE_STEP_BITS;
    int32_t along = (int32_t)clamp64(x, -end, end - 1) + end;
    const int32_t *before = &points[along >> CURVE_STEP_BITS];
    int32_t past_point = along % (1 << CURVE_STEP_BITS);
    return add32(before[0], mul32(sub32(before[1], before[0]), past_point) >> CURVE_STEP_BITS);
}

static inline void mix(int32_t a, int32_t b, int32_t c, int32_t d, int shift, int32_t out[2]) {
    out[0] = add32(mul32(a, b), mul32(c, d)) >> shift;
    out[1] = sub32(mul32(c, b), mul32(a, d)) >> shift;
}

static inline void swap_cells(struct cell *cells, size_t one, size_t other) {
    struct cell first = cells[one];
    cells[one] = cells[other];
    cells[other] = first;
}

static inline uint32_t read_symbol(const struct program *p, const struct op *op,
                                   struct range_decoder *ranges) {
    const struct table *table = &p->tables.items[find_leaf(p, op->root)];
    const uint32_t *starts = &p->starts.items[table->first_start];
    uint32_t point = range_peek(ranges);
    uint32_t symbol = table->nearest[point / TABLE_PART_SIZE];
    while (point >= starts[symbol + 1]) {
        symbol++;
    }
    range_take(ranges, starts[symbol], starts[symbol + 1] - starts[symbol]);
    return symbol;
}

/* Misses from -8 to 7 have symbols of their own. Beyond
 * them each sign has four to an octave, and bits follow. */
static inline int32_t read_miss(struct range_decoder *ranges, uint32_t symbol) {
    if (symbol == SYMBOL_ESCAPE) {
        return (int32_t)range_bits(ranges, 32);
    }
    uint32_t size = (symbol - SYMBOL_FIRST_MISS) / 2;
    if (size >= 8) {
        int extra_bits = (int)(size / 4 - 1);
        size = (4 + size % 4) << extra_bits | range_bits(ranges, extra_bits);
    }
    int32_t negative_mask = -(int32_t)(symbol % 2);
    return (int32_t)size ^ negative_mask;
}

static inline int32_t read_change(const struct program *p, const struct op *op,
                                  struct range_decoder *ranges, int32_t out[3]) {
    int32_t fine_guess = p->registers.items[op->a];
    uint32_t symbol = read_symbol(p, op, ranges);
    int32_t change = 0;
    if (symbol != SYMBOL_UNCHANGED) {
        change = add32(add32(fine_guess, FINE / 2) >> FINE_BITS, read_miss(ranges, symbol));
    }
    int32_t miss = sub32(mul32(change, FINE), fine_guess);
    out[0] = change;
    out[1] = miss;
    out[2] = abs32(miss);
    return change;
}

void mlrc_program_run(struct program *p, struct range_decoder *ranges, const struct layout *layout,
                      const struct history *h, int32_t *row) {
    int32_t *r = p->registers.items;
    struct cell cells[MAX_WIDTH];
    for (size_t i = 0; i < layout->shared_width; i++) {
        cells[i].number = (uint8_t)i;
        cells[i].sign = 1;
    }
    struct past past;
    mlrc_past_find(&past, h);
    const int32_t *base = past.rows[0];
    r[INPUT_LAG] = past.lag;
    r[INPUT_GAP] = past.ages[1];
    r[INPUT_ROWS] = past.row_count;
    r[INPUT_QUIET] = mlrc_past_quiet(&past, layout->shared_width);

    const struct op *end = p->ops.items + p->ops.count;
    for (const struct op *op = p->ops.items; op < end; op++) {
        int32_t a = r[op->a];
        int32_t *out = &r[op->out];
        struct cell *cell = &cells[op->k];
        switch (op->code) {
        case OP_SUB:
            *out = sub32(a, r[op->b]);
            break;
        case OP_SIZE:
            *out = add32(abs32(sub32(a, r[op->b])), r[op->c]);
            break;
        case OP_MIX:
            mix(a, r[op->b], r[op->c], r[op->d], op->k, out);
            break;
        case OP_RATIO:
            *out = r[op->c] > 0 ? mul32(a, r[op->b]) / r[op->c] : 0;
            break;
        case OP_PICK:
            *out = if_negative(a, r[op->b], r[op->c]);
            break;
        case OP_CURVE:
            *out = on_curve(&r[op->b], a);
            break;
        case OP_FLIP:
            cell->sign = (int8_t)if_negative(a, -cell->sign, cell->sign);
            break;
        case OP_SWAP:
            swap_cells(cells, op->k, (size_t)if_negative(a, op->j, op->k));
            break;
        case OP_PAST:
            mlrc_past_load(&past, cell->number, layout->turns[cell->number], cell->sign, op->j,
                           out);
            break;
        case OP_GUESS:
            guess(p, op, out);
            break;
        case OP_STILL:
            if (r[INPUT_QUIET] >= op->k && read_symbol(p, op, ranges) == SYMBOL_STILL) {
                memcpy(row, base, layout->shared_width * sizeof *row);
                return;
            }
            break;
        default: {
            int32_t change = mul32(cell->sign, read_change(p, op, ranges, out));
            row[cell->number] = turn_add(layout->turns[cell->number], base[cell->number], change);
            break;
        }
        }
    }
}
