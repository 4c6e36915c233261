/* Tells the game which entities have appeared and gone, and gives it the server's messages. */
#ifndef MLRC_EVENTS_H
#define MLRC_EVENTS_H

#include "streams.h"
#include "world.h"

struct entity_event {
    mlrc_time time;
    uint64_t id;
    mlrc_event_kind kind;
    uint8_t class_index;
};

struct event_queue {
    LIST(struct entity_event) list;
    size_t given;
};

/* What is yet to be given to the game. It has nothing when zeroed. */
struct events {
    /* The messages of a view come between these, so that their entities are there to use. */
    struct event_queue first, last;
    bool giving;         /* a view has been searched, and the game has not yet had all its events */
    mlrc_time searched;  /* that view's time */
    mlrc_time last_seen; /* the time of the last view that showed a world */
};

/* Makes room for all that so many slots can cause, so that nothing below can fail. */
bool mlrc_events_reserve(struct events *ev, struct heap *heap, size_t slots);
void mlrc_events_release(struct events *ev, struct heap *heap);

/* Forgets a slot's entity. If that was shown, it goes before anything else appears. */
void mlrc_events_evict(struct events *ev, struct slot *slot);

bool mlrc_events_next(struct events *ev, struct world *w, struct streams *streams,
                      mlrc_time view_time, mlrc_event *event);

#endif
