/* A target for libFuzzer, on packets, schemas and models. */
#include "fuzz.h"

#include <string.h>

#include "../src/receiver.h"
#include "check.h"
#include "counting.h"
#include "sender.h"

#define CAP (2 << 20) /* small, so that it is reached */

static void apply_packet(mlrc_receiver *r, mlrc_time now, struct bytes given) {
    uint8_t *packet = (uint8_t *)malloc(max_size(given.size, 1));
    CHECK(packet != NULL);
    memcpy(packet, given.data, given.size);
    struct greeting greeting = {r->inbound.id, r->unchecked};
    for (size_t checksum = 4; checksum >= 2 && given.size >= 3 + checksum; checksum /= 2) {
        struct envelope e;
        if (mlrc_envelope_open(&e, bytes_of(packet, given.size), &greeting) != MLRC_ERR_MALFORMED) {
            break;
        }
        memcpy(packet, given.data, given.size);
        set_checksum(packet, given.size, checksum, e.id);
    }
    mlrc_apply(r, now, packet, given.size);
    free(packet);
}

static void apply_schema(mlrc_receiver *r, mlrc_time now, struct bytes schema) {
    static struct packet hello;
    struct snapshot snapshot = {1, 1, 0};
    if (schema.size < MLRC_MAX_PACKET / 2) {
        write_hello(&hello, 0, schema, snapshot);
        mlrc_apply(r, now, hello.bytes, hello.size);
    }
}

/* A packet would have to name a model by its hash, which no mutation keeps. So this runs a
 * program directly, on a past that it fills itself, with the model's own bytes as its records. */
static void run_program(struct program *p, struct bytes records) {
    static int32_t ring[TICK_WINDOW * MAX_WIDTH];
    static struct layout layout;
    layout.shared_width = 0;
    for (size_t i = 0; i < p->shape_count; i++) {
        for (size_t left = p->shapes[i].width; left > 0; left--) {
            layout.turns[layout.shared_width++] = p->shapes[i].kind == MLRC_ANGLE ? 360 : 0;
        }
    }
    if (layout.shared_width == 0) { /* no class has that shape */
        return;
    }
    memset(ring, 0, TICK_WINDOW * layout.shared_width * sizeof *ring);
    struct range_decoder ranges = range_start(records, 0);
    for (uint32_t tick = 0; tick < 16; tick++) {
        uint64_t known =
            tick % 2 == 0 ? low_mask(MAX_AGE) : range_bits(&ranges, 8) | age_bit(MAX_AGE - 1);
        struct history h = {ring, layout.shared_width, known, tick};
        mlrc_program_run(p, &ranges, &layout, &h, &ring[tick * h.stride]);
    }
}

static void add_model(mlrc_receiver *r, struct bytes file) {
    static uint8_t mended[1 + SIZE_VARINT + UINT16_MAX];
    struct bytes body = file;
    uint64_t length = 0;
    if (body.size > 0 && cut_bytes(&body, 1).data[0] == 2 &&
        mlrc_cut_varint(&body, VARINT_32, UINT64_MAX, &length) && length != body.size) {
        const uint8_t head[] = {2, (uint8_t)(body.size | 0x80), (uint8_t)(body.size >> 7 | 0x80),
                                (uint8_t)(body.size >> 14)};
        memcpy(mended, head, sizeof head);
        memcpy(mended + sizeof head, body.data, body.size);
        file = bytes_of(mended, sizeof head + body.size);
    }
    uint32_t id = 0;
    if (mlrc_add_model(r, file.data, file.size, &id) != MLRC_OK) {
        return;
    }
    struct model *m = mlrc_shelf_find(&r->shelf, id);
    for (size_t i = 0; i < m->program_count; i++) {
        run_program(&m->programs[i], file);
    }
}

static void draw_frame(mlrc_receiver *r, mlrc_time now, struct bytes given) {
    uint8_t ack[MLRC_MAX_ACK];
    CHECK(mlrc_write_ack(r, now, ack) <= sizeof ack);
    CHECK(mlrc_stats_at(r, now).memory <= CAP);
    mlrc_view view = mlrc_view_at(r, now);
    mlrc_event event;
    for (size_t left = given.size > 0 ? given.data[0] : SIZE_MAX;
         left > 0 && mlrc_next_event(r, view, &event); left--) {
        (void)mlrc_crc32(bytes_of(event.data, event.size)); /* which reads every byte */
    }
    size_t classes = 0;
    mlrc_classes(r, &classes);
    mlrc_entity e;
    for (size_t cursor = 0; mlrc_next_entity(r, view, &cursor, &e);) {
        CHECK(e.class_index < classes && isfinite(e.pos.x) && isfinite(e.rotation.w));
        mlrc_draw(r, view, e.id, &e);
        mlrc_newest(r, e.id, &e, NULL);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct counting c = {0, 0, 0, 0};
    mlrc_options options = {0, 0, CAP, counting_allocator(&c)};
    mlrc_receiver *r = mlrc_new(&options);
    mlrc_time now = 0;
    for (struct bytes rest = bytes_of(data, size); rest.size >= STEP_HEAD;) {
        int kind = cut_bytes(&rest, 1).data[0] % STEP_KINDS;
        now += (mlrc_time)little_endian(cut_bytes(&rest, 2)) * STEP_TIME_UNIT;
        size_t claimed = (size_t)little_endian(cut_bytes(&rest, 2));
        struct bytes given = cut_bytes(&rest, claimed < rest.size ? claimed : rest.size);
        if (kind == STEP_PACKET) {
            apply_packet(r, now, given);
        } else if (kind == STEP_SCHEMA) {
            apply_schema(r, now, given);
        } else if (kind == STEP_MODEL) {
            add_model(r, given);
        } else {
            draw_frame(r, now, given);
        }
    }
    mlrc_free(r);
    CHECK(c.held == 0 && c.peak <= CAP);
    return 0;
}
