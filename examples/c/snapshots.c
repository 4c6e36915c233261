/* Sends snapshots of three synthetic runners to a client, and rewinds to what it drew.
 *
 * Server and client share this process and its clock. A game puts its own
 * network where the comments say. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "mlreckon.h"

enum { RUNNERS = 3, VALUES = 1, TICK = 50000, MAX_PACKETS = 16 };

static mlr_sender sender;
static mlr_peer peer;
static mlr_receiver receiver;

static void check(mlr_status status) {
    if (status != MLR_OK) {
        fprintf(stderr, "mlreckon: %s\n", mlr_last_error());
        exit(EXIT_FAILURE);
    }
}

static void server_tick(int64_t now) {
    mlr_entity runners[RUNNERS];
    double health[RUNNERS];
    for (uint64_t id = 0; id < RUNNERS; id++) {
        double angle = (double)now / 1e6 + (double)id;
        runners[id] = (mlr_entity){.id = id, .position = {5 * cos(angle), 5 * sin(angle), 0}, .facing = angle};
        health[id] = 100 - 10 * (double)id;
    }
    check(mlr_sender_tick_entities(sender, now, runners, RUNNERS, health, VALUES));

    static uint8_t buffer[MAX_PACKETS * MLR_DEFAULT_MTU];
    mlr_packet packets[MAX_PACKETS];
    mlr_budget budget = {.peer = peer, .bytes = 2 * MLR_DEFAULT_MTU};
    for (int32_t next = 0, count; next < 1;) {
        check(mlr_sender_packets(sender, &budget, 1, &next, buffer, sizeof buffer, packets, MAX_PACKETS, &count));
        for (const mlr_packet *p = packets; p < packets + count; p++) /* the network, from server to client */
            check(mlr_receiver_apply(receiver, now, buffer + p->offset, p->size));
    }
}

static void return_ack(int64_t now) {
    uint8_t buffer[MLR_MAX_ACK];
    mlr_ack ack = {.peer = peer, .arrived_us = now};
    check(mlr_receiver_ack(receiver, now, buffer, sizeof buffer, &ack.size));
    if (ack.size > 0) /* the network, from client to server */
        check(mlr_sender_acks(sender, &ack, 1, buffer, ack.size));
}

int main(void) {
    mlr_config config = {.size = sizeof config, .tick_us = TICK};
    mlr_class runner = {.size = sizeof runner, .fields = "pos=0.01,facing=1,health=1"};
    check(mlr_sender_new_snapshots(&config, &runner, 1, &sender));
    check(mlr_sender_join(sender, &peer));
    check(mlr_receiver_new(NULL, &receiver));

    mlr_view view;
    mlr_entity drawn[RUNNERS], target;
    double health[RUNNERS];
    int32_t count;
    for (int64_t now = 0; now < 100 * TICK; now += TICK) {
        server_tick(now);
        return_ack(now);
        check(mlr_receiver_entities(receiver, now, &view, drawn, RUNNERS, health, VALUES, &count));
    }

    /* The client shoots at runner 1, and sends its view with the shot. */
    check(mlr_peer_rewind(peer, &view, &drawn[1].id, 1, &target, health, VALUES, &count));
    printf("drawn at x = %.3f, rewound to x = %.3f with health %g\n", drawn[1].position.x, target.position.x, health[0]);

    check(mlr_free(sender));
    check(mlr_free(receiver));
    return count == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
