/* What a game reads of a receiver in each frame. */
#include "receiver.h"

static mlrc_time view_time(const mlrc_receiver *r, mlrc_time now) {
    const struct snapshots *s = &r->snapshots;
    if (!s->view_clock.started || now - s->heard > r->streams.schema.timeout) {
        return MLRC_NEVER;
    }
    return mlrc_view_clock_time(&s->view_clock, now);
}

mlrc_view mlrc_view_at(const mlrc_receiver *receiver, mlrc_time now) {
    mlrc_view view = {view_time(receiver, now), 0, 0};
    if (view.time != MLRC_NEVER) {
        view.arrived = mlrc_recent_pack(&receiver->snapshots.decoded);
        view.newest = (uint16_t)receiver->snapshots.decoded.newest;
    }
    return view;
}

static uint8_t *put_little_endian(uint8_t *bytes, uint64_t v, size_t size) {
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(v >> 8 * i);
    }
    return bytes + size;
}

void mlrc_write_view(mlrc_view view, uint8_t bytes[MLRC_VIEW_SIZE]) {
    /* The sender counts nanoseconds, so its earliest time is a thousandth of ours. */
    mlrc_time sent = max64(view.time, MLRC_NEVER / 1000);
    uint8_t *next = put_little_endian(bytes, (uint64_t)sent, sizeof sent);
    next = put_little_endian(next, view.newest, sizeof view.newest);
    put_little_endian(next, view.arrived, sizeof view.arrived);
}

static struct moment moment_of(const mlrc_receiver *r, mlrc_view view) {
    struct moment at = {view.time, mlrc_timeline_reached(&r->snapshots.world.line, view.time)};
    return at;
}

static bool draw_slot(const mlrc_receiver *r, const struct slot *slot, struct moment at,
                      mlrc_entity *entity) {
    if (at.time == MLRC_NEVER ||
        !mlrc_track_draw(&slot->track, &r->streams.schema, &r->snapshots.world.line, at, entity)) {
        return false;
    }
    entity->id = slot->id;
    return true;
}

bool mlrc_next_entity(const mlrc_receiver *receiver, mlrc_view view, size_t *cursor,
                      mlrc_entity *entity) {
    const struct world *w = &receiver->snapshots.world;
    struct moment at = moment_of(receiver, view);
    while (*cursor < w->slots.count) {
        const struct slot *slot = &w->slots.items[*cursor];
        *cursor += 1;
        if (draw_slot(receiver, slot, at, entity)) {
            return true;
        }
    }
    return false;
}

bool mlrc_draw(const mlrc_receiver *receiver, mlrc_view view, uint64_t id, mlrc_entity *entity) {
    const struct slot *slot = mlrc_world_find(&receiver->snapshots.world, id);
    return slot != NULL && draw_slot(receiver, slot, moment_of(receiver, view), entity);
}

bool mlrc_newest(const mlrc_receiver *receiver, uint64_t id, mlrc_entity *entity, mlrc_time *time) {
    const struct world *w = &receiver->snapshots.world;
    const struct slot *slot = mlrc_world_find(w, id);
    mlrc_time sent = 0;
    if (slot == NULL ||
        !mlrc_track_draw_newest(&slot->track, &receiver->streams.schema, &w->line, entity, &sent)) {
        return false;
    }
    entity->id = id;
    if (time != NULL) {
        *time = sent;
    }
    return true;
}

bool mlrc_next_event(mlrc_receiver *receiver, mlrc_view view, mlrc_event *event) {
    return mlrc_events_next(&receiver->events, &receiver->snapshots.world, &receiver->streams,
                            view.time, event);
}

const mlrc_class *mlrc_classes(const mlrc_receiver *receiver, size_t *count) {
    *count = receiver->streams.schema.class_count;
    return receiver->streams.schema.classes;
}

mlrc_time mlrc_sender_time(const mlrc_receiver *receiver, mlrc_time now) {
    const struct snapshots *s = &receiver->snapshots;
    if (s->sender_clock.paused) {
        return timeline_time(&s->world.line, 0);
    }
    return mlrc_sender_clock_arriving(&s->sender_clock, now) + s->sender_clock.delay;
}

mlrc_stats mlrc_stats_at(const mlrc_receiver *receiver, mlrc_time now) {
    const struct snapshots *s = &receiver->snapshots;
    mlrc_stats stats = {0, 0, 0, 0, 0, 0, 0, 0, 0, false};
    stats.packets = receiver->packets;
    stats.bytes = receiver->bytes;
    stats.round_trip = 2 * s->sender_clock.delay;
    stats.loss = mlrc_inbound_loss(&receiver->inbound);
    stats.over_delta = (double)s->over_delta / SAVING_UNIT;
    stats.memory = receiver->heap.used;
    stats.stalls = receiver->stalls;
    mlrc_time drawn = view_time(receiver, now);
    if (drawn == MLRC_NEVER) {
        return stats;
    }
    const struct timeline *line = &s->world.line;
    stats.view_delay = max64(mlrc_sender_time(receiver, now) - drawn, 0);
    stats.stalled = timeline_stalled(line, drawn);
    for (uint64_t rest = line->known & ~mlrc_timeline_reached(line, drawn); rest != 0;
         rest = without_lowest_bit(rest)) {
        stats.backlog++;
    }
    return stats;
}
