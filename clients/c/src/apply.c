/* Takes a packet through its steps. */
#include "receiver.h"

/* Leaves room in the window for the ticks on either side of the view. */
#define MAX_FIXED_DELAY_TICKS 60

/* So many packets that come to nothing, for far longer
 * than a repair takes, show that no repair is coming. */
#define ENOUGH_IDLE 8
#define PATIENCE_TICKS 24
#define SHORTEST_PATIENCE SECOND
#define LONGEST_PATIENCE (3 * SECOND)

/* What became of a try to decode a body. */
struct outcome {
    enum prospect prospect; /* if it is BODY_READY and there is no error, the body was applied */
    mlrc_status error;
};

/* The receiver and the time, for the callbacks. */
struct arrival {
    mlrc_receiver *receiver;
    mlrc_time now;
};

/* Returns how long a sender may need to notice that its chain
 * has broken, and to start another, even if that breaks too. */
static mlrc_time patience(const mlrc_receiver *r) {
    mlrc_time wait =
        schema_ticks(&r->streams.schema, PATIENCE_TICKS); /* 0 until there is a schema */
    mlrc_time round_trip = 2 * r->snapshots.sender_clock.delay;
    return min64(max64(wait, SHORTEST_PATIENCE), LONGEST_PATIENCE) + round_trip;
}

/* Counts a packet that came late or could not be decoded. After
 * one with a damaged number, all are late for a long time. */
static void note_idle(mlrc_receiver *r, mlrc_time now) {
    struct snapshots *s = &r->snapshots;
    if (s->idle == 0) {
        s->idle_since = now;
    }
    s->idle++;
    if (s->idle >= ENOUGH_IDLE && now - s->idle_since > patience(r)) {
        s->out_of_step = MLRC_ERR_NO_BASE;
    }
}

/* Applies a body if it can. One that passed its checksum and makes no sense
 * shows that an earlier one was damaged, so the receiver is then out of step. */
static struct outcome decode(mlrc_receiver *r, mlrc_time now, struct body *body) {
    struct outcome outcome = {BODY_READY, MLRC_OK};
    if (r->streams.schema.class_count == 0) {
        outcome.prospect = BODY_WAITS;
        return outcome;
    }
    if (log_find(&r->snapshots.log, body->seq) != NULL) { /* it was rebuilt before it came */
        return outcome;
    }
    outcome.prospect = mlrc_decoder_start(&r->decoder, body);
    if (outcome.prospect == BODY_WAITS || outcome.prospect == BODY_TOO_LATE) {
        return outcome;
    }
    outcome.error =
        outcome.prospect == BODY_READY ? mlrc_decoder_finish(&r->decoder) : MLRC_ERR_MALFORMED;
    if (outcome.error == MLRC_OK) {
        outcome.error = mlrc_commit(r, now, body);
    } else if (outcome.error != MLRC_ERR_MEMORY) {
        r->snapshots.out_of_step = MLRC_ERR_NO_BASE;
    }
    return outcome;
}

/* The sender counts on a body that was rebuilt or has waited.
 * If there is no memory for one, it must start again. */
static void keep_rebuilt(void *user, sequence seq, struct bytes bytes) {
    const struct arrival *arrival = (const struct arrival *)user;
    mlrc_receiver *r = arrival->receiver;
    struct body body = {seq, bytes, 0, arrival->now, 0, false, false, 0};
    if (!mlrc_waiting_add(&r->snapshots.waiting, &r->heap, &body)) {
        r->snapshots.out_of_step = MLRC_ERR_MEMORY;
    }
}

/* Decodes a body that no longer has to wait, and drops one that never
 * will be decoded. A failure shows as the error of the next packet. */
static bool still_waits(void *user, struct body *body) {
    const struct arrival *arrival = (const struct arrival *)user;
    mlrc_receiver *r = arrival->receiver;
    struct snapshots *s = &r->snapshots;
    if (s->out_of_step != MLRC_OK || body->seq <= r->inbound.arrived.newest - PACKET_WINDOW) {
        return false;
    }
    if (body->blocked && log_find(&s->log, body->needs) == NULL) {
        return true;
    }
    struct outcome outcome = decode(r, arrival->now, body);
    if (outcome.error == MLRC_ERR_MEMORY) {
        s->out_of_step = MLRC_ERR_MEMORY;
    }
    return outcome.prospect == BODY_WAITS;
}

static mlrc_status take_lanes(mlrc_receiver *r, struct bytes lanes) {
    const struct schema *s = &r->streams.schema;
    mlrc_status status = mlrc_streams_take(&r->streams, &r->heap, &r->shelf, lanes);
    if (status == MLRC_OK && s->class_count > 0 &&
        r->options.view_delay > schema_ticks(s, MAX_FIXED_DELAY_TICKS) + MILLISECOND) {
        return MLRC_ERR_VIEW_DELAY;
    }
    return status;
}

/* Takes in a packet that has not come before. One that gives
 * an error is not acknowledged, so it is as if lost. */
static mlrc_status take_new(mlrc_receiver *r, mlrc_time now, const struct envelope *e,
                            struct placement place) {
    struct snapshots *s = &r->snapshots;
    mlrc_status status = take_lanes(r, e->lanes);
    if (status != MLRC_OK) {
        return status;
    }
    if (!mlrc_parity_reserve(&s->parity, &r->heap, &e->protection)) {
        return MLRC_ERR_MEMORY;
    }
    bool newest = place.standing != STANDING_LATE;
    struct body body = {place.seq, e->body, e->lead, now, r->inbound.arrived.newest,
                        newest,    false,   0};
    struct outcome outcome = decode(r, now, &body);
    if (outcome.error != MLRC_OK) {
        return outcome.error;
    }
    if (outcome.prospect == BODY_WAITS && !mlrc_waiting_add(&s->waiting, &r->heap, &body)) {
        return MLRC_ERR_MEMORY;
    }
    if (outcome.prospect != BODY_READY || !newest) {
        note_idle(r, now);
    }
    if (outcome.prospect == BODY_TOO_LATE) {
        return MLRC_OK;
    }
    if (newest) {
        r->greeted = e->hello;
    }
    mlrc_inbound_arrive(&r->inbound, now, e->id, place);

    struct arrival arrival = {r, now};
    struct rebuilt_listener listener = {keep_rebuilt, &arrival};
    mlrc_parity_add(&s->parity, place.seq, &e->protection, listener);
    mlrc_waiting_sift(&s->waiting, still_waits,
                      &arrival); /* a body builds only on earlier ones, so once is enough */
    return MLRC_OK;
}

/* Starts the connection from a hello, or starts it again. */
static mlrc_status take_first(mlrc_receiver *r, mlrc_time now, const struct envelope *hello) {
    struct placement first = {hello->number, STANDING_FIRST};
    struct greeting greeting = {hello->id, hello->unchecked};
    mlrc_restart(r, greeting);
    mlrc_status status = take_new(r, now, hello, first);
    if (status == MLRC_ERR_MEMORY) { /* so that no ack names the packets that were just forgotten */
        r->snapshots.out_of_step = status;
    }
    return status;
}

static mlrc_status take_opened(mlrc_receiver *r, mlrc_time now, const struct envelope *e) {
    struct snapshots *s = &r->snapshots;
    struct placement place = mlrc_inbound_place(&r->inbound, now, e);
    if (place.standing == STANDING_FOREIGN) {
        return MLRC_ERR_OTHER_CONNECTION;
    }
    if (s->out_of_step != MLRC_OK && !e->hello) {
        return s->out_of_step;
    }
    if (s->out_of_step != MLRC_OK || place.standing == STANDING_FIRST) {
        return take_first(r, now, e);
    }
    if (place.standing == STANDING_NEWEST || place.standing == STANDING_LATE) {
        return take_new(r, now, e, place);
    }
    note_idle(r, now);
    if (place.standing == STANDING_REPEATED) {
        mlrc_inbound_arrive(&r->inbound, now, e->id, place);
    }
    return MLRC_OK;
}

mlrc_status mlrc_apply(mlrc_receiver *receiver, mlrc_time now, const void *packet, size_t size) {
    struct envelope e;
    struct greeting greeting = {receiver->inbound.id, receiver->unchecked};
    mlrc_status status = mlrc_envelope_open(&e, bytes_of(packet, size),
                                            receiver->inbound.started ? &greeting : NULL);
    if (status == MLRC_OK) {
        status = take_opened(receiver, now, &e);
    }
    if (status == MLRC_OK) {
        receiver->packets++;
        receiver->bytes += (int64_t)size;
    }
    return status;
}
