/* Chooses the rows of a track that a moment lies between. */
#include "blend.h"
#include "track.h"

#define LOOK_BACK 8     /* how many ticks back a speed or a spin may come from */
#define LONGEST_SPIN 16 /* the longest gap, in ticks, that a spin is followed across */

static const int32_t *row_at(const struct track *t, const struct timeline *line, int age) {
    return track_row(t, age < TICK_WINDOW ? timeline_place(line, age) : LINGERING);
}

static struct blend standing_at(const int32_t *row) {
    struct blend b = {row, row, 0, 0, NULL, NULL, 0};
    return b;
}

/* Reports whether the entity went from one age to a newer one without a break. */
static bool joins(const struct track *t, int older, int newer) {
    uint64_t between = newer_than(older) & ~newer_than(newer);
    return has_age(t->present, older) && has_age(t->present, newer) && (t->starts & between) == 0;
}

/* Gives a blend the last two ticks in a row up to an age, if a gap follows that. */
static void find_spin(struct blend *b, const struct track *t, const struct timeline *line, int age,
                      int gap) {
    if (gap < 2 || gap > LONGEST_SPIN) {
        return;
    }
    uint64_t held_with_the_one_before = t->held & t->held >> 1;
    int later = newest_age(held_with_the_one_before & ~newer_than(age));
    if (later - age < LOOK_BACK && joins(t, later + 1, age) && has_age(t->present, later)) {
        b->ticks = gap;
        b->spin_from = row_at(t, line, later + 1);
        b->spin_to = row_at(t, line, later);
    }
}

/* Moves a blend on from the held tick of an age, which is the last that a time has reached. */
static void move_on(struct blend *b, const struct track *t, const struct schema *s,
                    const struct timeline *line, mlrc_time at, int age) {
    mlrc_time reached = timeline_time(line, age);
    int next = oldest_age(t->held & newer_than(age));
    if (next >= 0) {
        if (joins(t, age, next)) {
            b->to = row_at(t, line, next);
            b->share = time_ratio(at - reached, timeline_time(line, next) - reached);
            find_spin(b, t, line, age, age - next);
        }
        return;
    }
    int before = newest_age(t->held & ~newer_than(age + 1));
    mlrc_time carried = min64(at, reached + extrapolation_limit(s)) - reached;
    if (!joins(t, before, age)) { /* so that a rocket does not hang at the muzzle */
        b->coast = time_ratio(carried, SECOND);
        return;
    }
    /* In a pause two ticks have one time, and nothing moves. */
    if (before - age <= LOOK_BACK && timeline_time(line, before) < reached) {
        b->from = row_at(t, line, before);
        b->share =
            1 + min_real(time_ratio(carried, reached - timeline_time(line, before)), MAX_AGE);
    }
}

bool mlrc_track_draw(const struct track *t, const struct schema *s, const struct timeline *line,
                     struct moment at, mlrc_entity *entity) {
    const struct row_label *label = mlrc_track_shown(t, line, at.reached);
    if (label == NULL) {
        return false;
    }
    int age = newest_age(t->held & at.reached);
    struct blend b = standing_at(row_at(t, line, age));
    if (age < TICK_WINDOW) {
        move_on(&b, t, s, line, at.time, age);
    }
    mlrc_blend_draw(&b, s, label->class_index, label->owned, entity);
    return true;
}

bool mlrc_track_draw_newest(const struct track *t, const struct schema *s,
                            const struct timeline *line, mlrc_entity *entity, mlrc_time *sent) {
    const struct row_label *label = mlrc_track_shown(t, line, UINT64_MAX);
    if (label == NULL) {
        return false;
    }
    int age = newest_age(t->held);
    struct blend b = standing_at(row_at(t, line, age));
    mlrc_blend_draw(&b, s, label->class_index, label->owned, entity);
    *sent = age < TICK_WINDOW ? timeline_time(line, age) : t->lingering_time;
    return true;
}
