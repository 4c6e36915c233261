/* What the golden connections do not show. */
#include <string.h>

#include "../src/payload.h"
#include "check.h"
#include "counting.h"
#include "sender.h"
#include "tests.h"

#define CONNECTION_ID 7

static struct packet packet;

static struct bytes no_messages(void) { return bytes_of(NULL, 0); }

static mlrc_status deliver(mlrc_receiver *r, uint32_t tick) {
    return mlrc_apply(r, tick * PERIOD, packet.bytes, packet.size);
}

static mlrc_status greet(mlrc_receiver *r, uint16_t id, uint32_t tick, uint32_t entities) {
    struct schema_file schema = schema_with("pos", MLRC_VECTOR);
    struct snapshot snapshot = {tick, entities, 0};
    write_hello(&packet, id, bytes_of(schema.bytes, schema.size), snapshot);
    return deliver(r, tick);
}

static mlrc_status greet_with(mlrc_receiver *r, struct schema_file schema) {
    struct snapshot snapshot = {1, 1, 0};
    write_hello(&packet, CONNECTION_ID, bytes_of(schema.bytes, schema.size), snapshot);
    return deliver(r, 1);
}

static mlrc_status send_whole(mlrc_receiver *r, uint32_t tick, uint32_t entities,
                              uint64_t first_id) {
    struct snapshot snapshot = {tick, entities, first_id};
    write_packet(&packet, snapshot, 0, no_messages());
    return deliver(r, tick);
}

static mlrc_receiver *connect_with(const mlrc_options *options, uint32_t entities) {
    mlrc_receiver *r = mlrc_new(options);
    CHECK(r != NULL && greet(r, CONNECTION_ID, 1, entities) == MLRC_OK);
    return r;
}

static mlrc_view view_of(uint32_t tick) {
    mlrc_view view = {tick * PERIOD, 0, 0};
    return view;
}

static size_t count_entities(const mlrc_receiver *r, mlrc_view view) {
    size_t count = 0;
    mlrc_entity e;
    for (size_t cursor = 0; mlrc_next_entity(r, view, &cursor, &e);) {
        CHECK(fabs(e.pos.x - 0.5) < 1e-9);
        count++;
    }
    return count;
}

static size_t count_events(mlrc_receiver *r, mlrc_view view, mlrc_event_kind kind) {
    size_t count = 0;
    mlrc_event event;
    while (mlrc_next_event(r, view, &event)) {
        count += event.kind == kind;
    }
    return count;
}

static void shows_nothing_at_first(void) {
    mlrc_receiver *r = mlrc_new(NULL);
    mlrc_entity e;
    uint8_t ack[MLRC_MAX_ACK];
    size_t classes = 1;
    mlrc_classes(r, &classes);
    CHECK(classes == 0 && mlrc_view_at(r, 0).time == MLRC_NEVER && mlrc_write_ack(r, 0, ack) == 0);
    CHECK(!mlrc_draw(r, view_of(1), 0, &e) && !mlrc_newest(r, 0, &e, NULL));
    CHECK(count_entities(r, view_of(1)) == 0 && count_events(r, view_of(1), MLRC_APPEARED) == 0);
    mlrc_free(r);
    mlrc_free(NULL);
}

static void gives_the_classes(void) {
    mlrc_receiver *r = mlrc_new(NULL);
    struct schema_file schema = schema_with("aim", MLRC_VECTOR);
    struct snapshot snapshot = {1, 1, 9};
    write_hello(&packet, CONNECTION_ID, bytes_of(schema.bytes, schema.size), snapshot);
    CHECK(deliver(r, 1) == MLRC_OK);
    size_t count = 0;
    const mlrc_class *classes = mlrc_classes(r, &count);
    CHECK(count == 1 && classes->name[0] == '\0' && classes->field_count == 1);
    const mlrc_field *aim = classes->fields;
    CHECK(strcmp(aim->name, "aim") == 0 && aim->kind == MLRC_VECTOR && !aim->owner_only);
    mlrc_entity e;
    CHECK(mlrc_newest(r, 9, &e, NULL) && e.value_count == 3 && isnan(e.facing));
    CHECK(fabs(e.values[aim->first_value] - aim->step) < 1e-9);
    mlrc_free(r);
}

static void says_why_it_refuses(void) {
    mlrc_receiver *r = mlrc_new(NULL);
    CHECK(mlrc_apply(r, 0, NULL, 0) == MLRC_ERR_MALFORMED);
    CHECK(mlrc_apply(r, 0, "\x01\x00\x02 of format 2", 15) == MLRC_ERR_VERSION);
    CHECK(send_whole(r, 1, 1, 0) == MLRC_ERR_NO_FORMAT);

    CHECK(greet_with(r, schema_with("pos", MLRC_SCALAR)) == MLRC_ERR_BAD_SCHEMA);

    CHECK(greet(r, CONNECTION_ID, 1, 1) == MLRC_OK);
    packet.bytes[packet.size / 2] ^= 1;
    CHECK(deliver(r, 1) == MLRC_ERR_MALFORMED);
    CHECK(greet(r, CONNECTION_ID + 1, 2, 1) == MLRC_ERR_OTHER_CONNECTION);
    CHECK(mlrc_stats_at(r, 0).packets == 1 && count_entities(r, view_of(1)) == 1);
    mlrc_free(r);

    mlrc_options too_long = {61 * PERIOD, 0, 0, {NULL, NULL, NULL}};
    r = mlrc_new(&too_long);
    CHECK(greet(r, CONNECTION_ID, 1, 1) == MLRC_ERR_VIEW_DELAY);
    mlrc_free(r);
}

static void starts_a_spawn_from_its_origin(void) {
    mlrc_receiver *r = connect_with(NULL, 1);
    mlrc_entity e;
    write_spawn(&packet, 3, true, 1, 0);
    CHECK(deliver(r, 3) == MLRC_OK);
    CHECK(count_entities(r, view_of(3)) == 2 && mlrc_newest(r, 1, &e, NULL));
    mlrc_free(r);
}

static void takes_an_origin_that_has_gone_since_the_base(void) {
    mlrc_receiver *r = connect_with(NULL, 2);
    mlrc_entity e;
    CHECK(send_whole(r, 2, 1, 0) == MLRC_OK); /* which empties slot 1 */
    write_spawn(&packet, 3, true, 2, 1);
    CHECK(deliver(r, 3) == MLRC_OK);
    CHECK(count_entities(r, view_of(3)) == 2 && mlrc_newest(r, 2, &e, NULL));
    mlrc_free(r);
}

static void refuses_a_bad_origin(void) {
    const struct {
        mlrc_field_kind kind;
        bool has_base;
        uint32_t origin;
    } cases[] = {
        {MLRC_VECTOR, false, 0},            /* no base carried it */
        {MLRC_VECTOR, true, 1},             /* past the last slot */
        {MLRC_VECTOR, true, MAX_SLOTS + 1}, /* past the limit */
        {MLRC_SCALAR, true, 0},             /* for a field that is no vector */
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        mlrc_receiver *r = mlrc_new(NULL);
        CHECK(greet_with(r, schema_with("aim", (int)cases[i].kind)) == MLRC_OK);
        write_spawn(&packet, 3, cases[i].has_base, 1, cases[i].origin);
        CHECK(deliver(r, 3) == MLRC_ERR_MALFORMED);
        mlrc_free(r);
    }
}

static void follows_a_new_connection_that_keeps_greeting(void) {
    mlrc_receiver *r = connect_with(NULL, 3);
    CHECK(count_events(r, view_of(1), MLRC_APPEARED) == 3);
    uint32_t tick = 2;
    while (greet(r, CONNECTION_ID + 1, tick, 1) == MLRC_ERR_OTHER_CONNECTION) {
        tick++;
    }
    CHECK(tick == 2 + SECOND / PERIOD);
    CHECK(count_events(r, view_of(tick), MLRC_WENT) == 3 && count_entities(r, view_of(tick)) == 1);
    mlrc_free(r);
}

/* Returns the ID of the one model that the next ack names, or 0 if it names none. */
static uint32_t model_in_ack(mlrc_receiver *r) {
    uint8_t ack[MLRC_MAX_ACK];
    struct bit_reader bits = bits_start(bytes_of(ack, mlrc_write_ack(r, 0, ack)), 16);
    mlrc_bits_number(&bits, 4, UINT8_MAX); /* how long it was held */
    if (!bits_flag(&bits)) {
        return 0;
    }
    CHECK(!bits_flag(&bits) && mlrc_bits_number(&bits, 0, 1) == 1);
    return bits_read(&bits, 32);
}

static void tells_the_sender_of_its_model(void) {
    const uint8_t no_classes[] = {1, 0};
    mlrc_receiver *r = mlrc_new(NULL);
    uint32_t id = 0;
    CHECK(mlrc_add_model(r, no_classes, sizeof no_classes, &id) == MLRC_OK);
    CHECK(greet(r, CONNECTION_ID, 1, 1) == MLRC_OK && model_in_ack(r) == id);
    CHECK(send_whole(r, 2, 1, 0) == MLRC_OK && model_in_ack(r) == 0);
    CHECK(mlrc_add_model(r, no_classes, sizeof no_classes, &id) == MLRC_OK);
    for (uint32_t i = 0; i < 20; i++) {
        CHECK(send_whole(r, 3 + i, 1, 0) == MLRC_OK && model_in_ack(r) == (i < 16 ? id : 0));
    }
    mlrc_free(r);
}

static void lowers_the_delay_after_a_bad_spell(void) {
    mlrc_receiver *r = connect_with(NULL, 1);
    uint32_t tick = 1;
    while (tick < 200) {
        tick += 4; /* three of every four are lost */
        CHECK(send_whole(r, tick, 1, 0) == MLRC_OK);
    }
    CHECK(mlrc_stats_at(r, tick * PERIOD).view_delay >= 4 * PERIOD);
    CHECK(mlrc_stats_at(r, tick * PERIOD).loss > 0.7);
    while (tick < 300) {
        tick++;
        CHECK(send_whole(r, tick, 1, 0) == MLRC_OK);
    }
    CHECK(mlrc_stats_at(r, tick * PERIOD).view_delay < 3 * PERIOD / 2);
    mlrc_free(r);
}

static void never_shows_the_world_from_before_a_timeout(void) {
    const uint32_t back = 2 * TIMEOUT / PERIOD;
    mlrc_receiver *r = connect_with(NULL, 3);
    CHECK(mlrc_view_at(r, back * PERIOD).time == MLRC_NEVER);
    CHECK(send_whole(r, back, 1, 0) == MLRC_OK);
    for (mlrc_time now = back * PERIOD; now < (back + 4) * PERIOD; now += MILLISECOND) {
        CHECK(count_entities(r, mlrc_view_at(r, now)) == 1);
    }
    mlrc_free(r);
}

static void keeps_the_events_that_are_left(void) {
    const uint32_t entities = 100;
    mlrc_receiver *r = connect_with(NULL, entities);
    mlrc_event event;
    CHECK(mlrc_next_event(r, view_of(1), &event) && event.kind == MLRC_APPEARED && event.id == 0);
    CHECK(send_whole(r, 2, entities, entities) == MLRC_OK); /* every slot changes hands */
    for (uint64_t i = 1; i < 3 * (uint64_t)entities; i++) {
        bool goes = i / entities == 1;
        CHECK(mlrc_next_event(r, view_of(2), &event));
        CHECK(event.kind == (goes ? MLRC_WENT : MLRC_APPEARED));
        CHECK(event.id == (i < entities ? i : i - entities));
    }
    CHECK(!mlrc_next_event(r, view_of(2), &event));
    mlrc_free(r);
}

static void refuses_messages_while_too_many_are_unread(void) {
    static uint8_t message[16 << 10] = {0xfd, 0x7f}; /* its size, less these and its time */
    mlrc_receiver *r = connect_with(NULL, 1);
    struct snapshot snapshot = {1, 0, 0};
    size_t taken = 0;
    for (mlrc_status status = MLRC_OK; status != MLRC_ERR_UNREAD; taken += status == MLRC_OK) {
        snapshot.tick++;
        write_packet(&packet, snapshot, (uint32_t)(taken * sizeof message),
                     bytes_of(message, sizeof message));
        status = deliver(r, snapshot.tick);
        CHECK(status == MLRC_OK || status == MLRC_ERR_UNREAD);
    }
    CHECK(taken == 1025 && count_events(r, view_of(snapshot.tick), MLRC_MESSAGE) == taken);
    CHECK(deliver(r, snapshot.tick) == MLRC_OK);
    mlrc_free(r);
}

static void goes_on_when_a_crowd_passes_the_cap(void) {
    mlrc_options options = {0, 0, 256 << 10, {NULL, NULL, NULL}};
    mlrc_receiver *r = connect_with(&options, 2);
    uint8_t ack[MLRC_MAX_ACK];
    CHECK(mlrc_write_ack(r, PERIOD, ack) > 0);
    CHECK(send_whole(r, 2, 5000, 0) == MLRC_ERR_MEMORY);
    CHECK(mlrc_write_ack(r, 2 * PERIOD, ack) == 0 && count_entities(r, view_of(2)) == 2);
    CHECK(send_whole(r, 3, 3, 0) == MLRC_OK && count_entities(r, view_of(3)) == 3);
    mlrc_free(r);
}

/* In each round, every slot changes hands, a packet waits
 * for its base, and two messages come out of order. */
static void allocates_nothing_in_steady_state(void) {
    const uint32_t entities = 40;
    const uint8_t message[] = {2, 0, 'h', 'i'};
    struct counting c = {0, 0, 0, 0};
    mlrc_options options = {0, 0, 0, counting_allocator(&c)};
    mlrc_receiver *r = connect_with(&options, entities);
    size_t settled = 0;
    for (uint32_t round = 1; round <= 1000; round++) {
        struct snapshot whole = {2 * round, entities, (uint64_t)(round % 2) * entities};
        struct snapshot still = {2 * round + 1, 0, 0};
        uint32_t offset = (round - 1) * 2 * (uint32_t)sizeof message;
        write_packet(&packet, still, offset + (uint32_t)sizeof message,
                     bytes_of(message, sizeof message));
        CHECK(deliver(r, still.tick) == MLRC_OK);
        write_packet(&packet, whole, offset, bytes_of(message, sizeof message));
        CHECK(deliver(r, still.tick) == MLRC_OK);
        uint8_t ack[MLRC_MAX_ACK];
        CHECK(mlrc_write_ack(r, still.tick * PERIOD, ack) > 0);
        CHECK(count_events(r, view_of(still.tick), MLRC_MESSAGE) == 2);
        CHECK(count_entities(r, view_of(still.tick)) == entities);
        if (round == 2) {
            settled = c.calls;
        }
    }
    CHECK(c.calls == settled);
    mlrc_free(r);
}

static void *take_from_arena(void *user, size_t size) {
    static uint64_t arena[16 << 10];
    size_t *used = (size_t *)user;
    size_t first = *used;
    *used += (size + sizeof *arena - 1) / sizeof *arena;
    CHECK(*used <= sizeof arena / sizeof *arena);
    return &arena[first];
}

static void works_from_an_arena(void) {
    size_t used = 0;
    mlrc_options options = {0, 0, 0, {take_from_arena, NULL, &used}};
    mlrc_receiver *r = connect_with(&options, 5);
    CHECK(used > 0 && count_entities(r, view_of(1)) == 5);
    mlrc_free(r);
}

void test_connections(void) {
    shows_nothing_at_first();
    gives_the_classes();
    says_why_it_refuses();
    starts_a_spawn_from_its_origin();
    takes_an_origin_that_has_gone_since_the_base();
    refuses_a_bad_origin();
    follows_a_new_connection_that_keeps_greeting();
    tells_the_sender_of_its_model();
    lowers_the_delay_after_a_bad_spell();
    never_shows_the_world_from_before_a_timeout();
    keeps_the_events_that_are_left();
    refuses_messages_while_too_many_are_unread();
    goes_on_when_a_crowd_passes_the_cap();
    allocates_nothing_in_steady_state();
    works_from_an_arena();
}
