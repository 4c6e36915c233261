/* Both versions of a model's file list the same things in the same order, and differ in how they
 * write each. A model reader walks that order, checks what it meets and builds the programs. */
#ifndef MLRC_MODEL_READER_H
#define MLRC_MODEL_READER_H

#include "model.h"

#define MAX_TABLES (1 << 13) /* in a class */
#define MAX_TERMS 16         /* in a rule */
#define MAX_WEIGHT_BITS 17

/* The start of a tree: a question, whose two answers follow, or else a leaf. */
struct branch {
    bool is_question;
    uint16_t input;
    int32_t threshold;
    uint32_t table; /* of a leaf, unless rules follow */
};

/* A rule as a file gives it. */
struct listed_rule {
    int32_t bias;
    uint32_t term_count;
    struct term terms[MAX_TERMS];
};

struct model_reader;

/* How one version writes each thing. After an error
 * each gives zeros, which end every list and tree. */
struct model_format {
    uint32_t (*count)(struct model_reader *r, uint32_t limit); /* also a shape's kind and width */
    int32_t (*constant)(struct model_reader *r);
    /* Gives the square root of each symbol's frequency, and returns how many there are. */
    uint32_t (*table)(struct model_reader *r, uint8_t roots[MAX_SYMBOLS]);
    void (*op)(struct model_reader *r, struct op *op);
    struct branch (*branch)(struct model_reader *r, bool has_rules);
    void (*rule)(struct model_reader *r, int which, struct listed_rule *rule);
};

struct model_reader {
    const struct model_format *format;
    void *source; /* the format's own state */
    struct heap *heap;
    mlrc_status status;
    size_t parts; /* tables, questions and leaves so far */

    /* Of the class at hand: */
    struct program *program;
    uint32_t next_table; /* one over the highest that a leaf has named */
    size_t width;
    bool coded[MAX_WIDTH]; /* by cell */
};

/* Unless a condition holds, notes that the file is bad. Returns whether all is well so far. */
static inline bool reader_require(struct model_reader *r, bool condition) {
    if (!condition && r->status == MLRC_OK) {
        r->status = MLRC_ERR_BAD_MODEL;
    }
    return r->status == MLRC_OK;
}

/* Likewise for whether there was memory. */
static inline bool reader_require_room(struct model_reader *r, bool had_room) {
    if (!had_room && r->status == MLRC_OK) {
        r->status = MLRC_ERR_MEMORY;
    }
    return had_room && r->status == MLRC_OK;
}

/* Refuses any program that could make two ends disagree.
 * After an error the model must still be released. */
mlrc_status mlrc_model_read(struct model *m, struct heap *heap, const struct model_format *format,
                            void *source);

/* Reads the tree of an op, and returns its root. */
tree_link mlrc_model_read_tree(struct model_reader *r, bool has_rules);

/* Counts a table, a question or a leaf. Each takes far
 * more memory than bytes, so they have a limit. */
static inline bool reader_count_part(struct model_reader *r) {
    const size_t most = 1 << 18;
    r->parts++;
    return reader_require(r, r->parts <= most);
}

/* These read what follows a file's version. */
mlrc_status mlrc_model_read_version1(struct model *m, struct heap *heap, struct bytes rest);
mlrc_status mlrc_model_read_version2(struct model *m, struct heap *heap, struct bytes rest);

#endif
