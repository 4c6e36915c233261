#include "events.h"

#include <string.h>

bool mlrc_events_reserve(struct events *ev, struct heap *heap, size_t slots) {
    /* Only a search shows a slot, and it waits until the last one's events have
     * been given. So the first queue holds at most four for a slot: an eviction
     * before the search, two for a new class, and an eviction after. */
    return LIST_RESERVE(heap, ev->first.list, 4 * slots) &&
           LIST_RESERVE(heap, ev->last.list, slots);
}

void mlrc_events_release(struct events *ev, struct heap *heap) {
    LIST_RELEASE(heap, ev->first.list);
    LIST_RELEASE(heap, ev->last.list);
}

static void push(struct event_queue *queue, mlrc_event_kind kind, const struct slot *slot,
                 mlrc_time at) {
    struct entity_event event = {at, slot->id, kind, slot->told.class_index};
    queue->list.items[queue->list.count++] = event;
}

static bool pop(struct event_queue *queue, mlrc_event *event) {
    if (queue->given == queue->list.count) {
        queue->given = 0;
        queue->list.count = 0;
        return false;
    }
    const struct entity_event *next = &queue->list.items[queue->given++];
    mlrc_event given = {next->kind, next->time, next->id, next->class_index, NULL, 0};
    *event = given;
    return true;
}

void mlrc_events_evict(struct events *ev, struct slot *slot) {
    if (slot->told.shown) {
        push(&ev->first, MLRC_WENT, slot, ev->last_seen);
    }
    memset(&slot->told, 0, sizeof slot->told);
}

/* Returns the time of the tick of an age, or the view's if that is outside the window. */
static mlrc_time tick_time(const struct timeline *line, int age, struct moment view) {
    return age >= 0 && age < TICK_WINDOW ? timeline_time(line, age) : view.time;
}

static void appear(struct event_queue *queue, struct slot *slot, const struct row_label *label,
                   mlrc_time at) {
    slot->told.shown = true;
    slot->told.class_index = label->class_index;
    push(queue, MLRC_APPEARED, slot, at);
}

/* Dates the event by the first tick without the entity. */
static void go(struct event_queue *queue, struct slot *slot, const struct timeline *line,
               struct moment view) {
    uint64_t held = slot->track.held & view.reached;
    uint64_t empty = held & newer_than(newest_age(slot->track.present & view.reached));
    slot->told.shown = false;
    slot->told.went = true;
    slot->told.went_tick = line->tick - (uint32_t)newest_age(held);
    push(queue, MLRC_WENT, slot, tick_time(line, oldest_age(empty), view));
}

/* Returns the ticks with the entity that a view has reached for the first time. */
static uint64_t take_unread(struct announcement *told, const struct timeline *line,
                            uint64_t reached) {
    uint64_t unread = told->unread & reached;
    told->unread &= ~reached;
    if (told->went) { /* a packet that came late may be from before that */
        unread &= newer_than((int)min64(line->tick - told->went_tick, TICK_WINDOW));
    }
    return unread;
}

/* Lists how a slot differs from what the game was last told. */
static void compare(struct events *ev, struct slot *slot, const struct timeline *line,
                    struct moment view) {
    const struct track *t = &slot->track;
    uint64_t unread = take_unread(&slot->told, line, view.reached);
    const struct row_label *label = mlrc_track_shown(t, line, view.reached);
    if (slot->told.shown) {
        if (label == NULL) {
            go(&ev->last, slot, line, view);
        } else if (label->class_index != slot->told.class_index) {
            go(&ev->first, slot, line, view);
            appear(&ev->first, slot, label,
                   tick_time(line, newest_age(t->held & view.reached), view));
        }
    } else if (label != NULL) {
        /* Its life began after the last tick at which the slot was empty. */
        uint64_t life = unread & newer_than(newest_age(t->held & ~t->present & view.reached));
        appear(&ev->first, slot, label, tick_time(line, oldest_age(life), view));
    } else if (unread != 0) { /* it came and went between two searches */
        int age = oldest_age(unread);
        appear(&ev->first, slot, &t->labels[timeline_place(line, age)], timeline_time(line, age));
        go(&ev->last, slot, line, view);
    }
}

static void search(struct events *ev, struct world *w, mlrc_time view_time) {
    ev->searched = view_time;
    if (view_time != MLRC_NEVER) {
        ev->last_seen = view_time;
    }
    struct moment view = {ev->last_seen, mlrc_timeline_reached(&w->line, view_time)};
    for (size_t i = 0; i < w->slots.count; i++) {
        struct slot *slot = &w->slots.items[i];
        if (view_time != MLRC_NEVER) {
            compare(ev, slot, &w->line, view);
        } else if (slot->told.shown) {
            go(&ev->last, slot, &w->line, view);
        }
    }
}

static bool give(struct events *ev, struct streams *streams, mlrc_event *event) {
    ev->giving = pop(&ev->first, event) ||
                 mlrc_streams_next_message(streams, ev->searched, event) || pop(&ev->last, event);
    return ev->giving;
}

bool mlrc_events_next(struct events *ev, struct world *w, struct streams *streams,
                      mlrc_time view_time, mlrc_event *event) {
    if (ev->giving) {
        if (give(ev, streams, event)) {
            return true;
        }
        if (view_time == ev->searched) {
            return false;
        }
    }
    search(ev, w, view_time);
    return give(ev, streams, event);
}
