#include "parity.h"

#include <string.h>

#define SCRATCH_ROW PARITY_KEPT
#define ROW_COUNT (PARITY_KEPT + 1)

static uint8_t *row_of(const struct parity *p, sequence seq) {
    return p->rows + parity_place(seq) * p->row_size;
}

bool mlrc_parity_reserve(struct parity *p, struct heap *heap, const struct protection *packet) {
    size_t needed =
        max_size(packet->parity.size + packet->body.size, packet->parity.size * packet->code.parts);
    if (needed <= p->row_size) {
        return true;
    }
    size_t row_size = 64;
    while (row_size < needed) {
        row_size *= 2;
    }
    uint8_t *rows = (uint8_t *)mlrc_heap_allocate(heap, ROW_COUNT, row_size);
    if (rows == NULL) {
        return false;
    }
    for (size_t i = 0; i < PARITY_KEPT && p->rows != NULL; i++) {
        memcpy(rows + i * row_size, p->rows + i * p->row_size, p->row_size);
    }
    mlrc_parity_release(p, heap);
    p->rows = rows;
    p->row_size = row_size;
    return true;
}

void mlrc_parity_release(struct parity *p, struct heap *heap) {
    mlrc_heap_release(heap, p->rows, ROW_COUNT, p->row_size);
}

/* Returns a packet's parity, less the bodies that are known. */
static const uint8_t *without_known(struct parity *p, const struct kept_packet *carrier) {
    uint8_t *rest = p->rows + SCRATCH_ROW * p->row_size;
    size_t parts = carrier->code.parts;
    memcpy(rest, row_of(p, carrier->seq), carrier->parity_size);
    for (int back = 1; back <= carrier->code.span; back++) {
        const struct kept_packet *known = parity_find(p, carrier->seq - back);
        for (size_t part = 0; known != NULL && part < parts && part < known->body_size; part++) {
            const uint8_t *first = row_of(p, known->seq) + known->parity_size + part;
            size_t part_size = (known->body_size - part + parts - 1) / parts;
            size_t count = part_size < carrier->parity_size ? part_size : carrier->parity_size;
            mlrc_galois_add_scaled(rest, 1, first, parts, count, parity_weight(back, part));
        }
    }
    return rest;
}

static bool all_zeros(const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != 0) {
            return false;
        }
    }
    return true;
}

/* Keeps and returns a lost body. It is empty if all its
 * bytes are zero, as an unprotected packet's are. */
static struct bytes rebuild(struct parity *p, sequence lost, const struct recipe *recipe) {
    uint8_t *body = row_of(p, lost);
    size_t size = 0;
    memset(body, 0, p->row_size);
    for (int i = 0; i < PARITY_HORIZON; i++) {
        const struct kept_packet *carrier = parity_find(p, lost + 1 + i);
        if (carrier == NULL || carrier->code.parts != recipe->parts) {
            continue;
        }
        const uint8_t *rest = without_known(p, carrier);
        size = max_size(size, carrier->parity_size * recipe->parts);
        for (size_t part = 0; part < recipe->parts; part++) {
            mlrc_galois_add_scaled(body + part, recipe->parts, rest, 1, carrier->parity_size,
                                   recipe->factors[part][i]);
        }
    }
    if (all_zeros(body, size)) {
        size = 0;
    }
    struct kept_packet rebuilt = {lost, 0, (uint32_t)size, {0, 0}, true};
    p->packets[parity_place(lost)] = rebuilt;
    return bytes_of(body, size);
}

/* Rebuilds all that can be, now that one more packet is
 * there. It recurses at most once for each kept packet. */
static void repair(struct parity *p, sequence added, struct rebuilt_listener listener) {
    sequence from = max64(added - PARITY_HORIZON, p->newest - PARITY_KEPT + 1);
    sequence to = min64(added + PARITY_MAX_SPAN, p->newest);
    for (sequence seq = from; seq < to; seq++) {
        struct recipe recipe;
        if (parity_find(p, seq) != NULL || !mlrc_parity_solve(p, seq, &recipe)) {
            continue;
        }
        struct bytes body = rebuild(p, seq, &recipe);
        if (body.size > 0) {
            listener.rebuilt(listener.user, seq, body);
        }
        repair(p, seq, listener);
    }
}

void mlrc_parity_add(struct parity *p, sequence seq, const struct protection *packet,
                     struct rebuilt_listener listener) {
    p->newest = max64(p->newest, seq);
    if (seq <= p->newest - PARITY_KEPT + PARITY_MAX_SPAN + PARITY_HORIZON) {
        return;
    }
    struct kept_packet kept = {seq, (uint32_t)packet->parity.size, (uint32_t)packet->body.size,
                               packet->code, true};
    p->packets[parity_place(seq)] = kept;
    if (packet->body.size > 0) {
        memcpy(row_of(p, seq), packet->parity.data, packet->parity.size);
        memcpy(row_of(p, seq) + packet->parity.size, packet->body.data, packet->body.size);
    }
    if (p->rows != NULL) { /* or else no packet has had parity */
        repair(p, seq, listener);
    }
}
