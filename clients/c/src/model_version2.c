/* Version 2 of a model's file, whose numbers are range coded. */
#include <string.h>

#include "arithmetic.h"
#include "counted.h"
#include "model_reader.h"

struct rule_contexts {
    number_context bias, terms, term_kind, term, odd, shift;
};

/* It has a context for each meaning that a number has.
 * The format's page lists them under the same names. */
struct source {
    struct counted_reader numbers;
    uint32_t was_on_curve; /* the last constant's flag */

    number_context count;
    number_context on_curve[2], constant, curve_miss;
    number_context symbols, rest;
    number_context first_root[SYMBOL_FIRST_MISS]; /* by symbol */
    number_context root[9];                       /* by the binary digits in the root before it */
    number_context code, k[OPCODE_COUNT], j[OPCODE_COUNT];
    number_context operand_kind[OPCODE_COUNT][4], operand, fixed;
    number_context is_question, input_kind, input, threshold, table;
    struct rule_contexts rules[2]; /* for the guess and its scale */
};

/* The ways to name a register. */
enum register_kind {
    UNUSED_REGISTER, /* register 0, which also fills the operands that an op does not use */
    FIXED_REGISTER,  /* an input or a constant, by its number */
    RESULT_REGISTER  /* by how far it is before the op's own results */
};

static struct source *source_of(const struct model_reader *r) { return (struct source *)r->source; }

/* Returns v, or fails and returns 0 if it is not from 0 to the limit. */
static uint32_t within(struct model_reader *r, int64_t v, uint32_t limit) {
    return reader_require(r, v >= 0 && v <= limit) ? (uint32_t)v : 0;
}

static uint32_t read_number(struct model_reader *r, number_context *context, uint32_t limit) {
    uint32_t v = 0;
    if (r->status == MLRC_OK) {
        r->status = mlrc_counted_read(&source_of(r)->numbers, r->heap, context, &v);
    }
    return within(r, v, limit);
}

static int32_t read_signed(struct model_reader *r, number_context *context) {
    return (int32_t)unzigzag(read_number(r, context, UINT32_MAX));
}

static uint8_t read_small(struct model_reader *r, number_context *context) {
    return (uint8_t)read_number(r, context, UINT8_MAX);
}

static uint32_t read_count(struct model_reader *r, uint32_t limit) {
    return read_number(r, &source_of(r)->count, limit);
}

static int32_t read_constant(struct model_reader *r) {
    struct source *s = source_of(r);
    size_t next = r->program->registers.count;
    if (next == INPUT_COUNT) {
        s->was_on_curve = 0;
    }
    s->was_on_curve = read_number(r, &s->on_curve[s->was_on_curve], 1);
    if (s->was_on_curve == 0) {
        return read_signed(r, &s->constant);
    }
    /* A curve's points are smooth, so the last three foretell
     * the next. The inputs before the first are still 0. */
    const int32_t *last = &r->program->registers.items[next - 3];
    int32_t foretold = add32(mul32(3, sub32(last[2], last[1])), last[0]);
    return add32(foretold, read_signed(r, &s->curve_miss));
}

static uint32_t read_table(struct model_reader *r, uint8_t roots[MAX_SYMBOLS]) {
    struct source *s = source_of(r);
    uint32_t symbols = read_number(r, &s->symbols, MAX_SYMBOLS);
    uint32_t rest = read_number(r, &s->rest, MAX_SYMBOLS);
    uint32_t last = 0;
    for (uint32_t symbol = 0; symbol < symbols; symbol++) {
        if (symbol == rest) {
            roots[symbol] = 0;
        } else if (symbol < SYMBOL_FIRST_MISS) {
            roots[symbol] = read_small(r, &s->first_root[symbol]);
        } else {
            last = within(r, (int64_t)last + read_signed(r, &s->root[bit_length(last)]), UINT8_MAX);
            roots[symbol] = (uint8_t)last;
        }
    }
    return symbols;
}

static uint16_t read_register(struct model_reader *r, number_context *kind,
                              number_context *distance) {
    const uint32_t highest = MAX_REGISTERS - 1;
    switch (read_number(r, kind, RESULT_REGISTER)) {
    case FIXED_REGISTER:
        return (uint16_t)read_number(r, &source_of(r)->fixed, highest);
    case RESULT_REGISTER:
        return (uint16_t)within(
            r, (int64_t)r->program->registers.count - 1 - read_number(r, distance, highest),
            highest);
    default:
        return 0;
    }
}

static void read_op(struct model_reader *r, struct op *op) {
    struct source *s = source_of(r);
    op->code = (uint8_t)read_number(r, &s->code, OPCODE_COUNT - 1);
    op->k = read_small(r, &s->k[op->code]);
    op->j = read_small(r, &s->j[op->code]);
    number_context *kinds = s->operand_kind[op->code];
    op->a = read_register(r, &kinds[0], &s->operand);
    op->b = read_register(r, &kinds[1], &s->operand);
    op->c = read_register(r, &kinds[2], &s->operand);
    op->d = read_register(r, &kinds[3], &s->operand);
}

static struct branch read_branch(struct model_reader *r, bool has_rules) {
    struct source *s = source_of(r);
    struct branch b = {read_number(r, &s->is_question, 1) == 1, 0, 0, 0};
    if (b.is_question) {
        b.input = read_register(r, &s->input_kind, &s->input);
        b.threshold = read_signed(r, &s->threshold);
    } else if (!has_rules) {
        b.table = within(r, (int64_t)r->next_table + read_signed(r, &s->table), MAX_TABLES - 1);
    }
    return b;
}

/* A weight is an odd number times a power of two. */
static int32_t read_weight(struct model_reader *r, struct rule_contexts *c) {
    int64_t odd = 2 * (int64_t)read_signed(r, &c->odd) + 1;
    int64_t weight = odd * (INT64_C(1) << read_number(r, &c->shift, MAX_WEIGHT_BITS));
    return reader_require(r, abs64(weight) <= INT32_MAX) ? (int32_t)weight : 0;
}

static void read_rule(struct model_reader *r, int which, struct listed_rule *rule) {
    struct rule_contexts *c = &source_of(r)->rules[which];
    rule->bias = read_signed(r, &c->bias);
    rule->term_count = read_number(r, &c->terms, MAX_TERMS);
    for (uint32_t i = 0; i < rule->term_count; i++) {
        rule->terms[i].input = read_register(r, &c->term_kind, &c->term);
        rule->terms[i].weight = read_weight(r, c);
    }
}

mlrc_status mlrc_model_read_version2(struct model *m, struct heap *heap, struct bytes rest) {
    /* The range decoder reads zeros past the end, so only the length shows that bytes are missing.
     */
    uint64_t length = 0;
    if (!mlrc_cut_varint(&rest, VARINT_32, MAX_FILE, &length) || length != rest.size) {
        return MLRC_ERR_BAD_MODEL;
    }
    const struct model_format format = {read_count, read_constant, read_table,
                                        read_op,    read_branch,   read_rule};
    struct source source;
    memset(&source, 0, sizeof source);
    source.numbers.ranges = range_start(rest, 0);
    mlrc_status status = mlrc_model_read(m, heap, &format, &source);
    LIST_RELEASE(heap, source.numbers.counts);
    return status;
}
