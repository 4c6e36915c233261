#include "model_reader.h"

#include <string.h>

#include "past.h"

#define MAX_OPS MAX_REGISTERS

static void read_shapes(struct model_reader *r) {
    struct program *p = r->program;
    p->shape_count = r->format->count(r, MAX_FIELDS);
    r->width = 0;
    for (size_t i = 0; i < p->shape_count; i++) {
        p->shapes[i].kind = (uint8_t)r->format->count(r, UINT8_MAX);
        p->shapes[i].width = (uint8_t)r->format->count(r, MAX_FIELD_WIDTH);
        r->width += p->shapes[i].width;
    }
}

/* Leaves room past the last register for a whole past, of which an op may keep only the start. */
static bool add_registers(struct model_reader *r, size_t count) {
    struct program *p = r->program;
    size_t total = p->registers.count + count;
    if (!reader_require(r, total <= MAX_REGISTERS) ||
        !reader_require_room(r, LIST_RESERVE(r->heap, p->registers, total + PAST_VALUES))) {
        return false;
    }
    p->registers.count = total;
    return true;
}

static void read_constants(struct model_reader *r) {
    struct program *p = r->program;
    add_registers(r, INPUT_COUNT);
    for (uint32_t left = r->format->count(r, MAX_REGISTERS); left > 0; left--) {
        int32_t constant = r->format->constant(r);
        if (!add_registers(r, 1)) {
            return;
        }
        p->registers.items[p->registers.count - 1] = constant;
    }
}

/* One root is 0, and its symbol has what the others leave.
 * Returns that share, or 0 if they do not add up. */
static uint32_t share_left(const uint8_t *roots, uint32_t symbols) {
    uint32_t taken = 0;
    int zeros = 0;
    for (uint32_t i = 0; i < symbols; i++) {
        taken += (uint32_t)roots[i] * roots[i];
        zeros += roots[i] == 0;
    }
    return zeros == 1 && symbols >= 2 && taken < RANGE_TOTAL ? RANGE_TOTAL - taken : 0;
}

static void read_table(struct model_reader *r) {
    struct program *p = r->program;
    uint8_t roots[MAX_SYMBOLS];
    uint32_t symbols = r->format->table(r, roots);
    uint32_t left = share_left(roots, symbols);
    if (!reader_count_part(r) || !reader_require(r, left > 0) ||
        !reader_require_room(r,
                             LIST_RESERVE(r->heap, p->tables, p->tables.count + 1) &&
                                 LIST_RESERVE(r->heap, p->starts, p->starts.count + symbols + 1))) {
        return;
    }
    struct table *table = &p->tables.items[p->tables.count++];
    uint32_t *starts = &p->starts.items[p->starts.count];
    table->first_start = (uint32_t)p->starts.count;
    p->starts.count += symbols + 1;
    starts[0] = 0;
    uint32_t part = 0;
    for (uint32_t symbol = 0; symbol < symbols; symbol++) {
        uint32_t root = roots[symbol];
        starts[symbol + 1] = starts[symbol] + (root == 0 ? left : root * root);
        for (; part * TABLE_PART_SIZE < starts[symbol + 1]; part++) {
            table->nearest[part] = (uint8_t)symbol;
        }
    }
}

static bool is_uncoded(const struct model_reader *r, uint8_t cell) {
    return cell < r->width && !r->coded[cell];
}

static bool operands_in_range(const struct model_reader *r, const struct op *op) {
    size_t set = r->program->registers.count;
    if (op->a >= set || op->b >= set || op->c >= set || op->d >= set) {
        return false;
    }
    switch (op->code) {
    case OP_MIX:
        return op->k < 32;
    case OP_CURVE:
        return (size_t)op->b + CURVE_POINTS <= set;
    case OP_FLIP:
    case OP_CODE:
        return is_uncoded(r, op->k);
    case OP_SWAP:
        return is_uncoded(r, op->k) && is_uncoded(r, op->j);
    case OP_PAST:
        return op->k < r->width && op->j <= PAST_VALUES;
    default:
        return op->code < OPCODE_COUNT;
    }
}

static size_t result_count(const struct op *op) {
    switch (op->code) {
    case OP_FLIP:
    case OP_SWAP:
    case OP_STILL:
        return 0;
    case OP_MIX:
        return 2;
    case OP_GUESS:
    case OP_CODE:
        return 3;
    case OP_PAST:
        return op->j;
    default:
        return 1;
    }
}

static void read_op(struct model_reader *r) {
    struct op *op = LIST_ADD(r->heap, r->program->ops);
    if (!reader_require_room(r, op != NULL)) {
        return;
    }
    r->format->op(r, op);
    if (!reader_require(r, operands_in_range(r, op))) {
        return;
    }
    if (op->code == OP_GUESS || op->code == OP_STILL || op->code == OP_CODE) {
        op->root = mlrc_model_read_tree(r, op->code == OP_GUESS);
    }
    if (op->code == OP_CODE) {
        r->coded[op->k] = true;
    }
    op->out = (uint16_t)r->program->registers.count;
    add_registers(r, result_count(op));
}

static void read_list(struct model_reader *r, uint32_t limit,
                      void (*read_item)(struct model_reader *)) {
    for (uint32_t left = r->format->count(r, limit); left > 0 && r->status == MLRC_OK; left--) {
        read_item(r);
    }
}

static void read_program(struct model_reader *r, struct program *p) {
    r->program = p;
    r->next_table = 0;
    memset(r->coded, 0, sizeof r->coded);
    read_shapes(r);
    read_constants(r);
    read_list(r, MAX_TABLES, read_table);
    read_list(r, MAX_OPS, read_op);
    for (size_t cell = 0; cell < r->width; cell++) {
        reader_require(r, r->coded[cell]);
    }
}

mlrc_status mlrc_model_read(struct model *m, struct heap *heap, const struct model_format *format,
                            void *source) {
    struct model_reader r;
    memset(&r, 0, sizeof r);
    r.format = format;
    r.source = source;
    r.heap = heap;
    uint32_t count = format->count(&r, MAX_CLASSES);
    if (count == 0) {
        return r.status;
    }
    m->programs = (struct program *)mlrc_heap_allocate(heap, count, sizeof *m->programs);
    if (m->programs == NULL) {
        return MLRC_ERR_MEMORY;
    }
    m->program_count = count;
    for (uint32_t i = 0; i < count && r.status == MLRC_OK; i++) {
        read_program(&r, &m->programs[i]);
    }
    return r.status;
}
