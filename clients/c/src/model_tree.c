/* Reads a tree into nodes of two levels each. */
#include "model_reader.h"

#define MAX_TREE_DEPTH 32 /* bounds the time that a record takes, and the recursion here */
#define MAX_WEIGHT (1 << MAX_WEIGHT_BITS)

static struct branch read_branch(struct model_reader *r, bool has_rules, int depth) {
    reader_count_part(r);
    reader_require(r, depth <= MAX_TREE_DEPTH);
    struct branch b = r->format->branch(r, has_rules);
    reader_require(r, b.input < r->program->registers.count);
    return b;
}

static void read_rule(struct model_reader *r, int which) {
    struct program *p = r->program;
    struct listed_rule listed;
    r->format->rule(r, which, &listed);
    if (!reader_require_room(
            r, LIST_RESERVE(r->heap, p->rules, p->rules.count + 1) &&
                   LIST_RESERVE(r->heap, p->terms, p->terms.count + listed.term_count))) {
        return;
    }
    struct rule *rule = &p->rules.items[p->rules.count++];
    rule->bias = listed.bias;
    rule->first_term = (uint32_t)p->terms.count;
    for (uint32_t i = 0; i < listed.term_count; i++) {
        struct term term = listed.terms[i];
        reader_require(r, term.input < p->registers.count && term.weight >= -MAX_WEIGHT &&
                              term.weight <= MAX_WEIGHT);
        p->terms.items[p->terms.count++] = term;
    }
    rule->end_term = (uint32_t)p->terms.count;
}

static tree_link finish_leaf(struct model_reader *r, struct branch leaf, bool has_rules) {
    if (has_rules) {
        tree_link link = ~(tree_link)r->program->rules.count;
        read_rule(r, 0);
        read_rule(r, 1);
        return link;
    }
    reader_require(r, leaf.table < r->program->tables.count);
    if (leaf.table >= r->next_table) {
        r->next_table = leaf.table + 1;
    }
    return ~(tree_link)leaf.table;
}

static tree_link read_tree(struct model_reader *r, bool has_rules, int depth) {
    struct branch upper = read_branch(r, has_rules, depth);
    if (!upper.is_question) {
        return finish_leaf(r, upper, has_rules);
    }
    /* No value is over INT32_MAX, so a side that is a leaf always takes its first link. */
    struct node node = {{INT32_MAX, INT32_MAX, upper.threshold}, {0, 0, upper.input}, {0, 0, 0, 0}};
    for (size_t side = 0; side < 2; side++) {
        struct branch lower = read_branch(r, has_rules, depth + 1);
        if (!lower.is_question) {
            node.links[2 * side] = finish_leaf(r, lower, has_rules);
            continue;
        }
        node.inputs[side] = lower.input;
        node.thresholds[side] = lower.threshold;
        node.links[2 * side] = read_tree(r, has_rules, depth + 2);
        node.links[2 * side + 1] = read_tree(r, has_rules, depth + 2);
    }
    struct program *p = r->program;
    if (!reader_require_room(r, LIST_RESERVE(r->heap, p->nodes, p->nodes.count + 1))) {
        return 0;
    }
    p->nodes.items[p->nodes.count] = node;
    return (tree_link)p->nodes.count++;
}

tree_link mlrc_model_read_tree(struct model_reader *r, bool has_rules) {
    return read_tree(r, has_rules, 0);
}
