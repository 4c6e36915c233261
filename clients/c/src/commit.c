/* Stores a decoded body, and sets the clocks by it. */
#include "receiver.h"

/* Makes all the room that storing takes, so that a body is stored whole or not at all. */
static bool make_room(mlrc_receiver *r) {
    const struct decoder *d = &r->decoder;
    struct world *w = &r->snapshots.world;
    size_t runs = d->outline.runs.count;
    size_t slots = runs == 0 ? 0 : d->outline.runs.items[runs - 1].to;
    uint32_t newest_tick = d->ahead > 0 ? d->header.stamp.tick : w->line.tick;
    if (!mlrc_world_reserve(w, &r->heap, slots) ||
        !mlrc_events_reserve(&r->events, &r->heap, slots) ||
        !mlrc_log_reserve(&r->snapshots.log, &r->heap, d->seq, newest_tick)) {
        return false;
    }
    for (size_t i = 0; i < d->entries.count; i++) {
        if (!mlrc_track_reserve(&w->slots.items[d->entries.items[i].slot].track, &r->heap,
                                d->schema->stride)) {
            return false;
        }
    }
    return true;
}

static void vacate(mlrc_receiver *r, struct slot *slot) {
    mlrc_events_evict(&r->events, slot);
    mlrc_world_vacate(&r->snapshots.world, slot);
}

/* Gives a slot to an ID. A sender lets a window pass before either changes hands. */
static void assign(mlrc_receiver *r, struct slot *slot, uint64_t id) {
    struct slot *holder = mlrc_world_find(&r->snapshots.world, id);
    if (holder == slot) {
        return;
    }
    if (holder != NULL) {
        vacate(r, holder);
    }
    vacate(r, slot);
    mlrc_world_name(&r->snapshots.world, slot, id);
}

static void store_rows(mlrc_receiver *r) {
    const struct decoder *d = &r->decoder;
    const struct stamp *stamp = &d->header.stamp;
    struct world *w = &r->snapshots.world;
    if (d->ahead > 0) {
        mlrc_world_advance(w, stamp->tick, d->ahead);
    }
    int age = (int)(w->line.tick - stamp->tick);
    w->line.known |= age_bit(age);
    w->line.times[timeline_place(&w->line, age)] = stamp->time;
    for (size_t i = 0; i < d->outline.runs.count; i++) {
        mlrc_world_cover(w, d->outline.runs.items[i].from, d->outline.runs.items[i].to, age);
    }
    if (d->outline.all) {
        w->covered_all |= age_bit(age);
    }
    for (size_t i = 0; i < d->entries.count; i++) {
        const struct entry *e = &d->entries.items[i];
        struct slot *slot = &w->slots.items[e->slot];
        if (e->whole) {
            assign(r, slot, e->id);
            slot->track.starts |= age_bit(age + (int)e->start_age);
        }
        struct row_label label = {stamp->tick, (uint32_t)d->seq, e->class_index, e->owned};
        mlrc_track_store(&slot->track, age, label, decoder_row(d, i));
        slot->told.unread |= age_bit(age);
    }
}

static void store_header(struct snapshots *s, const struct decoder *d) {
    const struct header *h = &d->header;
    struct logged packet = {d->seq, 0, h->stamp, true, d->outline.all};
    *log_place(&s->log, (uint32_t)d->seq) = packet;
    mlrc_recent_add(&s->decoded, d->seq);
    if (h->over_delta > 0) {
        s->over_delta = h->over_delta;
    }
    if (h->delay >= 0) {
        s->sender_clock.delay = h->delay;
    }
}

/* Both clocks go by when packets arrived, and not by when they could be decoded. So the view
 * delay covers the usual loss, and a repair that takes longer is bridged by extrapolation. */
static void observe_arrival(struct snapshots *s, const struct body *body, mlrc_time sent,
                            mlrc_time period) {
    if (mlrc_sender_clock_observe(&s->sender_clock, sent, body->arrived, period)) {
        s->view_clock.waiting = true;
    }
    const struct logged *after = log_find(&s->log, body->after);
    if (body->newest && after != NULL && after->stamp.time < sent && s->view_clock.started) {
        mlrc_time need =
            mlrc_sender_clock_arriving(&s->sender_clock, body->arrived) - after->stamp.time;
        mlrc_view_delay_observe(&s->view_clock.delay, body->arrived, need, period);
    }
}

static void set_clocks(mlrc_receiver *r, mlrc_time now, const struct body *body) {
    const struct decoder *d = &r->decoder;
    struct snapshots *s = &r->snapshots;
    mlrc_time newest = timeline_time(&s->world.line, 0);
    if (mlrc_timeline_paused(&s->world.line)) {
        s->sender_clock.paused = true;
        mlrc_view_clock_run_to(&s->view_clock, now, newest);
        return;
    }
    bool any_time_will_do = !s->sender_clock.started || s->sender_clock.paused;
    if (any_time_will_do || (body->newest && d->ahead > 0)) {
        observe_arrival(s, body, d->header.stamp.time, schema_ticks(d->schema, 1));
    }
    mlrc_view_clock_steer(&s->view_clock, now, &s->sender_clock, newest, d->schema, &r->options);
}

mlrc_status mlrc_commit(mlrc_receiver *r, mlrc_time now, const struct body *body) {
    if (!make_room(r)) {
        return MLRC_ERR_MEMORY;
    }
    const struct decoder *d = &r->decoder;
    struct snapshots *s = &r->snapshots;
    struct world *w = &s->world;
    bool timed_out = s->view_clock.started && now - s->heard > d->schema->timeout;
    if (d->ahead > 0 && s->view_clock.started &&
        timeline_stalled(&w->line, mlrc_view_clock_time(&s->view_clock, now))) {
        r->stalls++;
    }
    store_rows(r);
    store_header(s, d);
    for (size_t i = 0; timed_out && i < w->slots.count; i++) {
        w->slots.items[i].track.lingers = false;
    }
    s->heard = now;
    if (body->newest) {
        s->idle = 0;
    }
    if (s->view_clock.started && (timed_out || d->ahead >= TICK_WINDOW)) {
        /* So that the world before the gap is not drawn again. */
        mlrc_view_clock_skip_to(&s->view_clock, now, timeline_time(&w->line, 0));
    }
    set_clocks(r, now, body);
    if (r->on_decoded != NULL) {
        r->on_decoded(r->on_decoded_user, d);
    }
    return MLRC_OK;
}
