#include "track.h"

#include <string.h>

#define PLACES (TICK_WINDOW + 1)

/* The labels and then the numbers share one block. */
static size_t place_size(size_t stride) {
    return sizeof(struct row_label) + stride * sizeof(int32_t);
}

bool mlrc_track_reserve(struct track *t, struct heap *heap, size_t stride) {
    if (t->labels != NULL) {
        return true;
    }
    t->labels = (struct row_label *)mlrc_heap_allocate(heap, PLACES, place_size(stride));
    if (t->labels == NULL) {
        return false;
    }
    t->numbers = (int32_t *)(t->labels + PLACES);
    t->stride = stride;
    return true;
}

void mlrc_track_release(struct track *t, struct heap *heap) {
    mlrc_heap_release(heap, t->labels, PLACES, place_size(t->stride));
}

static void put_row(struct track *t, size_t place, struct row_label label, const int32_t *row) {
    t->labels[place] = label;
    memcpy(track_row(t, place), row, t->stride * sizeof *row);
}

void mlrc_track_advance(struct track *t, const struct timeline *line, int ticks) {
    uint64_t leaving = t->held & ~newer_than(TICK_WINDOW - ticks);
    int age = newest_age(leaving);
    bool was_present = has_age(t->present, age);
    t->held = shift_up(t->held, ticks);
    t->present = shift_up(t->present, ticks);
    t->starts = shift_up(t->starts, ticks);
    if (leaving == 0) {
        return;
    }
    /* No view is older than the window, so a row is of no use if the next one is at its very end.
     */
    t->lingers = was_present && !has_age(t->held, TICK_WINDOW - 1);
    if (t->lingers) {
        size_t place = timeline_place(line, age);
        t->lingering_time = timeline_time(line, age);
        put_row(t, LINGERING, t->labels[place], track_row(t, place));
    }
}

void mlrc_track_store(struct track *t, int age, struct row_label label, const int32_t *row) {
    t->held |= age_bit(age);
    t->present |= age_bit(age);
    put_row(t, label.tick % TICK_WINDOW, label, row);
}

void mlrc_track_forget_entity(struct track *t) {
    t->present = 0;
    t->starts = 0;
    t->lingers = false;
}

const struct row_label *mlrc_track_shown(const struct track *t, const struct timeline *line,
                                         uint64_t reached) {
    int age = newest_age(t->held & reached);
    if (age == TICK_WINDOW) {
        return t->lingers ? &t->labels[LINGERING] : NULL;
    }
    return has_age(t->present, age) ? &t->labels[timeline_place(line, age)] : NULL;
}
