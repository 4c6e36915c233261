/* A synthetic match, for the tests of snapshots. */
#include <math.h>

#include "check.h"

enum { TICK = 100000, CROWD = 20, BALL = 3, STRIDE = 4, CLIENTS = 4, ROOM = 16 };

static const mlr_config plain = {.size = sizeof plain, .tick_us = TICK};

#define CLASS(name, fields) {sizeof(mlr_class), 0, name, fields, 0}

static const mlr_class two_classes[] = {
    CLASS("player", "pos=0.01,facing=1,aim=vector:0.5,weapon=discrete"),
    CLASS("ball", "vel=0.5,pos=0.01,rotation=0.1"),
};

typedef struct {
    mlr_sender sender;
    mlr_peer peer;
    mlr_receiver receiver;
    int64_t now;
    int32_t acks;   /* whether it sends any */
    int32_t budget; /* for each tick */
} client;

typedef struct {
    mlr_entity entities[CROWD];
    double values[CROWD][STRIDE];
    int32_t count;
    mlr_view view;
    uint16_t reserved;
} frame;

static mlr_sender new_sender(void) {
    mlr_sender sender;
    OK(mlr_sender_new_snapshots(&plain, two_classes, 2, &sender));
    return sender;
}

static client join(mlr_sender sender, int reliable) {
    client c = {.sender = sender, .acks = !reliable, .budget = INT32_MAX};
    OK((reliable ? mlr_sender_join_reliable : mlr_sender_join)(sender, &c.peer));
    OK(mlr_receiver_new(NULL, &c.receiver));
    return c;
}

/* With two classes, everyone runs along x at five units a second, and one is a
 * ball. With one, they run in circles, as in the play that trained the model. */
static void tick(mlr_sender sender, int64_t now, int classes) {
    frame f = {0};
    for (int i = 0; i < CROWD; i++) {
        f.entities[i] = (mlr_entity){(uint64_t)i, {5e-6 * (double)now, i, 0}, {5, 0, 0}, 1, {0, 0, 0.6, 0.8}, classes > 1 && i == BALL, 0};
        f.values[i][1] = 2.5;
        f.values[i][3] = i;
        if (classes == 1) {
            double heading = 1.5e-6 * (double)now + i;
            f.entities[i].facing = heading;
            f.entities[i].position = (mlr_vec){4 * cos(heading), 4 * sin(heading), 0};
        }
    }
    OK(mlr_sender_tick_entities(sender, now, f.entities, CROWD, f.values[0], STRIDE));
}

static void *deliver(void *argument) {
    const client *c = argument;
    uint8_t buffer[ROOM * MLR_DEFAULT_MTU];
    mlr_packet packets[ROOM];
    mlr_budget budget = {.peer = c->peer, .bytes = c->budget};
    int32_t size;
    for (int32_t next = 0, count; next < 1;) {
        OK(mlr_sender_packets(c->sender, &budget, 1, &next, buffer, sizeof buffer, packets, ROOM, &count));
        for (mlr_packet *p = packets; p < packets + count; p++)
            OK(mlr_receiver_apply(c->receiver, c->now, buffer + p->offset, p->size));
    }
    OK(mlr_receiver_ack(c->receiver, c->now, buffer, MLR_MAX_ACK, &size));
    if (c->acks && size > 0)
        OK(mlr_sender_acks(c->sender, &(mlr_ack){c->peer, c->now, 0, size}, 1, buffer, size));
    return NULL;
}

static void play(client *c, int ticks, int classes) {
    for (int i = 0; i < ticks; i++) {
        c->now += TICK;
        tick(c->sender, c->now, classes);
        deliver(c);
    }
}

static frame draw(const client *c) {
    frame f = {0};
    OK(mlr_receiver_entities(c->receiver, c->now + TICK / 3, &f.view, f.entities, CROWD, f.values[0], STRIDE, &f.count));
    return f;
}
