/* Checks the promises of mlreckon.h for axes, owners, events, weights and learning. */
#include "match.h"

SIZE(mlr_event, 128);

static uint8_t message[MLR_MAX_MESSAGE + 1];

static client join_new(mlr_config config, const char *fields) {
    mlr_sender sender;
    OK(mlr_sender_new_snapshots(&config, &(mlr_class)CLASS(NULL, fields), 1, &sender));
    return join(sender, 0);
}

static mlr_peer_figures figures_of(const client *c) {
    mlr_peer_figures figures = {.size = sizeof figures};
    OK(mlr_peer_dashboard(c->peer, &figures));
    return figures;
}

static mlr_event next_event(const client *c) {
    mlr_event event = {.size = sizeof event};
    OK(mlr_receiver_event(c->receiver, c->now, &event, message, MLR_MAX_MESSAGE));
    return event;
}

/* A planar world drops the height, which shows the axis that is up. */
static void axes(void) {
    const struct {
        int64_t axes;
        double y, z, facing;
    } cases[] = {{MLR_Z_UP, 2, 0, -0.283}, {MLR_UNITY, 0, 3, 6}, {MLR_GODOT, 0, 3, -0.283}, {MLR_UNREAL, 2, 0, 6}};
    mlr_config config = plain;
    config.planar = 1;
    for (int i = 0; i < 4; i++) {
        config.axes = (int32_t)cases[i].axes;
        client c = join_new(config, "pos=0.5,facing=0.1");
        OK(mlr_sender_tick_entities(c.sender, 0, &(mlr_entity){.position = {1, 2, 3}, .facing = 6}, 1, NULL, 0));
        deliver(&c);
        c.now += 5 * TICK;
        mlr_entity e = draw(&c).entities[0];
        TRUE(e.position.x == 1 && e.position.y == cases[i].y && e.position.z == cases[i].z && fabs(e.facing - cases[i].facing) < 0.01);
    }
    config.axes = 256;
    FAILS(ARGUMENT, "axes is 256", mlr_sender_new_snapshots(&config, two_classes, 2, &(mlr_sender){0}));
}

static void owners_and_newest(void) {
    client c = join_new(plain, "pos=0.01,aim=vector:0.5,ammo=owner:discrete");
    OK(mlr_peer_own(c.peer, &(uint64_t){7}, 1));
    play(&c, 10, 1);
    frame f = draw(&c);
    for (int i = 0; i < CROWD; i++)
        TRUE(f.entities[i].id == 7 ? f.values[i][3] == 7 : isnan(f.values[i][3]));

    mlr_field fields[3];
    int64_t sent;
    int32_t known;
    OK(mlr_receiver_fields(c.receiver, fields, 3, &known));
    TRUE(!fields[1].owner_only && fields[2].owner_only);
    OK(mlr_receiver_newest(c.receiver, 7, &sent, f.entities, f.values[0], STRIDE, &known));
    TRUE(known && sent == c.now && f.entities[0].id == 7 && fabs(f.entities[0].position.x - 4 * cos(8.5)) < 0.006 && f.values[0][3] == 7);
    FAILS(ARGUMENT, "stride is 3", mlr_receiver_newest(c.receiver, 7, &sent, f.entities, f.values[0], 3, &known));
    OK(mlr_receiver_newest(c.receiver, 99, &sent, f.entities, f.values[0], STRIDE, &known));
    TRUE(!known);
}

static void events(void) {
    client c = join(new_sender(), 0), blind = join(c.sender, 0);
    OK(mlr_peer_set_relevant(blind.peer, NULL, 0));
    play(&c, 5, 2);
    for (int i = 0; i < CROWD; i++) {
        mlr_event e = next_event(&c);
        TRUE(e.kind == MLR_APPEARED && e.time_us == TICK && e.entity.position.x == 0.5 && e.entity.class_index == (e.entity.id == BALL));
    }
    TRUE(next_event(&c).kind == 0);

    OK(mlr_peer_send(c.peer, (const uint8_t *)"hello", 5));
    OK(mlr_sender_broadcast(c.sender, BALL, (const uint8_t *)"pop", 3));
    OK(mlr_sender_remove(c.sender, &(uint64_t){BALL}, 1));
    blind.now = c.now += TICK;
    OK(mlr_sender_tick_entities(c.sender, c.now, NULL, 0, NULL, 0));
    deliver(&c);
    deliver(&blind);
    TRUE(next_event(&c).kind == 0); /* the view has yet to reach them */
    blind.now = c.now += 2 * TICK;
    FAILS(SHORT_BUFFER, "MLR_MAX_MESSAGE", mlr_receiver_event(c.receiver, c.now, &(mlr_event){.size = sizeof(mlr_event)}, message, 100));
    mlr_event e = next_event(&c);
    TRUE(e.kind == MLR_MESSAGE && e.time_us == 6 * TICK && e.message_size == 5 && !memcmp(message, "hello", 5));
    TRUE(next_event(&c).message_size == 3 && !memcmp(message, "pop", 3));
    e = next_event(&c);
    TRUE(e.kind == MLR_WENT && e.entity.id == BALL && e.entity.class_index == 1);
    TRUE(next_event(&c).kind == 0 && next_event(&blind).kind == 0);
}

static void limits_of_messages(void) {
    client c = join(new_sender(), 0);
    FAILS(ARGUMENT, "16384", mlr_peer_send(c.peer, message, MLR_MAX_MESSAGE + 1));
    for (int i = 1; i < MLR_MAX_BACKLOG / MLR_MAX_MESSAGE; i++)
        OK(mlr_peer_send(c.peer, message, MLR_MAX_MESSAGE));
    FAILS(BACKLOG, "", mlr_peer_send(c.peer, message, MLR_MAX_MESSAGE));
    FAILS(BACKLOG, "1 of the peers", mlr_sender_broadcast(c.sender, 0, message, MLR_MAX_MESSAGE));
    TRUE(figures_of(&c).missed_messages == 1);
}

static void capped_delay(void) {
    client c = join(new_sender(), 0);
    mlr_receiver_options options = {.size = sizeof options, .max_view_delay_us = TICK / 2};
    mlr_receiver_figures figures = {.size = sizeof figures};
    OK(mlr_receiver_new(&options, &c.receiver));
    play(&c, 30, 2);
    OK(mlr_receiver_dashboard(c.receiver, c.now, &figures));
    TRUE(figures.view_delay_us == TICK / 2);
}

static void no_checksum(void) {
    mlr_config config = plain;
    config.no_learning = 1;
    client checked = join_new(config, "pos=0.01");
    config.no_checksum = 1;
    client bare = join_new(config, "pos=0.01");
    play(&checked, 50, 1);
    play(&bare, 50, 1);
    TRUE(draw(&bare).count == CROWD && figures_of(&bare).bytes <= figures_of(&checked).bytes - 2 * 45);
}

/* Returns on how many ticks the ball is sent, under a budget that has room for few entities. */
static int ball_updates(double weight) {
    mlr_class classes[] = {two_classes[0], two_classes[1]};
    classes[1].weight = weight;
    mlr_sender sender;
    OK(mlr_sender_new_snapshots(&plain, classes, 2, &sender));
    client c = join(sender, 0);
    play(&c, 5, 2);
    c.budget = 16;
    int updates = 0;
    for (int i = 0; i < 40; i++) {
        frame f;
        int64_t sent;
        play(&c, 1, 2);
        OK(mlr_receiver_newest(c.receiver, BALL, &sent, f.entities, f.values[0], STRIDE, &f.count));
        updates += sent == c.now;
    }
    return updates;
}

static mlr_model model_of(const client *c) {
    mlr_model model;
    OK(mlr_sender_model(c->sender, &model));
    return model;
}

static void learning(void) {
    const char *fields = "pos=0.01,facing=1";
    mlr_config config = plain;
    OK(mlr_learner_new(&config.learner));
    client first = join_new(config, fields);
    TRUE(model_of(&first) == 0);
    play(&first, 600, 1);
    mlr_peer_figures figures = figures_of(&first);
    TRUE(figures.over_delta < 0.9 && figures.model_bytes > 0 && figures.model_bytes < figures.bytes - figures.payload);

    /* A sender that shares the learner starts with its model, and one that does not learn never has one. */
    client second = join_new(config, fields);
    FAILS(ARGUMENT, "same Classes", mlr_sender_new_snapshots(&config, two_classes, 2, &(mlr_sender){0}));
    OK(mlr_free(config.learner));
    FAILS(HANDLE, "a learner that was freed", mlr_sender_new_snapshots(&config, two_classes, 2, &(mlr_sender){0}));
    play(&second, 3, 1);
    TRUE(model_of(&second) != 0);
    config = plain;
    client alone = join_new(config, fields);
    config.no_learning = 1;
    client never = join_new(config, fields);
    play(&alone, 600, 1);
    play(&never, 600, 1);
    TRUE(model_of(&alone) != 0 && model_of(&never) == 0 && figures_of(&never).model_bytes == 0);

    /* The saved model serves the next match. */
    static uint8_t file[1 << 20];
    int32_t size;
    FAILS(SHORT_BUFFER, "needs", mlr_model_write(model_of(&first), NULL, 0, &size));
    OK(mlr_model_write(model_of(&first), file, size, &size));
    OK(mlr_model_read(file, size, &config.model));
    client next = join_new(config, fields);
    play(&next, 100, 1);
    TRUE(figures_of(&next).over_delta < 0.9 && draw(&next).count == CROWD);
}

int main(void) {
    axes();
    owners_and_newest();
    events();
    limits_of_messages();
    capped_delay();
    no_checksum();
    TRUE(ball_updates(100) > 2 * ball_updates(0));
    learning();
    return EXIT_SUCCESS;
}
