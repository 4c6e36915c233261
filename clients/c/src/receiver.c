/* A receiver's start and end, its models and its acks. */
#include "receiver.h"

#include <string.h>

/* How many acks name a model that is added once the connection has started. */
#define ANNOUNCEMENTS 16

mlrc_receiver *mlrc_new(const mlrc_options *options) {
    const mlrc_options defaults = {0, 0, 0, {NULL, NULL, NULL}};
    if (options == NULL) {
        options = &defaults;
    }
    struct heap heap = mlrc_heap_start(options);
    mlrc_receiver *r = (mlrc_receiver *)mlrc_heap_allocate(&heap, 1, sizeof *r);
    if (r == NULL) {
        return NULL;
    }
    r->options = *options;
    r->heap = heap;
    r->decoder.heap = &r->heap;
    r->decoder.schema = &r->streams.schema;
    r->decoder.world = &r->snapshots.world;
    r->decoder.log = &r->snapshots.log;
    r->decoder.shelf = &r->shelf;
    return r;
}

static void reset_snapshots(struct snapshots *s, struct heap *heap) {
    mlrc_parity_release(&s->parity, heap);
    mlrc_waiting_release(&s->waiting, heap);
    mlrc_log_release(&s->log, heap);
    mlrc_world_release(&s->world, heap);
    memset(s, 0, sizeof *s);
}

void mlrc_free(mlrc_receiver *receiver) {
    if (receiver == NULL) {
        return;
    }
    mlrc_decoder_release(&receiver->decoder);
    struct heap heap = receiver->heap;
    reset_snapshots(&receiver->snapshots, &heap);
    mlrc_streams_reset(&receiver->streams, &heap);
    mlrc_shelf_release(&receiver->shelf, &heap);
    mlrc_events_release(&receiver->events, &heap);
    mlrc_heap_release(&heap, receiver, 1, sizeof *receiver);
}

void mlrc_restart(mlrc_receiver *r, struct greeting greeting) {
    if (!r->inbound.started || r->inbound.id != greeting.id) {
        mlrc_streams_reset(&r->streams, &r->heap);
    }
    r->unchecked = greeting.unchecked;
    struct world *w = &r->snapshots.world;
    for (size_t i = 0; i < w->slots.count; i++) {
        mlrc_events_evict(&r->events, &w->slots.items[i]);
    }
    reset_snapshots(&r->snapshots, &r->heap);
}

mlrc_status mlrc_add_model(mlrc_receiver *receiver, const void *file, size_t size, uint32_t *id) {
    uint32_t hash = 0;
    mlrc_status status =
        mlrc_shelf_add_shipped(&receiver->shelf, &receiver->heap, bytes_of(file, size), &hash);
    if (status == MLRC_OK && receiver->inbound.started) {
        receiver->announcements = ANNOUNCEMENTS;
    }
    if (id != NULL) {
        *id = hash;
    }
    return status;
}

size_t mlrc_write_ack(mlrc_receiver *receiver, mlrc_time now, uint8_t ack[MLRC_MAX_ACK]) {
    struct receipt receipt;
    if (!mlrc_inbound_take_receipt(&receiver->inbound, now, &receipt)) {
        return 0;
    }
    /* A sender stops its hellos only once it has had an ack of one, so it then knows of the models.
     */
    bool names_models = receiver->greeted || receiver->announcements > 0;
    if (receiver->announcements > 0) {
        receiver->announcements--;
    }
    struct held_models models = mlrc_shelf_list(&receiver->shelf);
    return mlrc_ack_write(ack, &receipt, names_models ? &models : NULL);
}
