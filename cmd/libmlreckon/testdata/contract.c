/* Checks the promises of mlreckon.h for threshold updates: contract MODEL */
#include <math.h>
#include <pthread.h>
#include <stddef.h>

#include "check.h"

SIZE(mlr_config, 112);
SIZE(mlr_vec, 24);
SIZE(mlr_observation, 72);
SIZE(mlr_receiver_options, 32);
SIZE(mlr_budget, 16);
SIZE(mlr_packet, 24);
SIZE(mlr_ack, 24);
SIZE(mlr_delivery, 24);
SIZE(mlr_pose, 40);
SIZE(mlr_advice, 32);

enum { TICK = 100000, CROWD = 300, MTU = MLR_MIN_PACKET, MOST = 64 };

static const mlr_config plain = {.size = sizeof plain, .threshold = 0.5, .tick_us = TICK, .mtu = MTU};

/* A sender with one peer, and that peer's receiver. */
typedef struct {
    mlr_sender sender;
    mlr_peer peer;
    mlr_receiver receiver;
    int64_t now;
} rig;

static rig new_rig(mlr_config config) {
    rig r = {0};
    OK(mlr_sender_new(&config, &r.sender));
    OK(mlr_sender_join(r.sender, &r.peer));
    OK(mlr_receiver_new(NULL, &r.receiver));
    return r;
}

/* Sends what waits, within a budget and through a buffer of the given size. Returns the bytes. */
static int32_t flush(rig *r, int32_t allowance, int32_t buffer_size) {
    uint8_t buffer[MOST * MTU];
    mlr_packet packets[MOST];
    mlr_budget budget = {.peer = r->peer, .bytes = allowance};
    int32_t sent = 0;
    for (int32_t next = 0, count; next < 1;) {
        OK(mlr_sender_packets(r->sender, &budget, 1, &next, buffer, buffer_size, packets, MOST, &count));
        for (mlr_packet *p = packets; p < packets + count; p++) {
            sent += p->size;
            TRUE(p->peer == r->peer && p->size <= MTU && p->offset + p->size <= buffer_size);
            OK(mlr_receiver_apply(r->receiver, r->now, buffer + p->offset, p->size));
            OK(mlr_sender_delivered(r->sender, &(mlr_delivery){r->peer, r->now, p->sequence, {0}}, 1));
        }
    }
    TRUE(budget.bytes == allowance - sent && budget.bytes >= 0);
    return sent;
}

/* Ticks with avatars standing in a row, a unit apart. */
static void tick_crowd(rig *r) {
    mlr_observation crowd[CROWD];
    for (int i = 0; i < CROWD; i++)
        crowd[i] = (mlr_observation){.id = (uint64_t)i, .position.x = i};
    r->now += TICK;
    OK(mlr_sender_tick(r->sender, r->now, crowd, CROWD));
}

static int32_t shown(rig *r) {
    mlr_pose poses[CROWD];
    int32_t count;
    OK(mlr_receiver_poses(r->receiver, r->now, poses, CROWD, &count));
    return count;
}

static void null_pointers(void) {
    rig r = new_rig(plain);
    mlr_handle h = 1;
    mlr_advisor advisor;
    mlr_pose pose;
    mlr_packet packet;
    uint8_t bytes[MTU];
    uint64_t id = 1;
    int32_t n = 0;
    OK(mlr_advisor_new(&plain, &advisor));
    const mlr_status statuses[] = {
        mlr_model_load(NULL, &h), mlr_model_read(NULL, 1, &h), mlr_model_baseline(NULL, &h), mlr_model_baseline("dr", NULL),
        mlr_config_defaults(0, NULL), mlr_sender_new(NULL, &h), mlr_sender_new(&plain, NULL),
        mlr_sender_tick(r.sender, 0, NULL, 1), mlr_sender_remove(r.sender, NULL, 1),
        mlr_sender_updated(r.sender, NULL, 1, &n), mlr_sender_updated(r.sender, &id, 1, NULL),
        mlr_sender_join(r.sender, NULL), mlr_peer_set_relevant(r.peer, NULL, 1), mlr_peer_dashboard(r.peer, NULL),
        mlr_sender_packets(r.sender, NULL, 1, &n, bytes, MTU, &packet, 1, &n),
        mlr_sender_packets(r.sender, NULL, 0, NULL, bytes, MTU, &packet, 1, &n),
        mlr_sender_packets(r.sender, NULL, 0, &n, NULL, MTU, &packet, 1, &n),
        mlr_sender_packets(r.sender, NULL, 0, &n, bytes, MTU, NULL, 1, &n),
        mlr_sender_packets(r.sender, NULL, 0, &n, bytes, MTU, &packet, 1, NULL),
        mlr_sender_acks(r.sender, NULL, 1, NULL, 0), mlr_sender_acks(r.sender, NULL, 0, NULL, 1),
        mlr_sender_delivered(r.sender, NULL, 1),
        mlr_receiver_new(NULL, NULL), mlr_receiver_apply(r.receiver, 0, NULL, 1),
        mlr_receiver_ack(r.receiver, 0, NULL, MTU, &n), mlr_receiver_ack(r.receiver, 0, bytes, MTU, NULL),
        mlr_receiver_poses(r.receiver, 0, NULL, 1, &n), mlr_receiver_poses(r.receiver, 0, &pose, 1, NULL),
        mlr_receiver_pose(r.receiver, 0, 1, NULL, &n), mlr_receiver_pose(r.receiver, 0, 1, &pose, NULL),
        mlr_advisor_new(NULL, &h), mlr_advisor_new(&plain, NULL), mlr_advisor_tick(advisor, 0, NULL, 1),
        mlr_advisor_remove(advisor, NULL, 1), mlr_advisor_velocities(advisor, &id, 1, NULL),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        TRUE(statuses[i] == MLR_ERR_ARGUMENT);
    TRUE(h == 0 && strstr(mlr_last_error(), "is NULL"));
    OK(mlr_sender_tick(r.sender, 0, NULL, 0));
}

static void bad_values(void) {
    rig r = new_rig(plain);
    mlr_handle h;
    mlr_observation pair[] = {{.id = 1, .position.x = NAN}, {.id = 2}};
    FAILS(ARGUMENT, "threshold", mlr_sender_new(&(mlr_config){.size = sizeof plain, .tick_us = TICK}, &h));
    FAILS(ARGUMENT, "negative", mlr_receiver_new(&(mlr_receiver_options){.size = sizeof(mlr_receiver_options), .smoothing_us = -1}, &h));
    FAILS(ARGUMENT, "negative", mlr_sender_tick(r.sender, 0, pair, -1));
    FAILS(ARGUMENT, "now_us", mlr_sender_tick(r.sender, INT64_MAX, NULL, 0));
    FAILS(ARGUMENT, "InterestRadius", mlr_peer_follow(r.peer, 1));
    FAILS(ARGUMENT, "avatar 1", mlr_sender_tick(r.sender, 0, pair, 2));
    FAILS(ARGUMENT, "went back", mlr_sender_tick(r.sender, -1, NULL, 0));
    flush(&r, INT32_MAX, MTU);
    TRUE(shown(&r) == 1);

    const uint8_t junk[] = {1, 2, 3};
    FAILS(PACKET, "wire", mlr_receiver_apply(r.receiver, 0, junk, 3));
    FAILS(PACKET, "acks[0]", mlr_sender_acks(r.sender, &(mlr_ack){r.peer, 0, 0, 3}, 1, junk, 3));
    FAILS(ARGUMENT, "outside", mlr_sender_acks(r.sender, &(mlr_ack){r.peer, 0, INT32_MAX, 3}, 1, junk, 3));
    FAILS(ARGUMENT, "outside", mlr_sender_acks(r.sender, &(mlr_ack){r.peer, 0, -1, 3}, 1, junk, 3));
}

/* A program that was built with an earlier header has shorter structs. */
static void sized_structs(void) {
    mlr_handle h;
    mlr_config config = plain;
    config.mtu = -1;
    FAILS(ARGUMENT, "MTU", mlr_sender_new(&config, &h));
    config.size = offsetof(mlr_config, max_near);
    rig r = new_rig(config);
    OK(mlr_config_defaults(0, &config));
    TRUE(config.size == offsetof(mlr_config, max_near) && config.heartbeat_us > 0 && config.mtu == -1);

    mlr_peer_figures figures = {.size = offsetof(mlr_peer_figures, bytes), .bytes = -1};
    tick_crowd(&r);
    uint8_t buffer[MLR_DEFAULT_MTU];
    mlr_packet packet;
    int32_t next = 0, count;
    OK(mlr_sender_packets(r.sender, &(mlr_budget){r.peer, INT32_MAX, 0}, 1, &next, buffer, sizeof buffer, &packet, 1, &count));
    TRUE(packet.size > MTU); /* the default MTU stands in for the field that is missing */
    OK(mlr_peer_dashboard(r.peer, &figures));
    TRUE(figures.packets == 1 && figures.bytes == -1);

    const uint32_t bad_sizes[] = {0, 4, sizeof config - 1, sizeof config + 8, UINT32_MAX};
    for (size_t i = 0; i < sizeof bad_sizes / sizeof *bad_sizes; i++) {
        config.size = bad_sizes[i];
        FAILS(ARGUMENT, "set size", mlr_sender_new(&config, &h));
        FAILS(ARGUMENT, "set size", mlr_config_defaults(0, &config));
        TRUE(config.heartbeat_us > 0);
    }
}

static void handles(void) {
    rig r = new_rig(plain), other = new_rig(plain);
    mlr_config config = plain;
    mlr_peer left;
    FAILS(HANDLE, "not a handle", mlr_sender_tick(0, 0, NULL, 0));
    FAILS(HANDLE, "not a handle", mlr_free(UINT64_C(1) << 63));
    FAILS(HANDLE, "for a receiver, and a sender is needed", mlr_sender_tick(r.receiver, 0, NULL, 0));
    config.model = r.peer;
    FAILS(HANDLE, "a model is needed", mlr_sender_new(&config, &left));
    OK(mlr_sender_join(r.sender, &left));
    OK(mlr_free(left));
    FAILS(HANDLE, "another sender", mlr_sender_delivered(r.sender, &(mlr_delivery){.peer = other.peer}, 1));

    /* A peer that has left does not hold up the next. */
    mlr_budget budgets[] = {{left, MTU, 0}, {r.peer, MTU, 0}};
    mlr_packet packets[2];
    uint8_t buffer[2 * MTU];
    int32_t next = 0, count;
    tick_crowd(&r);
    FAILS(HANDLE, "budgets[0]", mlr_sender_packets(r.sender, budgets, 2, &next, buffer, 2 * MTU, packets, 2, &count));
    TRUE(next == 2 && count == 1 && packets[0].peer == r.peer);
    next = 3;
    FAILS(ARGUMENT, "next", mlr_sender_packets(r.sender, budgets, 2, &next, buffer, 2 * MTU, packets, 2, &count));

    OK(mlr_free(0));
    OK(mlr_free(r.sender));
    new_rig(plain); /* it must not take over a freed handle */
    FAILS(HANDLE, "freed", mlr_free(r.sender));
    FAILS(HANDLE, "freed", mlr_sender_tick(r.sender, 0, NULL, 0));
    FAILS(HANDLE, "freed", mlr_peer_follow(r.peer, 1));
}

static void short_buffers(void) {
    rig tight = new_rig(plain), poor = new_rig(plain);
    tick_crowd(&tight);
    tick_crowd(&poor);
    mlr_budget budget = {tight.peer, MTU, 0};
    mlr_packet packet;
    mlr_pose poses[2] = {{0}, {.id = 77}};
    uint8_t buffer[MTU];
    int32_t next = 0, n;
    FAILS(SHORT_BUFFER, "must fit", mlr_sender_packets(tight.sender, &budget, 1, &next, buffer, MTU - 1, &packet, 1, &n));
    TRUE(flush(&tight, INT32_MAX, MTU) > 2 * MTU && shown(&tight) == CROWD);
    TRUE(flush(&poor, MTU, MOST * MTU) > 0 && shown(&poor) < CROWD);

    FAILS(SHORT_BUFFER, "needs 300", mlr_receiver_poses(tight.receiver, tight.now, poses, 1, &n));
    TRUE(n == CROWD && poses[1].id == 77);
    FAILS(SHORT_BUFFER, "needs 300", mlr_sender_updated(tight.sender, NULL, 0, &n));
    FAILS(SHORT_BUFFER, "MLR_MAX_ACK", mlr_receiver_ack(tight.receiver, tight.now, buffer, MLR_MAX_ACK - 1, &n));
    OK(mlr_receiver_ack(tight.receiver, tight.now, buffer, MLR_MAX_ACK, &n));
    TRUE(n > 0);
}

static void interest(void) {
    mlr_config config = plain;
    config.interest_radius = 2.5;
    rig r = new_rig(config);
    const uint64_t ids[] = {5, 6};
    OK(mlr_peer_follow(r.peer, 100));
    tick_crowd(&r);
    flush(&r, INT32_MAX, MTU);
    TRUE(shown(&r) == 4);
    OK(mlr_peer_set_relevant(r.peer, ids, 2));
    tick_crowd(&r);
    flush(&r, INT32_MAX, MTU);
    TRUE(shown(&r) == 2);
    OK(mlr_sender_remove(r.sender, ids, 1));
    r.now += TICK;
    OK(mlr_sender_tick(r.sender, r.now, NULL, 0));
    flush(&r, INT32_MAX, MTU);
    TRUE(shown(&r) == 1);

    /* Packets that were reported delivered are not sent again. */
    r.now += 20 * TICK;
    OK(mlr_sender_tick(r.sender, r.now, NULL, 0));
    TRUE(flush(&r, INT32_MAX, MTU) == 0);
}

static void observations(void) {
    mlr_config config = plain;
    config.angle_threshold = 0.01;
    rig r = new_rig(config);
    mlr_observation o = {7, {1, 2, 3}, {4, 0, 0}, 1, MLR_HAS_FACING | MLR_HAS_VELOCITY, 0};
    mlr_pose pose;
    int32_t known;
    OK(mlr_sender_tick(r.sender, 0, &o, 1));
    flush(&r, INT32_MAX, MTU);
    OK(mlr_receiver_pose(r.receiver, 1000000, 7, &pose, &known));
    TRUE(known && pose.position.x == 5 && pose.position.y == 2 && pose.position.z == 3 && fabs(pose.facing - 1) < 0.01);
    OK(mlr_receiver_pose(r.receiver, 0, 8, &pose, &known));
    TRUE(!known);

    mlr_advisor advisor;
    mlr_advice advice[3];
    const uint64_t ids[] = {0, 1, 2};
    mlr_observation pair[] = {{.id = 0}, {.id = 1}};
    OK(mlr_advisor_new(&plain, &advisor));
    OK(mlr_advisor_tick(advisor, 0, pair, 2));
    pair[0].position.y = pair[1].position.y = 1;
    pair[1].flags = MLR_TELEPORTED;
    OK(mlr_advisor_tick(advisor, TICK, pair, 2));
    OK(mlr_advisor_velocities(advisor, ids, 3, advice));
    TRUE(advice[0].known && advice[0].velocity.y == 10 && advice[1].known && advice[1].velocity.y == 0 && !advice[2].known);
    OK(mlr_advisor_remove(advisor, ids, 1));
    OK(mlr_advisor_tick(advisor, 2 * TICK, NULL, 0));
    OK(mlr_advisor_velocities(advisor, ids, 1, advice));
    TRUE(!advice[0].known);
}

static void models(const char *path) {
    static uint8_t bytes[1 << 20];
    FILE *file = fopen(path, "rb");
    TRUE(file != NULL);
    int32_t size = (int32_t)fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    mlr_model model;
    mlr_config config = {.size = sizeof config};
    mlr_advisor advisor;
    FAILS(MODEL, "truncated", mlr_model_read(bytes, size - 1, &model));
    FAILS(MODEL, "no baseline", mlr_model_baseline("path", &model));
    char absent[3000] = {0}; /* longer than any message */
    FAILS(MODEL, "open xxx", mlr_model_load(memset(absent, 'x', sizeof absent - 1), &model));
    OK(mlr_model_read(bytes, size, &model));
    OK(mlr_config_defaults(model, &config));
    TRUE(config.model == model && config.threshold == 0.5 && config.tick_us == TICK && config.mtu == MLR_DEFAULT_MTU);
    OK(mlr_advisor_new(&config, &advisor));

    /* A running sender takes the model, and keeps its client. */
    rig r = new_rig(plain);
    tick_crowd(&r);
    flush(&r, INT32_MAX, MTU);
    OK(mlr_sender_set_model(r.sender, model));
    tick_crowd(&r);
    TRUE(flush(&r, INT32_MAX, MTU) > 0 && shown(&r) == CROWD);

    config.tick_us *= 2;
    FAILS(ARGUMENT, "slower tick", mlr_advisor_new(&config, &advisor));
}

static void *churn(void *shared) {
    const rig *r = shared;
    TRUE(*mlr_last_error() == 0); /* the main thread's errors are its own */
    for (uint64_t i = 0; i < 2000; i++) {
        mlr_peer peer;
        OK(mlr_sender_join(r->sender, &peer));
        OK(mlr_sender_tick(r->sender, 0, &(mlr_observation){.id = i % 50}, 1));
        OK(mlr_peer_set_relevant(peer, &i, 1));
        OK(mlr_free(peer));
    }
    return NULL;
}

static void threads(void) {
    rig r = new_rig(plain);
    pthread_t workers[4];
    FAILS(HANDLE, "not a handle", mlr_free(UINT64_C(1) << 63));
    for (int i = 0; i < 4; i++)
        TRUE(pthread_create(&workers[i], NULL, churn, &r) == 0);
    for (int i = 0; i < 4; i++)
        TRUE(pthread_join(workers[i], NULL) == 0);
}

int main(int argc, char **argv) {
    TRUE(argc == 2 && mlr_abi_version() == MLR_ABI_VERSION);
    null_pointers();
    bad_values();
    sized_structs();
    handles();
    short_buffers();
    interest();
    observations();
    models(argv[1]);
    threads();
    return EXIT_SUCCESS;
}
