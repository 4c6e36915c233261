/* Checks the promises of mlreckon.h for snapshots: snapshots ENTROPY_MODEL NEW_FILE */
#include <pthread.h>

#include "match.h"

SIZE(mlr_field, 168);
SIZE(mlr_quaternion, 32);
SIZE(mlr_entity, 104);
SIZE(mlr_view, 18);
SIZE(mlr_peer_figures, 80);
SIZE(mlr_receiver_figures, 72);

static void fields_and_rewinding(void) {
    client c = join(new_sender(), 0);
    TRUE(draw(&c).count == 0);
    play(&c, 30, 2);
    frame f = draw(&c), again = {0};
    const mlr_entity *player = &f.entities[7], *ball = &f.entities[BALL];
    int64_t shown;
    memcpy(&shown, f.view.bytes, sizeof shown);
    TRUE(f.count == CROWD && player->id == 7 && fabs(player->position.x - 5e-6 * (double)shown) < 0.01 && player->position.y == 7);
    TRUE(player->class_index == 0 && fabs(player->facing - 1) < 0.01 && f.values[7][1] == 2.5 && f.values[7][3] == 7);
    TRUE(ball->class_index == 1 && ball->velocity.x == 5 && isnan(ball->facing) && fabs(ball->rotation.z - 0.6) < 0.001);

    const uint64_t ids[] = {99, 7};
    play(&c, 5, 2);
    OK(mlr_peer_rewind(c.peer, &f.view, ids, 2, again.entities, again.values[0], STRIDE, &again.count));
    TRUE(again.count == 1 && !memcmp(again.entities, player, sizeof *player) && !memcmp(again.values, f.values[7], sizeof *f.values));

    mlr_field fields[7];
    int32_t count;
    FAILS(SHORT_BUFFER, "needs 7", mlr_receiver_fields(c.receiver, fields, 6, &count));
    OK(mlr_receiver_fields(c.receiver, fields, count, &count));
    TRUE(!strcmp(fields[3].name, "weapon") && fields[3].kind == MLR_DISCRETE && fields[3].value == 3 && fields[2].kind == MLR_VECTOR);
    TRUE(!strcmp(fields[6].class_name, "ball") && fields[6].class_index == 1 && fields[6].kind == MLR_ROTATION && fields[6].value == -1);
    TRUE(fields[1].kind == MLR_ANGLE && fields[6].step == 0.1);
}

static void bad_arguments(void) {
    client c = join(new_sender(), 0);
    mlr_handle h;
    frame f = {.entities = {{.class_index = 2}}};
    FAILS(ARGUMENT, "classes[0]: field \"pos\"", mlr_sender_new_snapshots(&plain, &(mlr_class)CLASS(NULL, "pos"), 1, &h));
    FAILS(ARGUMENT, "is NULL", mlr_sender_new_snapshots(&plain, &(mlr_class)CLASS(NULL, NULL), 1, &h));
    mlr_class pair[] = {two_classes[0], CLASS(NULL, "pos=1")};
    FAILS(ARGUMENT, "name is NULL", mlr_sender_new_snapshots(&plain, pair, 2, &h));
    pair[1].size -= 8;
    FAILS(ARGUMENT, "classes[1] has another size", mlr_sender_new_snapshots(&plain, pair, 2, &h));
    FAILS(ARGUMENT, "classes is NULL", mlr_sender_new_snapshots(&plain, NULL, 1, &h));
    FAILS(ARGUMENT, "class_count", mlr_sender_new_snapshots(&plain, NULL, 0, &h));
    FAILS(ARGUMENT, "class", mlr_sender_tick_entities(c.sender, 0, f.entities, 1, NULL, 0));
    FAILS(ARGUMENT, "take 4 values, not 3", mlr_sender_tick_entities(c.sender, 0, f.entities + 1, 1, f.values[0], 3));
    FAILS(ARGUMENT, "values is NULL", mlr_sender_tick_entities(c.sender, 0, f.entities, 1, NULL, 1));
    FAILS(ARGUMENT, "stride", mlr_sender_tick_entities(c.sender, 0, f.entities, 2, f.values[0], INT32_MAX));
    FAILS(ARGUMENT, "negative", mlr_peer_set_round_trip(c.peer, -1));
    FAILS(ARGUMENT, "view is NULL", mlr_peer_rewind(c.peer, NULL, NULL, 0, NULL, NULL, 0, &f.count));
    FAILS(MODEL, "entropy model", mlr_receiver_add_model(c.receiver, f.view.bytes, 18, &(uint32_t){0}));
    play(&c, 10, 2);
    FAILS(ARGUMENT, "stride is 3", mlr_receiver_entities(c.receiver, c.now, &f.view, f.entities, CROWD, f.values[0], 3, &f.count));
    FAILS(SHORT_BUFFER, "needs 20", mlr_receiver_entities(c.receiver, c.now, &f.view, NULL, 0, NULL, STRIDE, &f.count));
    OK(mlr_model_baseline("dr", &h));
    FAILS(MODEL, "threshold updates", mlr_sender_set_model(c.sender, h));
}

static void dashboards(void) {
    client c = join(new_sender(), 1);
    mlr_peer_figures sent = {.size = sizeof sent};
    mlr_receiver_figures received = {.size = sizeof received};
    mlr_receiver_options options = {.size = sizeof options, .view_delay_us = 3 * TICK};
    OK(mlr_receiver_new(&options, &c.receiver));
    OK(mlr_peer_set_round_trip(c.peer, 40000));
    play(&c, 30, 2);
    OK(mlr_peer_dashboard(c.peer, &sent));
    OK(mlr_receiver_dashboard(c.receiver, c.now, &received));
    TRUE(sent.round_trip_us == 40000 && sent.loss == 0 && sent.backlog == 0 && sent.over_delta == 1);
    TRUE(received.packets == sent.packets && received.bytes == sent.bytes && received.round_trip_us == 40000);
    TRUE(received.view_delay_us == 3 * TICK + 20000 && received.backlog == 3 && !received.stalled);
    OK(mlr_receiver_dashboard(c.receiver, c.now + 10 * TICK, &received));
    TRUE(received.stalled);
}

static double over_delta(const client *c) {
    mlr_peer_figures figures = {.size = sizeof figures};
    OK(mlr_peer_dashboard(c->peer, &figures));
    TRUE(draw(c).count == CROWD);
    return figures.over_delta;
}

static void entropy(const char *path) {
    static uint8_t file[1 << 20];
    mlr_model model;
    mlr_config config = {.size = sizeof config};
    mlr_sender sender;
    mlr_peer_figures streamed = {.size = sizeof streamed}, shipped = {.size = sizeof shipped};
    int32_t size, count;
    uint32_t id;
    OK(mlr_model_load(path, &model));
    FAILS(SHORT_BUFFER, "needs 2", mlr_model_fields(model, NULL, 0, &count));
    FAILS(MODEL, "other fields", mlr_sender_set_model(new_sender(), model));

    /* A running sender takes the model, and sends it to its client. */
    OK(mlr_sender_new_snapshots(&plain, &(mlr_class)CLASS(NULL, "pos=0.01,facing=1"), 1, &sender));
    client c = join(sender, 0);
    play(&c, 10, 1);
    TRUE(over_delta(&c) == 1);
    OK(mlr_sender_set_model(sender, model));
    play(&c, 100, 1);
    TRUE(over_delta(&c) < 1);
    OK(mlr_peer_dashboard(c.peer, &streamed));

    /* A sender takes its classes from the model, and this client already has it. */
    OK(mlr_config_defaults(model, &config));
    OK(mlr_sender_new(&config, &sender));
    c = join(sender, 1);
    FAILS(SHORT_BUFFER, "needs", mlr_model_client_file(model, NULL, 0, &size));
    OK(mlr_model_client_file(model, file, size, &size));
    OK(mlr_receiver_add_model(c.receiver, file, size, &id));
    OK(mlr_peer_set_client_model(c.peer, id));
    play(&c, 20, 1);
    OK(mlr_peer_dashboard(c.peer, &shipped));
    TRUE(over_delta(&c) < 1 && shipped.bytes - shipped.payload < size && streamed.bytes - streamed.payload > size);
}

static void recording(const char *path) {
    client c = join(new_sender(), 0);
    mlr_recorder recorder, second;
    int64_t dropped;
    OK(mlr_sender_record(c.sender, path, &recorder));
    play(&c, 5, 2);
    FAILS(FILE, "exists", mlr_sender_record(c.sender, path, &second));
    play(&c, 5, 2);
    OK(mlr_free(c.sender));
    OK(mlr_recorder_dropped(recorder, &dropped));
    TRUE(dropped == 0);
    OK(mlr_free(recorder));
    FAILS(HANDLE, "a recorder that was freed", mlr_free(recorder));
}

static void threads(void) {
    mlr_sender sender = new_sender();
    client clients[CLIENTS];
    pthread_t workers[CLIENTS];
    for (int i = 0; i < CLIENTS; i++)
        clients[i] = join(sender, i % 2);
    for (int64_t now = 0; now < 100 * TICK; now += TICK) {
        tick(sender, now, 2);
        for (int i = 0; i < CLIENTS; i++) {
            clients[i].now = now;
            TRUE(pthread_create(&workers[i], NULL, deliver, &clients[i]) == 0);
        }
        for (int i = 0; i < CLIENTS; i++)
            TRUE(pthread_join(workers[i], NULL) == 0);
    }
    for (int i = 0; i < CLIENTS; i++) {
        frame f = draw(&clients[i]);
        TRUE(f.count == CROWD && fabs(f.entities[0].position.x - 49) < 0.5);
    }
}

int main(int argc, char **argv) {
    TRUE(argc == 3);
    fields_and_rewinding();
    bad_arguments();
    dashboards();
    entropy(argv[1]);
    recording(argv[2]);
    threads();
    return EXIT_SUCCESS;
}
