/* Version 1 of a model's file, whose every number is a varint. */
#include "arithmetic.h"
#include "model_reader.h"

static uint32_t read_number(struct model_reader *r, uint32_t limit) {
    uint64_t v = 0;
    return reader_require(r, mlrc_cut_varint((struct bytes *)r->source, VARINT_32, limit, &v))
               ? (uint32_t)v
               : 0;
}

static int32_t read_signed(struct model_reader *r) {
    return (int32_t)unzigzag(read_number(r, UINT32_MAX));
}
static uint8_t read_small(struct model_reader *r) { return (uint8_t)read_number(r, UINT8_MAX); }
static uint16_t read_register(struct model_reader *r) {
    return (uint16_t)read_number(r, MAX_REGISTERS - 1);
}

static uint32_t read_table(struct model_reader *r, uint8_t roots[MAX_SYMBOLS]) {
    uint32_t symbols = read_number(r, MAX_SYMBOLS);
    for (uint32_t i = 0; i < symbols; i++) {
        roots[i] = read_small(r);
    }
    return symbols;
}

static void read_op(struct model_reader *r, struct op *op) {
    op->code = read_small(r);
    op->k = read_small(r);
    op->j = read_small(r);
    op->a = read_register(r);
    op->b = read_register(r);
    op->c = read_register(r);
    op->d = read_register(r);
}

/* A question is an odd number, and a leaf an even one. */
static struct branch read_branch(struct model_reader *r, bool has_rules) {
    (void)has_rules;
    uint32_t head = read_number(r, 2 * MAX_REGISTERS - 1);
    struct branch b = {head % 2 == 1, 0, 0, 0};
    if (b.is_question) {
        b.input = (uint16_t)(head / 2);
        b.threshold = read_signed(r);
    } else {
        b.table = head / 2;
    }
    return b;
}

static void read_rule(struct model_reader *r, int which, struct listed_rule *rule) {
    (void)which;
    rule->bias = read_signed(r);
    rule->term_count = read_number(r, MAX_TERMS);
    for (uint32_t i = 0; i < rule->term_count; i++) {
        rule->terms[i].input = read_register(r);
        rule->terms[i].weight = read_signed(r);
    }
}

mlrc_status mlrc_model_read_version1(struct model *m, struct heap *heap, struct bytes rest) {
    const struct model_format format = {read_number, read_signed, read_table,
                                        read_op,     read_branch, read_rule};
    mlrc_status status = mlrc_model_read(m, heap, &format, &rest);
    return status == MLRC_OK && rest.size > 0 ? MLRC_ERR_BAD_MODEL : status;
}
