#include "past.h"

#include "turn.h"

void mlrc_past_find(struct past *p, const struct history *h) {
    p->lag = trailing_zeros(h->known) + 1;
    uint64_t known = shift_down(h->known, p->lag - 1);
    known = (known & low_mask(PAST_DEPTH)) | lowest_bit(known & ~low_mask(PAST_DEPTH));
    p->dense = known == low_mask(PAST_DEPTH + 1);
    p->ages[1] = 0;
    int32_t count = 0;
    for (; known != 0; known = without_lowest_bit(known)) {
        int age = trailing_zeros(known);
        p->ages[count] = age;
        p->rows[count] = history_row(h, p->lag + age);
        count++;
    }
    p->row_count = count;
}

int32_t mlrc_past_quiet(const struct past *p, size_t width) {
    for (int32_t row = 1; row < p->row_count; row++) {
        for (size_t i = 0; i < width; i++) {
            if (p->rows[row][i] != p->rows[0][i]) {
                return row - 1;
            }
        }
    }
    return p->row_count - 1;
}

/* Returns a number's scaled change from the row before one to that one. */
static inline int32_t change_to(const struct past *p, int row, size_t number, int32_t turn,
                                int32_t scale) {
    return mul32(turn_difference(turn, p->rows[row][number], p->rows[row + 1][number]), scale);
}

/* Gives the steps of a history with holes. A hole's ticks share the change
 * across it, and ticks before the oldest row repeat the last step. */
static void spread(const struct past *p, size_t number, int32_t turn, int32_t scale,
                   int32_t steps[PAST_DEPTH]) {
    int32_t step = 0;
    int row = 0;
    for (int i = 0; i < PAST_DEPTH; i++) {
        if (row + 1 < p->row_count && p->ages[row] == i) {
            step = change_to(p, row, number, turn, scale) / (p->ages[row + 1] - i);
            row++;
        }
        steps[i] = step;
    }
}

void mlrc_past_load(const struct past *p, size_t number, int32_t turn, int32_t sign, int wanted,
                    int32_t values[PAST_VALUES]) {
    int32_t scale = sign * p->lag;
    int32_t *steps = values + PAST_STEP;
    values[PAST_VALUE] = mul32(sign, p->rows[0][number]);
    if (!p->dense) {
        spread(p, number, turn, scale, steps);
    } else if (wanted <= PAST_STEP + 1) {
        steps[0] = change_to(p, 0, number, turn, scale);
        return;
    } else {
        for (int i = 0; i < PAST_DEPTH; i++) {
            steps[i] = change_to(p, i, number, turn, scale);
        }
    }
    int32_t roughness = 0;
    for (int i = 1; i < PAST_DEPTH - 1; i++) {
        roughness = add32(roughness, abs32(sub32(steps[i], steps[i + 1])));
    }
    values[PAST_BEND] = sub32(steps[0], steps[1]);
    values[PAST_STEP_SIZE] = abs32(steps[0]);
    values[PAST_BEND_SIZE] = abs32(values[PAST_BEND]);
    values[PAST_ROUGHNESS] = roughness;
}
