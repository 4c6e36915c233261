/* Replicates three synthetic runners to two clients with libmlreckon.
 *
 *   replicate [MODEL]
 *
 * Server and clients share this process and its clock. A game puts its own
 * network where the comments say. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "mlreckon.h"

enum { RUNNERS = 3, CLIENTS = 2, TICKS = 1200, MAX_PACKETS = 16 };

static mlr_sender sender;
static mlr_peer peers[CLIENTS];
static mlr_receiver receivers[CLIENTS];

static void check(mlr_status status) {
    if (status != MLR_OK) {
        fprintf(stderr, "mlreckon: %s\n", mlr_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Each runner laps a round track of its own. */
static mlr_vec runner(uint64_t id, int64_t now_us) {
    double radius = 5.0 * (double)(id + 1), angle = 5 * ((double)now_us / 1e6) / radius;
    return (mlr_vec){radius * cos(angle), radius * sin(angle), 0};
}

static void server_tick(int64_t now) {
    mlr_observation observations[RUNNERS];
    for (uint64_t id = 0; id < RUNNERS; id++)
        observations[id] = (mlr_observation){.id = id, .position = runner(id, now)};
    check(mlr_sender_tick(sender, now, observations, RUNNERS));

    mlr_budget budgets[CLIENTS];
    for (int c = 0; c < CLIENTS; c++)
        budgets[c] = (mlr_budget){.peer = peers[c], .bytes = 2 * MLR_DEFAULT_MTU};

    static uint8_t buffer[MAX_PACKETS * MLR_DEFAULT_MTU];
    mlr_packet packets[MAX_PACKETS];
    for (int32_t next = 0, count; next < CLIENTS;) {
        check(mlr_sender_packets(sender, budgets, CLIENTS, &next, buffer, sizeof buffer, packets, MAX_PACKETS, &count));
        for (const mlr_packet *p = packets; p < packets + count; p++)
            for (int c = 0; c < CLIENTS; c++)
                if (p->peer == peers[c]) /* the network, from server to client */
                    check(mlr_receiver_apply(receivers[c], now, buffer + p->offset, p->size));
    }
}

static void return_acks(int64_t now) {
    uint8_t buffer[CLIENTS * MLR_MAX_ACK];
    mlr_ack acks[CLIENTS];
    int32_t count = 0, used = 0, size;
    for (int c = 0; c < CLIENTS; c++) {
        check(mlr_receiver_ack(receivers[c], now, buffer + used, MLR_MAX_ACK, &size));
        if (size > 0) /* the network, from client to server */
            acks[count++] = (mlr_ack){.peer = peers[c], .arrived_us = now, .offset = used, .size = size};
        used += size;
    }
    check(mlr_sender_acks(sender, acks, count, buffer, used));
}

/* Returns the worst error of what a client would draw. */
static double draw(mlr_receiver receiver, int64_t now) {
    mlr_pose poses[RUNNERS];
    int32_t count;
    check(mlr_receiver_poses(receiver, now, poses, RUNNERS, &count));
    double worst = count == RUNNERS ? 0 : INFINITY;
    for (const mlr_pose *p = poses; p < poses + count; p++) {
        mlr_vec truth = runner(p->id, now);
        worst = fmax(worst, hypot(p->position.x - truth.x, p->position.y - truth.y));
    }
    return worst;
}

int main(int argc, char **argv) {
    if (mlr_abi_version() != MLR_ABI_VERSION) {
        fprintf(stderr, "mlreckon.h does not match the library\n");
        return EXIT_FAILURE;
    }
    mlr_model model;
    mlr_config config = {.size = sizeof config};
    check(argc > 1 ? mlr_model_load(argv[1], &model) : mlr_model_baseline("dr", &model));
    check(mlr_config_defaults(model, &config));
    if (config.threshold == 0) { /* an untuned baseline has neither */
        config.threshold = 0.5;
        config.tick_us = 50000;
    }
    check(mlr_sender_new(&config, &sender));
    check(mlr_free(model));
    for (int c = 0; c < CLIENTS; c++) {
        check(mlr_sender_join(sender, &peers[c]));
        check(mlr_receiver_new(NULL, &receivers[c]));
    }

    double worst = 0;
    for (int64_t now = 0; now < TICKS * config.tick_us; now += config.tick_us) {
        server_tick(now);
        return_acks(now);
        for (int c = 0; c < CLIENTS; c++)
            worst = fmax(worst, draw(receivers[c], now));
    }

    mlr_peer_figures figures = {.size = sizeof figures};
    check(mlr_peer_dashboard(peers[0], &figures));
    printf("%" PRId64 " updates for %d samples, worst error %.3f, threshold %g\n",
           figures.updates, RUNNERS * TICKS, worst, config.threshold);

    check(mlr_free(sender));
    for (int c = 0; c < CLIENTS; c++)
        check(mlr_free(receivers[c]));
    return worst <= config.threshold ? EXIT_SUCCESS : EXIT_FAILURE;
}
