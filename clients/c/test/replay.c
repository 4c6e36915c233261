#include "replay.h"

#include <math.h>
#include <string.h>

#include "../src/receiver.h"
#include "check.h"

struct replay {
    const struct transcript *transcript;
    mlrc_receiver *receiver;
    size_t next;        /* the index of the line after the one at hand */
    const char *unread; /* of the line at hand */
};

static void expect(const struct replay *r, bool agrees, const char *what) {
    if (!agrees) {
        const struct line *line = &r->transcript->lines[r->next - 1];
        fprintf(stderr, "%s:%lu: %s differs: %s %.200s\n", r->transcript->path,
                (unsigned long)r->next, what, line->verb, line->rest);
        exit(EXIT_FAILURE);
    }
}

static const struct line *take_line(struct replay *r) {
    const struct line *line = &r->transcript->lines[r->next++];
    r->unread = line->rest;
    return line;
}

static void expect_line(struct replay *r, const char *verb) {
    expect(r, r->next < r->transcript->count && line_is(take_line(r), verb), verb);
}

static void expect_end(const struct replay *r) {
    expect(r, r->unread[strspn(r->unread, " ")] == '\0', "the length");
}

static void expect_word(struct replay *r, const char *word) {
    r->unread += strspn(r->unread, " ");
    expect(r, strncmp(r->unread, word, strlen(word)) == 0, word);
    r->unread += strlen(word);
}

/* Moves past a number that has been read. */
static void pass_number(struct replay *r, const char *end) {
    expect(r, end != r->unread, "the length");
    r->unread = end;
}

static uint64_t read_id(struct replay *r) {
    char *end = NULL;
    uint64_t id = strtoull(r->unread, &end, 10);
    pass_number(r, end);
    return id;
}

static void expect_integer(struct replay *r, int64_t v, const char *what) {
    char *end = NULL;
    expect(r, strtoll(r->unread, &end, 10) == v, what);
    pass_number(r, end);
}

/* Values must agree to the last bit, and in the sign of a zero. */
static void expect_reals(struct replay *r, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i])) {
            expect_word(r, "NaN");
            continue;
        }
        char *end = NULL;
        double wanted = strtod(r->unread, &end);
        expect(r,
               wanted <= values[i] && wanted >= values[i] &&
                   !signbit(wanted) == !signbit(values[i]),
               "a value");
        pass_number(r, end);
    }
}

static void expect_bytes(struct replay *r, const uint8_t *bytes, size_t size) {
    const char *digits = "0123456789abcdef";
    for (size_t i = 0; i < size; i++) {
        const char word[] = {digits[bytes[i] / 16], digits[bytes[i] % 16], '\0'};
        expect_word(r, word);
    }
    expect_end(r);
}

static void expect_entity(struct replay *r, const mlrc_entity *e) {
    const double members[] = {e->pos.x,      e->pos.y,      e->pos.z,     e->vel.x,
                              e->vel.y,      e->vel.z,      e->facing,    e->rotation.x,
                              e->rotation.y, e->rotation.z, e->rotation.w};
    expect(r, read_id(r) == e->id, "the ID");
    expect_integer(r, (int64_t)e->class_index, "the class");
    expect_reals(r, members, sizeof members / sizeof *members);
    expect_reals(r, e->values, e->value_count);
    expect_end(r);
}

/* The rows are listed by rising ID, which is not the order of the entries. */
static void expect_body(void *user, const struct decoder *d) {
    struct replay *r = (struct replay *)user;
    expect_line(r, "body");
    expect_integer(r, d->header.stamp.time, "the time");
    for (size_t row = 0; row < d->entries.count; row++) {
        expect_line(r, "row");
        uint64_t id = read_id(r);
        size_t index = 0;
        while (index < d->entries.count && d->entries.items[index].id != id) {
            index++;
        }
        expect(r, index < d->entries.count, "the ID");
        const struct entry *entry = &d->entries.items[index];
        expect_integer(r, entry->class_index, "the class");
        for (size_t i = 0; i < decoder_sent_width(d, entry); i++) {
            expect_integer(r, decoder_row(d, index)[i], "a number");
        }
        expect_end(r);
    }
}

static void expect_stats(struct replay *r, mlrc_stats stats) {
    expect_line(r, "stats");
    expect_integer(r, stats.round_trip, "the round trip");
    expect_integer(r, stats.view_delay, "the view delay");
    expect_integer(r, stats.backlog, "the backlog");
    expect_word(r, stats.stalled ? "true" : "false");
    expect_integer(r, stats.stalls, "the count of stalls");
}

static void expect_event(struct replay *r, const mlrc_event *event) {
    const char *verbs[] = {"appeared", "went", "message"};
    expect_line(r, verbs[event->kind - MLRC_APPEARED]);
    expect_integer(r, event->time, "the time");
    if (event->kind == MLRC_MESSAGE) {
        expect_bytes(r, event->data, event->size);
        return;
    }
    expect(r, read_id(r) == event->id, "the ID");
    expect_integer(r, (int64_t)event->class_index, "the class");
}

static void look(struct replay *r, mlrc_time now) {
    mlrc_view view = mlrc_view_at(r->receiver, now);
    uint8_t bytes[MLRC_VIEW_SIZE];
    mlrc_write_view(view, bytes);
    expect_integer(r, now, "the time");
    expect_bytes(r, bytes, sizeof bytes);
    expect_stats(r, mlrc_stats_at(r->receiver, now));
    mlrc_event event;
    while (mlrc_next_event(r->receiver, view, &event)) {
        expect_event(r, &event);
    }
    mlrc_entity listed;
    mlrc_entity by_id;
    for (size_t cursor = 0; mlrc_next_entity(r->receiver, view, &cursor, &listed);) {
        expect_line(r, "at");
        const char *described = r->unread;
        expect_entity(r, &listed);
        r->unread = described;
        expect(r, mlrc_draw(r->receiver, view, listed.id, &by_id), "mlrc_draw");
        expect_entity(r, &by_id);
    }
}

static void ack(struct replay *r, mlrc_time now) {
    uint8_t bytes[MLRC_MAX_ACK];
    expect_integer(r, now, "the time");
    expect_bytes(r, bytes, mlrc_write_ack(r->receiver, now, bytes));
}

static void newest(struct replay *r) {
    mlrc_entity entity;
    mlrc_time sent = 0;
    if (mlrc_newest(r->receiver, read_id(r), &entity, &sent)) {
        expect_line(r, "state");
        expect_integer(r, sent, "the time");
        expect_entity(r, &entity);
    }
}

static void play_line(struct replay *r, const struct line *line) {
    if (line->bytes != NULL) {
        mlrc_status status = give_bytes(r->receiver, line);
        if (status == MLRC_ERR_MEMORY) {
            status = give_bytes(r->receiver, line);
        }
        expect(r, (status != MLRC_OK) == line_is(line, "refuse"), mlrc_explain(status));
    } else if (line_is(line, "ack")) {
        ack(r, line->time);
    } else if (line_is(line, "look")) {
        look(r, line->time);
    } else if (line_is(line, "newest")) {
        newest(r);
    } else {
        expect(r, line_is(line, "#"), "whether there is such a line");
    }
}

bool replay_connection(const struct transcript *t, size_t connect, mlrc_allocator allocator) {
    mlrc_options options = line_options(&t->lines[connect]);
    options.allocator = allocator;
    struct replay r = {t, mlrc_new(&options), connect + 1, NULL};
    if (r.receiver == NULL) {
        r.receiver = mlrc_new(&options);
    }
    CHECK(r.receiver != NULL);
    r.receiver->on_decoded = expect_body;
    r.receiver->on_decoded_user = &r;
    size_t end = transcript_next_connection(t, connect + 1);
    bool in_step = true;
    while (r.next < end && in_step) {
        play_line(&r, take_line(&r));
        in_step = r.receiver->snapshots.out_of_step != MLRC_ERR_MEMORY;
    }
    mlrc_free(r.receiver);
    return in_step;
}
