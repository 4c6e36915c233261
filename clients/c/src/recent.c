#include "recent.h"

/* The orders of the lengths of runs. */
#define IN_ORDER 2
#define OUT_ORDER 0

/* The acks of the last packets before an outage are likely
 * lost with it, so those are named again after it. */
#define OUTAGE 16 /* packets */
#define NAMED_BEFORE_OUTAGE 256

static size_t word_of(sequence seq) { return (size_t)((uint64_t)seq % PACKET_WINDOW / 64); }
static int bit_of(sequence seq) { return (int)((uint64_t)seq % 64); }

bool mlrc_recent_has(const struct recent *set, sequence seq) {
    return seq <= set->newest && seq > set->newest - PACKET_WINDOW &&
           (set->words[word_of(seq)] >> bit_of(seq) & 1) != 0;
}

void mlrc_recent_add(struct recent *set, sequence seq) {
    if (seq <= set->newest - PACKET_WINDOW) {
        return;
    }
    for (sequence skipped = max64(set->newest + 1, seq - PACKET_WINDOW); skipped < seq; skipped++) {
        set->words[word_of(skipped)] &= ~shift_up(1, bit_of(skipped));
    }
    set->newest = max64(set->newest, seq);
    set->words[word_of(seq)] |= shift_up(1, bit_of(seq));
}

/* Returns how many packets in a row, from one backwards, are all in
 * the set or all out of it. It stops at the end of the window. */
static int64_t run_length(const struct recent *set, sequence from) {
    uint64_t flip = mlrc_recent_has(set, from) ? UINT64_MAX : 0;
    int64_t limit = max64(from - set->newest + PACKET_WINDOW, 0);
    int64_t length = 0;
    uint64_t unlike = 0;
    while (length < limit && unlike == 0) {
        int in_word = bit_of(from - length) + 1;
        unlike = (set->words[word_of(from - length)] ^ flip) & low_mask(in_word);
        length += in_word - bit_length(unlike);
    }
    return min64(length, limit);
}

void mlrc_recent_write_runs(const struct recent *set, struct bit_writer *w, sequence oldest,
                            int64_t least, size_t most_bits) {
    sequence from = set->newest;
    for (bool in = true; from >= oldest || least > 0; in = !in) {
        int order = in ? IN_ORDER : OUT_ORDER;
        int64_t whole = run_length(set, from);
        if (in) {
            whole = min64(whole, max64(from - oldest + 1, least));
            least -= whole;
        } else if (whole >= OUTAGE) {
            least = max64(least, NAMED_BEFORE_OUTAGE);
        }
        /* A run that does not fit is halved until it does, and is the last. */
        uint32_t length = (uint32_t)whole;
        while (length > 0 && w->at + mlrc_bits_number_length(length - 1, order) > most_bits) {
            length /= 2;
        }
        if (length == 0) {
            return;
        }
        mlrc_bits_write_number(w, length - 1, order);
        if (length < whole) {
            return;
        }
        from -= whole;
    }
}

uint64_t mlrc_recent_pack(const struct recent *set) {
    uint8_t bytes[8] = {0};
    struct bit_writer w = {bytes, 0};
    mlrc_recent_write_runs(set, &w, set->newest - PACKET_WINDOW + 1, 0, 8 * sizeof bytes);
    return little_endian(bytes_of(bytes, sizeof bytes));
}
