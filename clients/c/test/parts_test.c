/* Parts of the receiver that a short connection does not stretch. */
#include <string.h>

#include "../src/receiver.h"
#include "check.h"
#include "tests.h"

static struct heap usual_heap(void) {
    const mlrc_options options = {0, 0, 0, {NULL, NULL, NULL}};
    return mlrc_heap_start(&options);
}

static void log_keeps_a_window_of_many_packets_a_tick(void) {
    const sequence per_tick = 20;
    const sequence count = 200 * per_tick;
    struct heap heap = usual_heap();
    struct packet_log log = {NULL, 0};
    for (sequence seq = 0; seq < count; seq++) {
        struct logged packet = {seq, 0, {0, (uint32_t)(seq / per_tick), 0, 0}, true, false};
        CHECK(mlrc_log_reserve(&log, &heap, seq, packet.stamp.tick));
        *log_place(&log, (uint32_t)seq) = packet;
    }
    for (sequence seq = count - TICK_WINDOW * per_tick; seq < count; seq++) {
        CHECK(log_find(&log, seq) != NULL);
    }
    CHECK(log_find(&log, 0) == NULL);
    mlrc_log_release(&log, &heap);
    CHECK(heap.used == 0);
}

static void shelf_keeps_the_last_downloads(void) {
    struct heap heap = usual_heap();
    struct shelf shelf;
    memset(&shelf, 0, sizeof shelf);
    uint32_t hashes[KEPT_DOWNLOADS + 1];
    for (uint8_t i = 0; i <= KEPT_DOWNLOADS; i++) {
        /* One class, with no fields and a constant of its own. */
        const uint8_t file[] = {1, 1, 0, 1, i, 0, 0};
        hashes[i] = mlrc_crc32(bytes_of(file, sizeof file));
        CHECK(mlrc_shelf_add_downloaded(&shelf, &heap, bytes_of(file, sizeof file)) == MLRC_OK);
    }
    for (size_t i = 0; i <= KEPT_DOWNLOADS; i++) {
        CHECK((mlrc_shelf_find(&shelf, hashes[i]) != NULL) == (i > 0));
    }
    mlrc_shelf_release(&shelf, &heap);
    CHECK(heap.used == 0);
}

static void galois_tables_follow_the_polynomial(void) {
    for (unsigned a = 1; a < 256; a++) {
        unsigned doubled = a < 128 ? 2 * a : 2 * a ^ 0x11d;
        CHECK(mlrc_galois_product((uint8_t)a, 2) == doubled);
        CHECK(mlrc_galois_product((uint8_t)a, mlrc_galois_inverse((uint8_t)a)) == 1);
    }
}

static void numbers_come_back_at_every_length(void) {
    for (int order = 0; order <= 16; order++) {
        for (int length = 0; length <= 32; length++) {
            uint32_t v = (uint32_t)low_mask(length);
            uint8_t bytes[16] = {0};
            struct bit_writer w = {bytes, 0};
            mlrc_bits_write_number(&w, v, order);
            struct bit_reader r = bits_start(bytes_of(bytes, (w.at + 7) / 8), 0);
            CHECK(mlrc_bits_number(&r, order, UINT32_MAX) == v && !bits_broken(&r));
            CHECK(r.at == w.at && w.at == mlrc_bits_number_length(v, order));
        }
    }
}

static bool lays_out(const char *first_name, const char *second_name) {
    static struct layout layout;
    mlrc_field fields[2];
    memset(fields, 0, sizeof fields);
    for (size_t i = 0; i < 2; i++) {
        fields[i].name = i == 0 ? first_name : second_name;
        fields[i].kind = MLRC_VECTOR;
        fields[i].step = 1;
    }
    return mlrc_layout_build(&layout, fields, 2, false);
}

static void field_names_follow_the_senders_rules(void) {
    const char *const good[] = {"pos",          "Aim 2",           "ai", "aims", "\xc3\xa9",
                                "\xe2\x82\xac", "\xf0\x9f\x9a\x80"};
    const char *const misspelled[] = {"",   "aim", "AIM",       "Pos",  "x,y",   "x=y",
                                      " x", "x ",  "x\xc2\xa0", "x\ty", "x\x7f", "x\xc2\x80"};
    const char *const not_utf8[] = {"\x80",     "\xff",         "x\xc3",           "\xc3x",
                                    "\xc1\x81", "\xed\xa0\x80", "\xf4\x90\x80\x80"};
    for (size_t i = 0; i < sizeof good / sizeof *good; i++) {
        CHECK(lays_out("aim", good[i]));
    }
    for (size_t i = 0; i < sizeof misspelled / sizeof *misspelled; i++) {
        CHECK(!lays_out("aim", misspelled[i]));
    }
    for (size_t i = 0; i < sizeof not_utf8 / sizeof *not_utf8; i++) {
        CHECK(!lays_out("aim", not_utf8[i]));
    }
}

void test_parts(void) {
    log_keeps_a_window_of_many_packets_a_tick();
    shelf_keeps_the_last_downloads();
    galois_tables_follow_the_polynomial();
    numbers_come_back_at_every_length();
    field_names_follow_the_senders_rules();
}
