/* Finds how to rebuild a packet, by Gaussian elimination. */
#include <string.h>

#include "parity.h"

#define MAX_MISSING (PARITY_MAX_SPAN + PARITY_HORIZON)

struct equation {
    uint8_t unknowns[MAX_MISSING * PARITY_MAX_PARTS]; /* the weight of each */
    uint8_t parities[PARITY_HORIZON];                 /* how much of each parity it is made of */
};

struct equations {
    struct equation rows[PARITY_HORIZON];
    sequence missing[MAX_MISSING]; /* the packets whose parts are the unknowns */
    size_t row_count, missing_count;
    size_t parts;
};

/* Returns a packet's place among the missing, and adds it if it is new. */
static size_t missing_place(struct equations *e, sequence seq) {
    for (size_t i = 0; i < e->missing_count; i++) {
        if (e->missing[i] == seq) {
            return i;
        }
    }
    e->missing[e->missing_count] = seq;
    return e->missing_count++;
}

/* Gives one equation for each parity with so many parts.
 * The lost packet's parts are the first unknowns. */
static void list_equations(struct equations *e, const struct parity *p, sequence lost,
                           size_t parts) {
    e->parts = parts;
    e->row_count = 0;
    e->missing[0] = lost;
    e->missing_count = 1;
    for (int i = 0; i < PARITY_HORIZON; i++) {
        const struct kept_packet *carrier = parity_find(p, lost + 1 + i);
        if (carrier == NULL || carrier->code.parts != parts) {
            continue;
        }
        struct equation *row = &e->rows[e->row_count++];
        memset(row, 0, sizeof *row);
        row->parities[i] = 1;
        for (int back = 1; back <= carrier->code.span; back++) {
            if (parity_find(p, carrier->seq - back) != NULL) {
                continue;
            }
            size_t first = missing_place(e, carrier->seq - back) * parts;
            for (size_t part = 0; part < parts; part++) {
                row->unknowns[first + part] = parity_weight(back, part);
            }
        }
    }
}

/* Takes a multiple of the pivot from each other row, so that they have 0 in a column. */
static void clear_column(struct equations *e, const struct equation *pivot, size_t column) {
    uint8_t inverse = mlrc_galois_inverse(pivot->unknowns[column]);
    for (struct equation *row = e->rows; row < e->rows + e->row_count; row++) {
        if (row != pivot && row->unknowns[column] != 0) {
            uint8_t factor = mlrc_galois_product(row->unknowns[column], inverse);
            mlrc_galois_add_scaled(row->unknowns, 1, pivot->unknowns, 1,
                                   e->missing_count * e->parts, factor);
            mlrc_galois_add_scaled(row->parities, 1, pivot->parities, 1, PARITY_HORIZON, factor);
        }
    }
}

/* Brings the rows to reduced echelon form, except that a leading weight need not be 1. */
static void eliminate(struct equations *e) {
    size_t done = 0;
    for (size_t column = 0; column < e->missing_count * e->parts; column++) {
        size_t found = done;
        while (found < e->row_count && e->rows[found].unknowns[column] == 0) {
            found++;
        }
        if (found == e->row_count) {
            continue;
        }
        struct equation pivot = e->rows[found];
        e->rows[found] = e->rows[done];
        e->rows[done] = pivot;
        clear_column(e, &e->rows[done], column);
        done++;
    }
}

/* Succeeds if each of the first rows has its own part as its only unknown. */
static bool find_recipe(const struct equations *e, struct recipe *recipe) {
    memset(recipe, 0, sizeof *recipe);
    recipe->parts = e->parts;
    for (size_t part = 0; part < e->parts; part++) {
        const struct equation *row = &e->rows[part];
        for (size_t column = 0; column < e->missing_count * e->parts; column++) {
            if ((row->unknowns[column] != 0) != (column == part)) {
                return false;
            }
        }
        mlrc_galois_add_scaled(recipe->factors[part], 1, row->parities, 1, PARITY_HORIZON,
                               mlrc_galois_inverse(row->unknowns[part]));
    }
    return true;
}

bool mlrc_parity_solve(const struct parity *p, sequence lost, struct recipe *recipe) {
    struct equations e;
    for (size_t parts = 2; parts <= PARITY_MAX_PARTS; parts++) {
        list_equations(&e, p, lost, parts);
        if (e.row_count < parts) {
            continue;
        }
        eliminate(&e);
        if (find_recipe(&e, recipe)) {
            return true;
        }
    }
    return false;
}
