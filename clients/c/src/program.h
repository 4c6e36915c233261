/* A program decodes the records of one class, in integers only. It works out inputs from
 * the entity's past, guesses each number with a tree of linear rules, and picks a table
 * of frequencies for the miss with another tree. docs/entropy-format.md describes it.
 *
 * Its registers are the inputs, then the constants, then each op's results in turn. Each number
 * of the row starts in the cell of the same index. Ops may swap cells and flip their signs. */
#ifndef MLRC_PROGRAM_H
#define MLRC_PROGRAM_H

#include "heap.h"
#include "history.h"
#include "layout.h"
#include "range.h"

#define MAX_REGISTERS (1 << 13)

/* The input registers. The base is the newest known row. */
#define INPUT_LAG 0  /* ticks since the base */
#define INPUT_GAP 1  /* ticks from the row before the base to the base, or 0 if there is none */
#define INPUT_ROWS 2 /* how many rows the steps come from */
/* How many of those, counting back from the one before the base, equal it. */
#define INPUT_QUIET 3
#define INPUT_COUNT 4

/* Below, a, b, c and d are the values of an op's registers. */
enum opcode {
    OP_SUB,   /* gives a - b */
    OP_SIZE,  /* gives |a - b| + c */
    OP_MIX,   /* gives (a*b + c*d) >> k, then (c*b - a*d) >> k */
    OP_RATIO, /* gives a*b / c, or 0 unless c is positive */
    OP_PICK,  /* gives b if a is negative, and otherwise c */
    OP_CURVE, /* gives the curve whose points start at b's register, at a */
    OP_FLIP,  /* flips the sign of cell k if a is negative */
    OP_SWAP,  /* swaps cells k and j if a is negative */
    OP_PAST,  /* gives the first j values of cell k's past */
    OP_GUESS, /* gives the two rules of a leaf, a guess and its scale, then the guess's fraction */
    OP_STILL, /* if the quiet rows are at least k, reads whether the row equals the base, which ends
                 the record */
    OP_CODE,  /* reads cell k's change with a as the guess, and gives the change, the miss and its
                 size */
    OPCODE_COUNT
};

/* A curve is straight between its points, the middle one at 0, and level beyond them. */
#define CURVE_POINTS 65
#define CURVE_STEP_BITS 8

/* The index of a node, or else the complement of the index of a leaf's table or rules. */
typedef int32_t tree_link;

struct op {
    uint16_t a, b, c, d, out; /* registers */
    uint8_t code, k, j;
    tree_link root;
};

/* Two levels of a tree, whose three questions are asked at
 * once. That halves the loads that wait on one another. */
struct node {
    int32_t thresholds[3]; /* the upper question comes last */
    uint16_t inputs[3];
    tree_link links[4];
};

#define UPPER_QUESTION 2

/* A rule gives its bias plus a 256th of its weighted terms, rounded down. */
struct rule {
    int32_t bias;
    uint32_t first_term, end_term;
};

#define RULE_SHIFT 8

struct term {
    int32_t weight;
    uint16_t input;
};

/* The symbols of a number's table. Misses follow in order of size, 0 and -1 first. */
#define SYMBOL_UNCHANGED 0 /* whatever the guess */
#define SYMBOL_ESCAPE 1    /* the miss follows in 32 bits */
#define SYMBOL_FIRST_MISS 2
#define MAX_SYMBOLS (SYMBOL_FIRST_MISS + 2 * 120)

/* In a table of OP_STILL, any other symbol says that the entity moved. */
#define SYMBOL_STILL 1

#define TABLE_PARTS 64
#define TABLE_PART_SIZE (RANGE_TOTAL / TABLE_PARTS)

struct table {
    uint32_t
        first_start; /* where in the program's starts its symbols' shares begin, and then end */
    uint8_t nearest[TABLE_PARTS]; /* the symbol at the start of each equal part of the range */
};

/* What a model must know of a field. */
struct shape {
    uint8_t kind, width;
};

struct program {
    struct shape shapes[MAX_FIELDS];
    size_t shape_count;
    LIST(int32_t) registers; /* they keep the constants from one record to the next */
    LIST(struct op) ops;
    LIST(struct node) nodes;
    LIST(struct rule) rules; /* two for each leaf: a guess and its scale */
    LIST(struct term) terms;
    LIST(struct table) tables;
    LIST(uint32_t) starts;
};

/* Reads the shared part of a row, which must not be in the
 * history. The layout must have the program's shapes. */
void mlrc_program_run(struct program *p, struct range_decoder *ranges, const struct layout *layout,
                      const struct history *h, int32_t *row);

#endif
